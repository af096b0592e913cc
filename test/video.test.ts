import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { beforeEach, expect, test } from 'vitest';
import { evaluate } from 'webgpu-slic';
import { backends, photo } from './support/harness.js';
import { crop, differences, patches, withNoise } from './support/synthetic.js';

const { both, cpu, gpu, watch } = await backends();
const coffee = crop(await photo(), 150, 20, 320, 240);
const cat = crop(await photo('cat'), 50, 20, 320, 240);
const warm = { regionSize: 20, warmStart: true };
const idMap = ({ labels, ids }) => labels.map((label) => ids[label]);

beforeEach(() => {
  cpu.reset();
  gpu.reset();
});

test.each(['fast', 'precise', 'subsampled'])('%s holds still under noise', async (method) => {
  let last;
  for (let frame = 0; frame < 14; frame++) {
    const ids = idMap(await both(withNoise(coffee, 3, frame), { ...warm, method }));
    if (frame >= 10) expect(differences(ids, last) / ids.length).toBeLessThan(0.01);
    last = ids;
  }
});

test('a pan keeps most ids, and does not decay', async () => {
  const errors = { warm: 0, cold: 0 };
  for (let seed = 1; seed <= 6; seed++) {
    const scene = patches(400, 240, { seed, count: 60, noise: 0.3 });
    let [last, image] = [];
    cpu.reset();
    for (let frame = 0; frame <= 40; frame++) {
      image = crop(scene, 2 * frame, 0, 320, 240);
      const result = await cpu.segment(image, warm);
      if (last) expect(result.ids.filter((id) => last.ids.includes(id)).length / result.count).toBeGreaterThan(0.6);
      last = result;
    }
    const truth = crop({ ...scene, data: scene.truth, channels: 1 }, 80, 0, 320, 240);
    errors.warm += evaluate(last, [truth]).undersegmentationError;
    errors.cold += evaluate(await cpu.segment(image, { regionSize: 20 }), [truth]).undersegmentationError;
  }
  expect(errors.warm / errors.cold).toBeLessThan(1.05);
});

test('a cut or a new size starts cold with new ids, and reset() starts from 0', async () => {
  let highest = -1;
  for (const image of [coffee, cat, crop(cat, 0, 0, 200, 240)]) {
    const result = await both(image, warm);
    expect(differences(result.labels, (await cpu.segment(image, { regionSize: 20 })).labels)).toBe(0);
    expect(Math.min(...result.ids)).toBeGreaterThan(highest);
    highest = Math.max(...(await both(image, warm)).ids);
  }
  cpu.reset();
  expect(Math.min(...(await cpu.segment(cat, warm)).ids)).toBe(0);
});

test('a small object that moves in a still scene is followed at once', async () => {
  for (let frame = 0; frame < 6; frame++) {
    const image = withNoise(coffee, 3, frame);
    const truth = new Uint8Array(320 * 240);
    for (let pixel = 0; pixel < truth.length; pixel++) {
      truth[pixel] = +(Math.hypot((pixel % 320) - 60 - 7 * frame, Math.floor(pixel / 320) - 100) < 25);
      if (truth[pixel]) image.data.set([20, 90, 250], 3 * pixel);
    }
    const result = await both(image, { superpixels: 190, warmStart: true });
    expect(result.count).toBe(190);
    expect(evaluate(result, [truth]).undersegmentationError).toBeLessThan(0.001);
  }
});

test('clusters shattered into 100,000 pieces keep their ids', async () => {
  const noise = patches(700, 500, { noise: 1 });
  const options = {
    method: 'slic',
    superpixels: 4,
    iterations: 2,
    compactness: 1,
    minRegionSize: 2000,
    warmStart: true,
  };
  const first = await cpu.segment(noise, options);
  expect(differences(idMap(await cpu.segment(noise, options)), idMap(first)) / first.labels.length).toBeLessThan(0.01);
});

test('overlapping frames continue in the order of the calls, whatever else runs between', async () => {
  const frames = Array.from({ length: 6 }, (_, frame) => crop(coffee, 3 * frame, 0, 200, 150));
  const calls = frames.map((frame) => [gpu.segment(frame, warm), gpu.segment(cat, { superpixels: 9 })]);
  for (const [index, frame] of frames.entries())
    expect(differences(idMap(await calls[index][0]), idMap(await cpu.segment(frame, warm)))).toBe(0);
  await Promise.all(calls.flat());
});

test('2,000 frames leave GPU resources flat, and no earlier frame or result alive', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const frames = Array.from({ length: 50 }, (_, frame) =>
    crop(frame < 25 ? coffee : cat, 100 + frame * +(frame % 25 > 9), 100, 32, 24),
  );
  const earlier = [];
  const marks = [];
  for (let frame = 0; frame < 2000; frame++) {
    for (const segmenter of [gpu, cpu]) {
      const image = { ...frames[frame % 50], data: frames[frame % 50].data.slice() };
      const { labels, ids } = await segmenter.segment(image, { superpixels: 12, warmStart: true });
      if (frame < 1900) earlier.push(...[image.data, labels, ids].map(({ buffer }) => new WeakRef(buffer)));
    }
    if (frame === 499 || frame === 1999) marks.push({ made: watch.made, live: watch.live.size });
  }
  collect();
  expect(marks[1].made).toBe(marks[0].made);
  expect(marks[1].live).toBeLessThanOrEqual(marks[0].live);
  expect(earlier.filter((reference) => reference.deref()).length).toBe(0);
});
