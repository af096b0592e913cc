import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { beforeEach, describe, expect, test } from 'vitest';
import { evaluate } from 'webgpu-slic';
import { discFrame, filmed } from '../bench/video-scenes.js';
import { carried, changedAlong, labelsIn, overlap, sourcesOf } from '../bench/video-scores.js';
import { backends, contractBreach, photo } from './support/harness.js';
import { crop, differences, paint, patches, withNoise } from './support/synthetic.js';

const { both, cpu, gpu, watch } = await backends();
const coffee = crop(await photo(), 150, 20, 320, 240);
const cat = crop(await photo('cat'), 50, 20, 320, 240);
const warm = { regionSize: 20, warmStart: true };
const idMap = ({ labels, ids }) => labels.map((label) => ids[label] ?? -1);
/** Of the pixels that are masked in neither. */
const changedShare = (one, other) =>
  one.filter((value, pixel) => value !== other[pixel] && Math.min(value, other[pixel]) >= 0).length / one.length;

beforeEach(() => {
  cpu.reset();
  gpu.reset();
});

test.each(['fast', 'precise', 'subsampled'])('%s holds still under noise', async (method) => {
  let last;
  for (let frame = 0; frame < 14; frame++) {
    const ids = idMap(await cpu.segment(withNoise(coffee, 3, frame), { ...warm, method }));
    if (frame >= 10) expect(changedShare(ids, last)).toBeLessThan(0.01);
    last = ids;
  }
});

test('a blank, noisy picture neither moves nor cuts', async () => {
  const blank = paint(320, 240, 3, () => 90);
  let last = idMap(await cpu.segment(withNoise(blank, 3, 0), warm));
  for (let frame = 1; frame < 6; frame++) {
    const ids = idMap(await cpu.segment(withNoise(blank, 3, frame), warm));
    expect(changedShare(ids, last)).toBeLessThan(0.01);
    last = ids;
  }
});

test.each([
  [{ pan: [3, 0] }, 0.05],
  [{ pan: [-10, 7] }, 0.1],
  [{ zoom: 1.01 }, 0.12],
  [{ turn: 0.01 }, 0.12],
])('ids and motion follow the camera: %j', async (move, limit) => {
  let last = await cpu.segment(filmed(cat, move, 0).image, warm);
  for (let frame = 1; frame < 5; frame++) {
    const { image, flow } = filmed(cat, move, frame);
    const result = await cpu.segment(image, warm);
    expect([result.count, contractBreach(result)]).toEqual([192, undefined]);
    expect(changedAlong(sourcesOf(flow, 320, 240), result, last)).toBeLessThan(limit);
    const { labels, motion } = result;
    const errors = Float32Array.from(labels, (label, pixel) =>
      Math.hypot(motion[2 * label] + flow[2 * pixel], motion[2 * label + 1] + flow[2 * pixel + 1]),
    );
    expect(errors.sort()[errors.length >> 1]).toBeLessThan(0.5);
    last = result;
  }
});

test('a disc keeps its ids over a background that moves the other way', async () => {
  const first = discFrame(coffee, cat, 0);
  let result = await cpu.segment(first.image, warm);
  let selected = labelsIn(result, first.disc);
  const ids = new Set(result.ids.filter((_, label) => selected[label]));
  for (let frame = 1; frame <= 20; frame++) {
    result = await cpu.segment(discFrame(coffee, cat, frame).image, warm);
    selected = carried(result, selected);
  }
  const { disc } = discFrame(coffee, cat, 20);
  expect(overlap((pixel) => ids.has(result.ids[result.labels[pixel]]), disc)).toBeGreaterThan(0.85);
  expect(overlap((pixel) => selected[result.labels[pixel]], disc)).toBeGreaterThan(0.85);
});

test.each([{}, { method: 'precise' }, { method: 'slic' }, { method: 'vlfeat' }, { connectivity: false }])(
  'origins name the label that a region mostly came from, and new ground has none: %j',
  async (options) => {
    const frames = [0, 12].map((left) => crop(cat, 40 + left, 60, 300, 100));
    const last = await both(frames[0], { regionSize: 10, warmStart: true, ...options });
    expect([new Set(last.origins), new Set(last.motion)]).toEqual([new Set([-1]), new Set([0])]);
    const { labels, origins, motion, count } = await both(frames[1], { regionSize: 10, warmStart: true, ...options });
    const shares = Array.from({ length: count }, () => new Int32Array(last.count));
    for (const [pixel, label] of labels.entries()) if (pixel % 300 < 288) shares[label][last.labels[pixel + 12]]++;
    const sum = (values) => values.reduce((total, value) => total + value);
    const found = sum(shares.map((areas, label) => areas[origins[label]] ?? 0));
    expect(found / sum(shares.map((areas) => Math.max(...areas)))).toBeGreaterThan(0.95);
    expect(origins.includes(-1)).toBe(true);
    expect(motion.filter((value, at) => Math.abs(value + (at % 2 ? 0 : 12)) < 0.5).length).toBeGreaterThan(1.9 * count);
  },
);

describe.each(['fast', 'slic'])('%s keeps the ids of a still picture through', (method) => {
  const small = crop(coffee, 60, 40, 160, 120);
  const floats = (edit) => ({ ...small, data: Float32Array.from(small.data, (value, at) => edit(value / 255, at)) });
  const box = (left, right) => paint(160, 120, 1, (x, y) => +(x >= left && x < right && y > 9)).data;
  const plain = floats((value) => value);
  const hole = paint(160, 120, 1, (x, y) => +(y * 160 + x !== 5000)).data;
  const options = { method, superpixels: 50, warmStart: true };
  // The published methods cluster afresh when their grid moves.
  const limit = method === 'fast' ? 0.05 : 0.25;

  test.each([
    ['a NaN', floats((value, at) => (at === 15_000 ? Number.NaN : value)), undefined, undefined, hole],
    ['a hot pixel', floats((value, at) => (at === 15_000 ? 1e6 : value))],
    ['a higher extreme', floats((value, at) => (at === 15_000 ? 1.1 : value))],
    ['a mask that grows', plain, box(20, 130), box(19, 131)],
    ['a mask that moves', plain, box(20, 130), box(22, 132)],
  ])('%s', async (_name, changed, maskBefore, maskAfter, effectiveMask) => {
    const first = idMap(await both(plain, { ...options, mask: maskBefore }));
    const second = idMap(await both(changed, { ...options, mask: maskAfter }, effectiveMask ?? maskAfter));
    const third = idMap(await both(plain, { ...options, mask: maskBefore }));
    expect(Math.max(changedShare(second, first), changedShare(third, first))).toBeLessThan(limit);
  });

  test('frames that are aborted or fail', async () => {
    for (const segmenter of [cpu, gpu]) {
      const first = await segmenter.segment(small, options);
      for (const stop of [0, 0.8, 1]) {
        const controller = new AbortController();
        const onProgress = (done) => {
          if (done >= stop) controller.abort();
          controller.signal.throwIfAborted();
        };
        const other = crop(cat, 0, 0, stop === 0.8 ? 99 : 160, 120);
        await expect(segmenter.segment(other, { ...options, onProgress, signal: controller.signal })).rejects.toThrow();
      }
      await expect(segmenter.segment(small, { ...options, range: [[0, 1]] })).rejects.toThrow('range');
      const next = await segmenter.segment(small, options);
      expect(changedShare(idMap(next), idMap(first))).toBeLessThan(0.02);
      expect(
        changedShare(
          next.labels.map((label) => next.origins[label]),
          first.labels,
        ),
      ).toBeLessThan(0.02);
    }
  });
});

test('a cut between dim scenes is seen, and a change of exposure is no cut', async () => {
  const scaled = (image, gain) => ({ ...image, data: image.data.map((value) => value * gain) });
  const isCut = async (image) => (await cpu.segment(image, warm)).origins.every((origin) => origin < 0);
  await isCut(coffee);
  expect(await isCut(scaled(coffee, 0.8))).toBe(false);
  await isCut(scaled(coffee, 1 / 16));
  expect(await isCut(scaled(coffee, 1 / 16))).toBe(false);
  expect(await isCut(scaled(cat, 1 / 16))).toBe(true);
});

test('a small mask in a large frame is a small job', async () => {
  const image = { data: new Uint8Array(3000 * 2000), width: 3000, height: 2000 };
  const mask = new Uint8Array(3000 * 2000);
  for (let y = 900; y < 940; y++) mask.fill(1, y * 3000 + 70, y * 3000 + 110);
  for (let frame = 0; frame < 2; frame++) {
    const { count, profile } = await cpu.segment(image, { mask, warmStart: true, profile: true });
    expect([count, profile.workspaceBytes < 2 ** 20]).toEqual([400, true]);
  }
});

test('a moving frame takes two round trips', async () => {
  for (let frame = 0; frame < 4; frame++) {
    const { profile } = await gpu.segment(crop(cat, 4 * frame, 0, 160, 120), { ...warm, profile: true });
    expect(profile.roundTrips).toBe(2);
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

test('600 frames leave GPU resources flat, and no earlier frame or result alive', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const frames = Array.from({ length: 50 }, (_, frame) =>
    crop(frame < 25 ? coffee : cat, 100 + frame * +(frame % 25 > 9), 100, 32, 24),
  );
  const earlier = [];
  const marks = [];
  // A function of its own, or the engine may keep one turn's variables when it optimises the loop.
  const segmentFrame = async (segmenter, frame) => {
    const image = { ...frames[frame % 50], data: frames[frame % 50].data.slice() };
    const { labels, ids } = await segmenter.segment(image, { superpixels: 12, warmStart: true });
    if (frame < 500) earlier.push(...[image.data, labels, ids].map(({ buffer }) => new WeakRef(buffer)));
  };
  for (let frame = 0; frame < 600; frame++) {
    for (const segmenter of [gpu, cpu]) await segmentFrame(segmenter, frame);
    if (frame === 199 || frame === 599) marks.push({ made: watch.made, live: watch.live.size });
  }
  collect();
  expect(marks[1].made).toBe(marks[0].made);
  expect(marks[1].live).toBeLessThanOrEqual(marks[0].live);
  expect(earlier.filter((reference) => reference.deref()).length).toBe(0);
});
