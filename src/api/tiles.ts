import { checkInteger, checkOptions, checkType, isDeviceLimit } from '../base/errors.js';
import {
  checkOptionsFit,
  checkSegmentOptions,
  NOT_FOR_TILES,
  refuseOptions,
  type SegmentOptions,
  segmentChecks,
  type TileOptions,
} from '../base/options.js';
import { Pacer } from '../base/pacer.js';
import type { LabelWindow, TiledSegmentation, WindowSource } from '../base/types.js';
import { withWorkspace } from '../pipeline/job.js';
import { segmentSource } from '../pipeline/tiles/driver.js';
import type { TiledJob } from '../pipeline/tiles/job.js';
import {
  checkSourceSize,
  DEFAULT_TILE_SIZE,
  LEAST_TILE_SIZE,
  MOST_TILE_SIZE,
  TILE_ASPECT,
  thresholdsFor,
} from '../pipeline/tiles/limits.js';
import type { Runner } from './runner.js';

function checkCall(source: WindowSource, { tileSize, ...options }: TileOptions & SegmentOptions): void {
  checkType('source', source, typeof source?.read === 'function', '{ width, height, read }');
  checkSourceSize(source);
  checkOptions(
    { ...options, tileSize },
    {
      ...segmentChecks(),
      tileSize: (name, value) => checkInteger(name, value, LEAST_TILE_SIZE, MOST_TILE_SIZE),
    },
  );
  checkSegmentOptions(options);
  refuseOptions(options, NOT_FOR_TILES, 'segmentTiles');
  const { connectivity } = options;
  checkType('connectivity', connectivity, connectivity !== false, 'left out for segmentTiles()');
  checkOptionsFit(options, source);
}

/** So that neither an abort nor `destroy` waits for a slow read. */
function stopperOf(runner: Runner, signal: AbortSignal | undefined): NonNullable<TiledJob['unlessStopped']> {
  return async (pending) => {
    let stop = (): void => {};
    const stopped = new Promise<void>((resolve) => {
      stop = () => resolve();
    });
    signal?.addEventListener('abort', stop);
    runner.onDestroy.add(stop);
    await Promise.race([stopped, pending.catch(() => {})]);
    signal?.removeEventListener('abort', stop);
    runner.onDestroy.delete(stop);
    runner.checkAlive(signal);
    return pending;
  };
}

/** `given` is the call's own. Each tile waits its turn on the backend, so other calls go on meanwhile. */
export async function segmentTiles(
  runner: Runner,
  source: WindowSource,
  given: TileOptions,
): Promise<TiledSegmentation> {
  checkCall(source, given);
  const { tileSize = DEFAULT_TILE_SIZE, ...options } = given;
  const { signal, onProgress } = options;
  const { backends } = runner;
  const { width, height } = source;
  const pacer = new Pacer(() => runner.checkAlive(signal), false, onProgress);
  pacer.check();
  let backend = await backends.choose({ data: new Uint8Array(0), width, height, channels: 1 }, options, false);

  const run: TiledJob['run'] = async (use, canShrink) => {
    pacer.check();
    const used = backend;
    const runOnce = (): Promise<void> =>
      backends.schedule(backend, TILE_ASPECT * tileSize * tileSize, signal, () => withWorkspace(backend, use));
    await runOnce().catch(async (error) => {
      pacer.check();
      if ((canShrink && isDeviceLimit(error)) || !(await backends.mayRecover(used, error))) throw error;
      // Both backends give the same labels, so the CPU can go on from any tile.
      backend = await backends.loadCpu();
      return runOnce();
    });
  };
  const tiled = await segmentSource({
    source,
    options,
    tileSize,
    threads: backend.mostThreads,
    pacer,
    thresholds: thresholdsFor(source),
    unlessStopped: stopperOf(runner, signal),
    run,
  });

  async function* windows(): AsyncGenerator<LabelWindow, void, void> {
    for await (const { rows, pixels } of tiled.windows((window) => new Int32Array(window.width * window.height))) {
      await pixels.hold(rows);
      yield { ...rows, image: pixels.imageOf(rows, true) };
    }
  }
  return { count: tiled.count, width, height, backend: backend.name, windows };
}
