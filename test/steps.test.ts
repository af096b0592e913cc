import { expect, test } from 'vitest';
import { describePlan } from 'webgpu-slic';
import { backends, photo } from './support/harness.js';
import { crop, differences, METHODS, paint } from './support/synthetic.js';

const { both, cpu, gpu } = await backends();
const image = crop(await photo(), 250, 150, 160, 110);

test.each(METHODS)('%s stops after each step alike on both backends, and its last is the result', async (method) => {
  const options = { method, superpixels: 30, iterations: 2 };
  const { steps, columns, rows } = describePlan(image, options);
  expect(steps.slice(0, 4)).toEqual(['seed', 'assign 1', 'assign 2', 'merge']);
  let last;
  for (const [index, stopAfter] of steps.entries()) {
    const result = await both(image, { ...options, stopAfter });
    expect(result.connected).toBe(index >= 3);
    if (!result.connected) expect(result.count).toBe(columns * rows);
    if (last) expect(differences(result.labels, last.labels)).toBeGreaterThan(0);
    last = result;
  }
  expect(differences(last.labels, (await cpu.segment(image, options)).labels)).toBe(0);
});

test("the steps are those of the method's own run", async () => {
  const options = { method: 'slic', regionSize: 20 };
  const cells = paint(160, 110, 1, (x, y) => Math.floor(y / 20) * 8 + Math.floor(x / 20));
  expect(differences((await cpu.segment(image, { ...options, stopAfter: 'seed' })).labels, cells.data)).toBe(0);
  const { labels } = await cpu.segment(image, { ...options, iterations: 3, connectivity: false });
  expect(differences((await cpu.segment(image, { ...options, stopAfter: 'assign 3' })).labels, labels)).toBe(0);
  expect((await cpu.segment(image, { superpixels: 30, stopAfter: 'seed' })).count).toBeGreaterThan(40);
});

test('a stopped run keeps its mask', async () => {
  const mask = paint(160, 110, 1, (x, y) => +(x > 30 && Math.hypot(x - 90, y - 60) < 45)).data;
  for (const stopAfter of ['seed', 'assign 2', 'merge']) {
    const { labels, count } = await both(image, { superpixels: 20, mask, stopAfter });
    expect(labels.every((label, pixel) => (mask[pixel] ? label >= 0 && label < count : label === -1))).toBe(true);
  }
});

test('a step that the run lacks is refused, as are calls that cannot stop', async () => {
  await expect(cpu.segment(image, { stopAfter: 'assign 30' })).rejects.toThrow(
    /stopAfter must be one of 'seed', 'assign 1'/,
  );
  await expect(cpu.segment(image, { stopAfter: 'merge', connectivity: false })).rejects.toThrow(RangeError);
  await expect(cpu.segment(image, { stopAfter: 2 })).rejects.toThrow(TypeError);
  await expect(cpu.segment(image, { stopAfter: 'seed', warmStart: true })).rejects.toThrow(/stopAfter .* warmStart/);
  await expect(gpu.segmentToBuffer(image, { stopAfter: 'seed' })).rejects.toThrow(/stopAfter must be left out/);
});
