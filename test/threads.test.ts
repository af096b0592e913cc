import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { createSegmenter, slic } from 'webgpu-slic';
import { goldenHashes } from './support/golden.js';
import { root } from './support/harness.js';
import { differences, patches } from './support/synthetic.js';

const image = patches(640, 480, { noise: 0.2 });
const alone = await createSegmenter({ backend: 'cpu', threads: 1 });

test.each([
  ['fast', 2],
  ['fast', 7],
  ['precise', 3],
  ['subsampled', 2],
  ['vlfeat', 3],
])('%s gives the labels on record with %i threads', async (method, threads) => {
  const expected = readFileSync(new URL(`golden/${method}.txt`, import.meta.url), 'utf8');
  expect(await goldenHashes(await createSegmenter({ backend: 'cpu', threads }), method)).toBe(expected);
});

test('a single row, and a flat row above a busy one, get the labels of one thread', async () => {
  const threaded = await createSegmenter({ backend: 'cpu', threads: 3 });
  const options = { method: 'slic', superpixels: 2, compactness: 0.1, minRegionSize: 9 };
  for (let seed = 1; seed <= 200; seed++) {
    const strip = patches(150, 1 + (seed & 1), { seed, noise: 1 });
    if (seed & 1) strip.data.fill(0, 0, 3 * 150);
    const { labels } = await alone.segment(strip, options);
    expect(differences((await threaded.segment(strip, options)).labels, labels)).toBe(0);
  }
});

test("'auto' leaves a small image to one thread", async () => {
  const threadsOf = async (source, threads) =>
    (await slic(source, { backend: 'cpu', threads, profile: true })).profile.threads;
  expect([await threadsOf(patches(64, 64)), await threadsOf(patches(64, 64), 3), await threadsOf(image, 1)]).toEqual([
    1, 3, 1,
  ]);
});

test('segmenters that work at once, and a call after an aborted one, get the right labels', async () => {
  const options = { method: 'slic', iterations: 4 };
  const { labels } = await alone.segment(image, options);
  const segmenters = await Promise.all([2, 3].map((threads) => createSegmenter({ backend: 'cpu', threads })));
  const signal = AbortSignal.timeout(0);
  await expect(segmenters[0].segment(image, { method: 'slic', iterations: 1000, signal })).rejects.toThrow(/timeout/);
  for (const result of await Promise.all(segmenters.map((segmenter) => segmenter.segment(image, options))))
    expect(differences(result.labels, labels)).toBe(0);
});

/** Runs a program in which `sabotage` comes before each worker's script. It must exit by itself. */
function runWith(sabotage) {
  const program = `
    import threads from 'node:worker_threads';
    import { syncBuiltinESMExports } from 'node:module';
    let started = 0;
    threads.Worker = class extends threads.Worker {
      constructor(code, options) { super(started++ ? code : ${JSON.stringify(sabotage)} + code, options); }
    };
    syncBuiltinESMExports();
    const { slic } = await import(${JSON.stringify(pathToFileURL(join(root, 'dist/main.js')))});
    const image = { data: new Uint8Array(3 * 400 * 300).map((_, at) => (at * at) >> 16), width: 400, height: 300 };
    const labelsOf = async (threads) => (await slic(image, { backend: 'cpu', method: 'slic', threads })).labels.join();
    const expected = await labelsOf(1);
    let wrong = 0;
    do wrong += +((await labelsOf(2)) !== expected);
    while (started < ${sabotage ? 2 : 1});
    console.log(started, wrong);`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', program], {
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  }).trim();
}

test('idle workers let Node exit', () => {
  expect(runWith('')).toBe('1 0');
});

test.each([
  ['at the start', 'throw new Error("no");'],
  ['in the middle of a band', 'Atomics.add = () => process.exit(1);'],
])('a worker that dies %s costs no call, and is replaced', (_, sabotage) => {
  expect(runWith(sabotage)).toBe('2 0');
});
