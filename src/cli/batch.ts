import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pMapIterable } from 'p-map';
import writeFileAtomic from 'write-file-atomic';
import { messageOf } from '../errors.js';
import { Gate, hasRoom } from '../gate.js';
import { readHeader, readImage } from '../node/read-image.js';
import type { Segmenter } from '../segmenter.js';
import type { BackendName } from '../types.js';
import type { Arguments } from './arguments.js';
import { FORMATS } from './formats.js';
import { type Input, identityOf } from './inputs.js';
import { alphaMask, type Mask } from './mask.js';

export type Report =
  | {
      file: string;
      width: number;
      height: number;
      count: number;
      backend: BackendName;
      milliseconds: number;
      outputs: string[];
    }
  | { file: string; error: string };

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
  const gate = new Gate(hasRoom);

  async function segmentFile(path: string, outputs: string[]): Promise<Report> {
    const start = performance.now();
    const image = await readImage(path);
    const mask = given.mask === 'alpha' ? alphaMask(image) : sharedMask;
    const result = await segmenter.segment(image, { ...given.options, connectivity: true, mask: mask?.data });
    // Nothing is written until every format has been made, so a failure leaves no part behind.
    const contents = await Promise.all(
      given.write.map(async (name) => FORMATS[name].encode(result, image, given.tolerance)),
    );
    await mkdir(given.out, { recursive: true });
    for (const [index, content] of contents.entries())
      await writeFileAtomic(outputs[index], content as Buffer | string);
    const { width, height, count, backend } = result;
    return { file: path, width, height, count, backend, milliseconds: Math.round(performance.now() - start), outputs };
  }

  async function handle({ path, stem, problem }: Input): Promise<Report> {
    try {
      if (problem) throw new Error(problem);
      const outputs = given.write.map((name) => join(given.out, stem + FORMATS[name].suffix));
      const clash = outputs.find((output) => sources.has(identityOf(output)));
      if (clash) throw new Error(`Writing ${clash} would overwrite an input. Choose another folder with --out.`);
      const { width, height } = await readHeader(path);
      if (sharedMask && (sharedMask.width !== width || sharedMask.height !== height)) {
        throw new Error(
          `The mask is ${sharedMask.width} x ${sharedMask.height} and the image is ${width} x ${height}; they must be the same size.`,
        );
      }
      const leave = await gate.enter(width * height, undefined);
      return await segmentFile(path, outputs).finally(leave);
    } catch (error) {
      return { file: path, error: messageOf(error) };
    }
  }

  return pMapIterable(inputs, handle, { concurrency: FILES_AT_ONCE });
}
