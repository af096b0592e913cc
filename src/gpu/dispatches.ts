import type { Pixels } from '../plan/backend.js';
import type { BufferName, Sizes } from '../plan/buffers.js';
import {
  COUNT_BORDERS,
  COUNT_PIECES,
  COUNT_REGIONS,
  chunksFor,
  edgeBits,
  HALO_HEIGHT,
  HALO_WIDTH,
  SLOTS_PER_PIECE,
  WINDOW_HEIGHT,
  WINDOW_WIDTH,
  WORKGROUP,
} from '../plan/layout.js';
import { extentOf, type Pass, pass, skipsSlices, sliceCount } from '../plan/passes.js';
import type { Phase } from '../plan/phases.js';
import { texelFlags } from './image-texture.js';
import type { BindingName, ShaderName } from './shaders.js';

/** What a dispatch needs beside the plan's constants and the pass's settings. */
export const DISPATCH_SETTINGS = {
  /** Threads with work, and how many of them make a row. */
  items: 0,
  across: 1,
  /** In a volume: the threads of one slice, and 1 if they take every second slice. */
  sliceItems: 0,
  skipsSlices: 0,
  pieceCapacity: 0,
  slotCount: 0,
  /** `scan`: chunks of marks, and the counter that takes their total. */
  chunks: 0,
  totalAt: 0,
  /** `scan`: regions whose first pixel it then ranks. */
  rankedRegions: 0,
  /** Where the high words of the sums begin. */
  highSums: 0,
  /** `number`: write 16-bit labels. */
  narrow: 0,
  texelFlags: 0,
};

/** Plain data for one dispatch. */
export interface Dispatch {
  /** The stage that its time counts towards. */
  stage: string;
  shader: ShaderName;
  entryPoint: string;
  pass: Pass;
  settings: Partial<typeof DISPATCH_SETTINGS> & { items: number };
  /** Cells that it visits, where a thread has several. */
  load?: number;
  /** Buffers to zero first. */
  clear?: BufferName[];
  /** Buffers to bind in place of the shader's own names. */
  aliases?: Partial<Record<BindingName, BufferName>>;
}

/** The scan's one workgroup ranks up to this many regions, which saves a dispatch. */
const RANKED_IN_SCAN = 4096;

/** The dispatches that make up a pass. Stages that need a barrier across the image take several. */
function dispatchesOf(pass: Pass, sizes: Sizes, narrow: boolean): Dispatch[] {
  const { constants, pieces: pieceCapacity, regions } = sizes;
  const { stage } = pass;
  const [across, down] = extentOf(pass, constants);
  const slices = sliceCount(pass, constants);
  const sliceItems = across * down;
  const items = sliceItems * slices;
  const bySlice = { sliceItems, skipsSlices: +skipsSlices(pass, constants) };
  const slotCount = SLOTS_PER_PIECE * pieceCapacity;
  const highSums = (stage === 'measure' ? pieceCapacity : sizes.clusters) * sizes.sumLength;
  const run = (entryPoint: string, extra: Partial<Dispatch> = {}, threads = items): Dispatch => ({
    stage,
    shader: stage,
    entryPoint,
    pass,
    settings: { items: threads, across, ...bySlice, pieceCapacity, slotCount, highSums },
    ...extra,
  });
  const scan = (bits: number, totalAt: number, rankedRegions = 0): Dispatch =>
    run('main', { shader: 'scan', settings: { items: WORKGROUP, chunks: chunksFor(bits), totalAt, rankedRegions } });
  const subclusters: Partial<Dispatch> = constants.outlierGap ? { aliases: { clusters: 'subclusters' } } : {};
  const levels: Dispatch['aliases'] = pass.swapped ? { labels: 'draft', draft: 'labels' } : {};
  const regionAliases = { ...levels, centers: constants.merged ? 'regionCenters' : 'centers' } as const;

  switch (stage) {
    case 'convert':
    case 'blur':
      return [run('main', pass.swapped ? { aliases: { source: 'halfway', halfway: 'source' } } : {})];
    case 'lab':
      return [run('main', pass.warm ? { aliases: { features: 'fresh' } } : {})];
    case 'match':
      return [run('main', { load: 16 * items * pass.points ** 2 }, items * pass.lanes)];
    case 'pieces':
      return [
        run('start', { clear: ['marks', 'pieceSums', 'keys', 'slots'], ...subclusters }),
        run('link', subclusters),
      ];
    case 'absorb':
      return [run('count', subclusters), run('join', subclusters)];
    case 'measure':
      return [scan(items, COUNT_PIECES), run('sum', { aliases: { sums: 'pieceSums' } })];
    case 'borders':
      return [
        run('insert', { clear: ['marks'] }),
        run('sum'),
        scan(items << edgeBits(constants), COUNT_BORDERS),
        run('list', {}, slotCount),
      ];
    case 'paint':
      return [run('main', { aliases: { ...levels, pieceOf: constants.merged ? 'pieceOf' : 'clusters' } })];
    case 'interpolate':
      return [run('main', { aliases: regionAliases })];
    case 'expand':
    case 'refine': {
      const windowsAcross = Math.ceil(across / 2 / (WINDOW_WIDTH - 2 * HALO_WIDTH));
      const windows = windowsAcross * Math.ceil((2 * down) / (WINDOW_HEIGHT - 2 * HALO_HEIGHT));
      const threads = windows * WORKGROUP;
      const settings = { items: threads * slices, across: windowsAcross, ...bySlice, sliceItems: threads };
      return [run('main', { aliases: regionAliases, settings, load: slices * windows * WINDOW_WIDTH * WINDOW_HEIGHT })];
    }
    case 'number': {
      const words = Math.ceil(sizes.framePixels / (narrow ? 2 : 1));
      const publish = run('publish', { settings: { items: words, narrow: +narrow } });
      if (!constants.merged) return [publish];
      const ranking =
        regions <= RANKED_IN_SCAN
          ? [scan(items, COUNT_REGIONS, regions)]
          : [scan(items, COUNT_REGIONS), run('rankRegions', { shader: 'scan' }, regions)];
      return [run('findFirsts', { clear: ['marks', 'order'] }), ...ranking, publish];
    }
    default:
      return [run('main')];
  }
}

/** A dispatch that belongs to no pass of the plan. */
export function soleDispatch(shader: 'unpack' | 'describe', settings: Dispatch['settings']): Dispatch {
  return { stage: shader, shader, entryPoint: 'main', pass: pass('lab'), settings };
}

/** An image that the GPU reads by itself is first unpacked into bytes. */
export function dispatchesOfPhase(
  { passes, reserves }: Phase,
  sizes: Sizes,
  { source }: Pixels,
  narrow = false,
): Dispatch[] {
  const dispatches = passes.flatMap((pass) => dispatchesOf(pass, sizes, narrow));
  if (!('image' in source && reserves.includes('frame'))) return dispatches;
  const settings = { items: sizes.pixels, across: sizes.constants.width, texelFlags: texelFlags(source.image) };
  const aliases = { source: sizes.constants.sampleBytes ? 'samples' : 'source' } as const;
  return [{ ...soleDispatch('unpack', settings), aliases }, ...dispatches];
}

/** Threads in one submit, at most: well under a second on an integrated GPU, so no watchdog fires. */
const SLICE_ITEMS = 2 ** 27;
export const SLICE_DISPATCHES = 512;

export function slicesOf(dispatches: Dispatch[], groups: number): Dispatch[][] {
  const slices: Dispatch[][] = [[]];
  let load = 0;
  for (const dispatch of dispatches) {
    const cost = (dispatch.load ?? dispatch.settings.items) * groups;
    if (load > 0 && (load + cost > SLICE_ITEMS || slices[slices.length - 1].length === SLICE_DISPATCHES)) {
      slices.push([]);
      load = 0;
    }
    slices[slices.length - 1].push(dispatch);
    load += cost;
  }
  return slices;
}
