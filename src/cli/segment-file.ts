import type { Segmenter } from '../api/segmenter.js';
import { isVolume } from '../base/options.js';
import type { ResultInfo } from '../base/types.js';
import { FileSink } from '../node/write/file-sink.js';
import type { Arguments } from './arguments.js';
import { FORMATS, type FormatName, nameBands } from './formats.js';
import { askedCount } from './large.js';
import { Overview } from './overview.js';
import { cannotWrite, type Output } from './save.js';
import { type Scene, segmentByWindows, segmentWhole } from './scene.js';
import { openSource, type SourceFile } from './source.js';

/** One file's work. It is plain data, so that a worker thread can take it. */
export interface FileTask extends SourceFile, Pick<Arguments, 'options' | 'tolerance'> {
  isTiled: boolean;
  formats: FormatName[];
  /** Beside `formats`. All threads share the process's descriptors. */
  outputs: Output[];
}

export type FileResult = Pick<ResultInfo, 'width' | 'height' | 'depth' | 'count' | 'backend'>;

export type Progress = (fraction: number) => void;

/** Gives each window to all the formats. */
async function writeAll(scene: Scene, task: FileTask): Promise<FileResult> {
  const sinks = task.outputs.map(
    ({ path, descriptor }) => new FileSink(descriptor, (cause) => cannotWrite(path, cause)),
  );
  const { bands } = task.read;
  const settings = { tolerance: task.tolerance, bandNames: bands && nameBands(bands), overview: new Overview(scene) };
  const encoders = await allDone(
    task.formats.map(async (format, at) => FORMATS[format].open(scene, sinks[at], settings)),
  );
  for await (const rows of scene.windows()) await allDone(encoders.map(async (encoder) => encoder.add(rows)));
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
  const source = task.isTiled ? await openSource(task) : undefined;
  try {
    // A large image takes too long to wait for its exact count.
    const count = source ? await askedCount(source, task.options) : 0;
    for (const format of task.formats) FORMATS[format].checkCount?.(count);
    const options = { ...task.options, onProgress };
    const scene = source && (await segmentByWindows(source, options, segmenter));
    return await writeAll(scene ?? (await segmentWhole(task, options, segmenter)), task);
  } finally {
    await source?.close();
  }
}
