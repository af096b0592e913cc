#!/usr/bin/env node
import cliProgress from 'cli-progress';
import { checkNumber, messageOf } from '../errors.js';
import { createSegmenter } from '../node/main.js';
import { checkSegmentOptions } from '../options.js';
import { parseArguments } from './arguments.js';
import { type Report, runBatch } from './batch.js';
import { listInputs } from './inputs.js';
import { readMask } from './mask.js';

/** A file name may hold line breaks or terminal escapes. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function print(report: Report, json: boolean): void {
  if (json) console.log(JSON.stringify(report));
  if ('error' in report) console.error(printable(`error: ${report.file}: ${report.error}`));
  else if (!json) {
    const { file, width, height, count, backend, milliseconds, outputs } = report;
    console.log(
      printable(
        `${file}: ${width}x${height}, ${count} superpixels, ${backend}, ${milliseconds} ms -> ${outputs.join(', ')}`,
      ),
    );
  }
}

async function main(): Promise<void> {
  const given = parseArguments(process.argv);
  checkSegmentOptions(given.options);
  checkNumber('tolerance', given.tolerance, 0, Infinity);
  const maskFile = given.mask === 'alpha' ? undefined : given.mask;
  const mask =
    maskFile === undefined
      ? undefined
      : await readMask(maskFile).catch((error) => Promise.reject(new Error(`--mask ${maskFile}: ${messageOf(error)}`)));
  const inputs = listInputs(given.paths, maskFile);
  const segmenter = await createSegmenter({ backend: given.backend });

  // The bar draws on a terminal only. It steps aside for each line.
  const bar = new cliProgress.SingleBar(
    { format: '{bar} {value}/{total} files', clearOnComplete: true },
    cliProgress.Presets.shades_classic,
  );
  let done = 0;
  bar.start(inputs.length, done);
  for await (const report of runBatch(inputs, given, segmenter, mask)) {
    bar.stop();
    print(report, given.json);
    if ('error' in report) process.exitCode = 1;
    bar.start(inputs.length, ++done);
  }
  bar.stop();
  segmenter.destroy();
}

main().catch((error) => {
  console.error(printable(`error: ${messageOf(error)}`));
  process.exitCode = 1;
});
