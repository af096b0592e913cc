// What the driver does past `segment`'s limit, on images that are small enough to test.

import { expect, test } from 'vitest';
import { Pacer } from '../../src/base/pacer.js';
import { CpuBackend } from '../../src/cpu/backend.js';
import { GpuBackend } from '../../src/gpu/backend.js';
import { withWorkspace } from '../../src/pipeline/job.js';
import { segmentSource } from '../../src/pipeline/tiles/driver.js';
import { GrowingGraph } from '../../src/pipeline/tiles/growing-graph.js';
import { NO_THRESHOLDS, windowUnits } from '../../src/pipeline/tiles/limits.js';
import { rgbaShape } from '../../src/plan/constants.js';
import { makePlan } from '../../src/plan/plan.js';
import { contractBreach, testDevice } from '../support/harness.js';
import { differences, paint, patches } from '../support/synthetic.js';
import { sourceOf } from '../support/tiles.js';

const cpu = new CpuBackend({ canShareMemory: () => false }, 1);
const gpu = new GpuBackend({ device: (await testDevice()).device, adapter: '', owned: false });

async function segment(backend, image, options, tileSize, thresholds) {
  const { width, height } = image;
  const tiled = await segmentSource({
    source: sourceOf(image),
    options,
    tileSize,
    pacer: new Pacer(() => {}, false),
    thresholds: { ...NO_THRESHOLDS, ...thresholds },
    run: (use) => withWorkspace(backend, use),
  });
  const labels = new Int32Array(width * height);
  await tiled.writeTo(labels);
  return { labels, count: tiled.count, width, height };
}

/** On both backends and with two sizes of tile, which must agree and keep the contract. */
async function everyWay(image, options, thresholds) {
  const result = await segment(cpu, image, options, 16, thresholds);
  expect(contractBreach(result, options.mask)).toBeUndefined();
  expect(differences((await segment(gpu, image, options, 128, thresholds)).labels, result.labels)).toBe(0);
  return result;
}

/** Pixels whose region lies mostly in another patch. */
function strays({ labels, count }, truth) {
  const shares = Array.from({ length: count }, () => new Array(32).fill(0));
  for (const [pixel, label] of labels.entries()) shares[label][truth[pixel]]++;
  return labels.length - shares.reduce((sum, own) => sum + Math.max(...own), 0);
}

test.each(['fast', 'precise'])('a thinned graph gives %s its count, and regions as good', async (method) => {
  const { truth, ...image } = patches(90, 600, { count: 30, noise: 0.3 });
  const options = { method, superpixels: 300 };
  const thinned = await everyWay(image, options, { thinnedCells: 0, batchPieces: 150 });
  const whole = await segment(cpu, image, options, 1024, {});
  expect(thinned.count).toBe(300);
  expect(differences(thinned.labels, whole.labels)).toBeGreaterThan(0);
  expect(strays(thinned, truth)).toBeLessThan(1.1 * strays(whole, truth) + 50);
});

const [width, height] = [200, 260];
const maskOf = (isKept) => paint(width, height, 1, (x, y) => +isKept(x, y)).data;
const FORCED = { fineWindowBytes: 0 };

test('a lattice that is forced to be coarse takes in long thin parts, and more islands than regions', async () => {
  const image = patches(width, height);
  const whisker = maskOf((x, y) => y < 100 + 0.1 * x || x === 70 || (y === 250 && x > 100));
  expect((await everyWay(image, { superpixels: 12, mask: whisker }, FORCED)).count).toBe(12);
  const islands = maskOf((x, y) => y < 200 || (x % 20 === 0 && y % 20 === 10));
  expect((await everyWay(image, { superpixels: 12, mask: islands }, FORCED)).count).toBe(31);
});

test('under a coarse mask, a blur still leaves out what is hidden', async () => {
  const mask = maskOf((x, y) => x + y > 90 && x - y < 150);
  const options = { superpixels: 20, sigma: 3, mask };
  const image = patches(width, height);
  const { labels, count } = await everyWay(image, options, FORCED);
  const data = image.data.map((value, at) => (mask[Math.floor(at / 3)] ? value : 255 - value));
  expect([count, differences((await segment(cpu, { ...image, data }, options, 64, FORCED)).labels, labels)]).toEqual([
    20, 0,
  ]);
});

test("a graph's sums widen when one passes 32 bits", () => {
  const graph = new GrowingGraph(1);
  graph.add(Float64Array.of(1, 2, 3, 4, 5, 2 ** 32 - 1), new Int32Array(0), 0.5);
  graph.add(Float64Array.of(1, 2 ** 40, 3, 4, 5, 6), Int32Array.of(0, 1, 2, 3), 1);
  expect([...graph.sums.subarray(5, 8)]).toEqual([2 ** 32 - 1, 1, 2 ** 40]);
});

test('many threads, which each have sums for every cell, get shorter windows of small cells', () => {
  const plan = makePlan(rgbaShape(20_000, 20_000), { regionSize: 16 });
  const [one, two, many] = [1, 2, 16].map((threads) => windowUnits(plan, 1024, threads));
  expect(two).toBe(one);
  expect(many).toBeLessThan(0.7 * one);
});
