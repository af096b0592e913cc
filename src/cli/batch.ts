import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pMapIterable } from 'p-map';
import { messageOf } from '../base/errors.js';
import { readHeader } from '../node/read-image.js';
import type { Arguments } from './arguments.js';
import type { FileRunner, Summary } from './file-runner.js';
import { checkFormats, FORMATS } from './formats.js';
import { type Input, identityOf } from './inputs.js';
import { isLarge, loadOf } from './large.js';
import { checkMaskFits } from './mask.js';
import { outputExists, saveAll } from './save.js';
import type { FileTask } from './segment-file.js';

/** `kept` has the outputs that --skip-existing left as they were. */
export type Report =
  | (Summary & { file: string; outputs: string[]; kept?: string[] })
  | { file: string; skipped: true; outputs: string[] }
  | { file: string; error: string };

/** Segments the files several at a time, and reports on each in order. */
export function runBatch(
  inputs: Input[],
  given: Arguments,
  runner: FileRunner,
  mask: FileTask['mask'],
): AsyncIterable<Report> {
  const sources = new Set(
    [...inputs.map(({ path }) => path), ...(given.mask ? [given.mask] : [])].map(identityOf).filter(Boolean),
  );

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

  async function handle({ path, stem, problem }: Input, index: number): Promise<Report> {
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
      const wanted = destinations.filter(({ path }) => !kept.includes(path));
      const formats = wanted.map(({ format }) => format);
      const { options, read, tolerance, ifExists } = given;
      const header = await readHeader(path, read);
      checkFormats(formats, header);
      if (typeof mask === 'object') checkMaskFits(mask, header);
      const task = { path, formats, options, read, mask, tolerance, isTiled: isLarge(header) };
      const summary = await runner.run(task, loadOf(header), inputs.length - index, (write) =>
        saveAll(
          wanted.map(({ path }) => path),
          ifExists,
          write,
        ),
      );
      return { file: path, ...summary, outputs, ...(kept.length > 0 && { kept }) };
    } catch (error) {
      return { file: path, error: messageOf(error) };
    }
  }

  return pMapIterable(inputs, handle, { concurrency: runner.filesAtOnce });
}
