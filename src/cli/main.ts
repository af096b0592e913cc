#!/usr/bin/env node
import { makeCreateSegmenter } from '../api/segmenter.js';
import { checkNumber, messageOf } from '../base/errors.js';
import { checkSegmentOptions } from '../base/options.js';
import { nodePlatform } from '../node/platform.js';
import { parseArguments } from './arguments.js';
import { runBatch } from './batch.js';
import { FileRunner } from './file-runner.js';
import { listInputs } from './inputs.js';
import { readMask } from './mask.js';
import { printError, printNote, printReport } from './print.js';
import { ProgressBar } from './progress.js';
import { removeTemporaries } from './save.js';

/** Runs `cleanUp` however the process ends. A signal still shows in the exit status. */
function beforeEnding(cleanUp: () => void): void {
  process.on('exit', cleanUp);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      cleanUp();
      process.kill(process.pid, signal);
    });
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
  const { inputs, passedOver } = listInputs(given, maskFile);
  for (const { path, note } of passedOver) printNote(`${path}: ${note}`);
  const segmenter = await makeCreateSegmenter(nodePlatform)({ backend: given.backend, threads: given.threads });
  const bar = new ProgressBar(inputs.length);
  const threads = given.threads === 'auto' ? nodePlatform.cores() : given.threads;
  const runner = new FileRunner(segmenter, threads, (fraction) => bar.showFraction(fraction));
  beforeEnding(() => {
    removeTemporaries();
    bar.stop();
  });
  for await (const report of runBatch(inputs, given, runner, given.mask === 'alpha' ? 'alpha' : mask))
    bar.countFile(() => printReport(report, given.json));
  bar.stop();
  await runner.close();
  segmenter.destroy();
}

main().catch((error) => printError(messageOf(error)));
