import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pMapIterable } from 'p-map';
import type { Segmenter } from '../api/segmenter.js';
import { messageOf } from '../base/errors.js';
import { hasRoom, JobQueue } from '../base/job-queue.js';
import type { BackendName } from '../base/types.js';
import { readHeader, readImage } from '../node/read-image.js';
import type { Arguments } from './arguments.js';
import { FORMATS, type FormatName } from './formats.js';
import { type Input, identityOf } from './inputs.js';
import { alphaMask, type Mask } from './mask.js';
import { outputExists, saveAll } from './save.js';

interface Summary {
  width: number;
  height: number;
  count: number;
  backend: BackendName;
  milliseconds: number;
}

/** `kept` has the outputs that --skip-existing left as they were. */
export type Report =
  | (Summary & { file: string; outputs: string[]; kept?: string[] })
  | { file: string; skipped: true; outputs: string[] }
  | { file: string; error: string };

interface Destination {
  format: FormatName;
  path: string;
}

/** One file decoding, one segmenting, one encoding and one writing. Large files go one by one. */
const FILES_AT_ONCE = 4;

/** Segments the files with their stages overlapped, and reports on each in order. */
export function runBatch(
  inputs: Input[],
  given: Arguments,
  segmenter: Segmenter,
  sharedMask: Mask | undefined,
): AsyncIterable<Report> {
  const sources = new Set(
    [...inputs.map(({ path }) => path), ...(given.mask ? [given.mask] : [])].map(identityOf).filter(Boolean),
  );
  const queue = new JobQueue(hasRoom);
  const reading = given.bands && { bands: given.bands };
  const { colorSpace, range, nodata } = given.options;
  const settings = { tolerance: given.tolerance, samples: { colorSpace, range, nodata } };

  /** The existing files that this run's outputs lead to, with the name that got there first. */
  const claimed = new Map<string, string>();

  function checkDestination(path: string): void {
    if (!outputExists(path)) return;
    if (sources.has(identityOf(path)))
      throw new Error(`Writing ${path} would overwrite an input. Choose another folder with --out.`);
    const target = realpathSync.native(path);
    if (claimed.has(target)) throw new Error(`${path} and ${claimed.get(target)} are one file, through a link.`);
    claimed.set(target, path);
  }

  async function segmentFile(path: string, destinations: Destination[]): Promise<Summary> {
    const start = performance.now();
    const image = await readImage(path, reading);
    // The chosen bands need not include the alpha.
    const mask = given.mask === 'alpha' ? alphaMask(given.bands ? await readImage(path) : image) : sharedMask;
    const result = await segmenter.segment(image, { ...given.options, connectivity: true, mask: mask?.data });
    const outputs = await Promise.all(
      destinations.map(async ({ format, path }) => {
        const content = await FORMATS[format].encode(result, image, settings);
        return { path, content: typeof content === 'string' ? Buffer.from(content) : content };
      }),
    );
    await saveAll(outputs, given.ifExists);
    const { width, height, count, backend } = result;
    return { width, height, count, backend, milliseconds: Math.round(performance.now() - start) };
  }

  async function handle({ path, stem, problem }: Input): Promise<Report> {
    try {
      if (problem) throw new Error(problem);
      const destinations = given.write.map((format) => ({
        format,
        path: join(given.out, stem + FORMATS[format].suffix),
      }));
      const outputs = destinations.map(({ path }) => path);
      for (const output of outputs) checkDestination(output);
      const kept = given.ifExists === 'keep' ? outputs.filter(outputExists) : [];
      if (kept.length === outputs.length) return { file: path, skipped: true, outputs };
      const { width, height } = await readHeader(path, reading);
      if (sharedMask && (sharedMask.width !== width || sharedMask.height !== height)) {
        throw new Error(
          `The mask is ${sharedMask.width} x ${sharedMask.height} and the image is ${width} x ${height}; they must be the same size.`,
        );
      }
      const leave = await queue.enter(width * height, undefined);
      const wanted = destinations.filter(({ path }) => !kept.includes(path));
      const summary = await segmentFile(path, wanted).finally(leave);
      return { file: path, ...summary, outputs, ...(kept.length > 0 && { kept }) };
    } catch (error) {
      return { file: path, error: messageOf(error) };
    }
  }

  return pMapIterable(inputs, handle, { concurrency: FILES_AT_ONCE });
}
