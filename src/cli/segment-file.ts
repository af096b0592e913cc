import type { Segmenter } from '../api/segmenter.js';
import { isVolume } from '../base/options.js';
import type { ResultInfo } from '../base/types.js';
import { readImage } from '../node/read-image.js';
import type { Placement } from '../node/types.js';
import { FileSink } from '../node/write/file-sink.js';
import type { Arguments } from './arguments.js';
import { FORMATS, type FormatName } from './formats.js';
import { alphaMask, type MaskFile } from './mask.js';
import { Overview } from './overview.js';
import { cannotWrite, type Output } from './save.js';
import type { Scene } from './scene.js';

/** One file's work. It is plain data, so that a worker thread can take it. */
export interface FileTask extends Pick<Arguments, 'options' | 'read' | 'tolerance'> {
  path: string;
  isTiled: boolean;
  mask: MaskFile | 'alpha' | undefined;
  formats: FormatName[];
  /** Beside `formats`. All threads share the process's descriptors. */
  outputs: Output[];
}

export type FileResult = Pick<ResultInfo, 'width' | 'height' | 'depth' | 'count' | 'backend'>;

export type Progress = (stage: 'segmenting' | 'writing', fraction: number) => void;

/** The size of a file's pixels, and where they lie. */
function placementOf(
  file: Placement & Pick<Scene, 'spacing'>,
  { spacing }: FileTask['options'],
): Placement & Pick<Scene, 'spacing'> {
  const { geo, unrectified, affine, spacingUnit } = file;
  // --spacing may be a mere ratio, so it has no unit.
  return { geo, unrectified, affine, ...(spacing ? { spacing } : { spacing: file.spacing, spacingUnit }) };
}

/** Gives each window to all the formats. */
async function writeAll(scene: Scene, task: FileTask, onProgress?: Progress): Promise<FileResult> {
  const sinks = task.outputs.map(
    ({ path, descriptor }) => new FileSink(descriptor, (cause) => cannotWrite(path, cause)),
  );
  const settings = { tolerance: task.tolerance, bandNames: task.read.bands, overview: new Overview(scene) };
  const encoders = await allDone(
    task.formats.map(async (format, at) => FORMATS[format].open(scene, sinks[at], settings)),
  );
  for await (const rows of scene.windows()) {
    onProgress?.('writing', rows.top / scene.height);
    await allDone(encoders.map(async (encoder) => encoder.add(rows)));
  }
  await allDone(encoders.map(async (encoder) => encoder.end?.()));
  for (const sink of sinks) sink.flush();
  const { width, height, depth, count, backend } = scene;
  return { width, height, ...(isVolume(scene) && { depth }), count, backend };
}

/** Unlike `Promise.all`, it leaves nothing running, which could write to a descriptor after it is closed. */
async function allDone<Result>(jobs: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

/** Decodes, segments, and fills the task's outputs. */
export async function segmentFile(task: FileTask, segmenter: Segmenter, onProgress?: Progress): Promise<FileResult> {
  const { path, options, read } = task;
  const image = await readImage(path, read);
  // The chosen bands need not include the alpha.
  const mask =
    task.mask === 'alpha'
      ? alphaMask(read.bands ? await readImage(path, { level: read.level }) : image)
      : task.mask?.data;
  const { labels, ...result } = await segmenter.segment(image, {
    ...options,
    connectivity: true,
    mask,
    onProgress: (fraction: number) => onProgress?.('segmenting', fraction),
  });
  const { colorSpace, range, nodata } = options;
  const scene = {
    ...result,
    ...placementOf(image, options),
    samples: { colorSpace, range, nodata },
    windows: () => [{ top: 0, height: image.height, labels, image }],
  };
  return writeAll(scene, task, onProgress);
}
