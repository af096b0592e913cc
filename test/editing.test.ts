import { describe, expect, test } from 'vitest';
import * as api from 'webgpu-slic';
import { contractBreach, photo } from './support/harness.js';
import { crop, drawn, paint, random, rasterise } from './support/synthetic.js';

const [width, height] = [120, 90];
const isObject = (x, y) => Math.hypot(x - 45, y - 45) < 24 || (x >= 45 && x < 90 && Math.abs(y - 45) < 8);
const truth = paint(width, height, 1, isObject).data;

/** A noisy disc with a handle. Its two halves differ a little, as do the ground's. */
function scene(channels, Type = Uint8Array, scale = 1, inObject = isObject) {
  const next = random(3);
  const level = (x, y, channel) => (inObject(x, y) ? 190 - 25 * (channel % 3) : 60 + 20 * (channel % 3)) + 8 * (y > 45);
  return paint(width, height, channels, (x, y, channel) => scale * (level(x, y, channel) + 10 * next()), Type);
}
const segment = (image, options) =>
  api.slic(image, { superpixels: 150, method: 'precise', backend: 'cpu', ...options });
const image = scene(3);
const result = await segment(image);
const clicks = { inside: [[40, 40]], outside: [[5, 5]] };

function overlap(map, regions, expected = truth) {
  const mask = api.selectionMask(map, regions);
  const counted = (flag, pixel) => map.labels[pixel] >= 0 && flag;
  return (
    mask.filter((flag, pixel) => flag & expected[pixel]).length /
    mask.filter((flag, pixel) => counted(flag | expected[pixel], pixel)).length
  );
}

describe('selectObject', () => {
  test.each([
    ['a click on each side', clicks],
    ['one click', { inside: [40, 40] }],
    ['strokes', { inside: [{ points: [30, 45, 60, 45], radius: 2 }], outside: [{ points: [5, 5, 110, 5] }, [5, 80]] }],
    ['a box', { box: [18, 18, 94, 72] }],
    ['a box dragged backwards', { box: [94, 72, 18, 18] }],
    ['a box dragged far off the picture', { box: [-900, -900, 94, 72] }],
    ['a box around everything', { box: [0, 0, width, height] }],
    ['a box and a click', { box: [10, 10, 100, 80], inside: [[40, 40]] }],
  ])('finds the object from %s', (_, marks) => {
    expect(overlap(result, api.selectObject(result, image, marks))).toBeGreaterThan(0.95);
  });

  test.each([
    ['grey', scene(1), {}],
    ['16 bits', scene(3, Uint16Array, 200), {}],
    ['seven float bands', scene(7, Float32Array, 1e-4), {}],
    ['a mask', image, { mask: paint(width, height, 1, (x) => x < 100 || x > 103).data }],
    ['clusters', image, { connectivity: false, regionSize: 5, superpixels: undefined }],
  ])('works on %s', async (_, samples, options) => {
    const map = await segment(samples, options);
    expect(overlap(map, api.selectObject(map, samples, clicks))).toBeGreaterThan(0.93);
  });

  test('goes by pixels, whatever spacing the image states', async () => {
    const picture = crop(await photo(), 250, 150, width, height);
    const map = await segment(picture);
    const stretched = { ...picture, spacing: [1, 20] };
    expect(api.selectObject({ ...map }, stretched, clicks)).toEqual(api.selectObject(map, picture, clicks));
  });

  test('finds the ground as well as the object', () => {
    const ground = api.selectObject(result, image, { inside: clicks.outside, outside: clicks.inside });
    expect(
      overlap(
        result,
        ground,
        truth.map((flag) => 1 - flag),
      ),
    ).toBeGreaterThan(0.95);
  });

  test('a box within one region selects it', () => {
    expect([
      ...api.selectObject(
        drawn('0000001'),
        paint(7, 1, 1, () => 9),
        { box: [0, 0, 1, 1] },
      ),
    ]).toEqual([0]);
  });

  test('obeys marks that go against the picture, in any order', () => {
    const next = random(1);
    const { pixels, offsets } = api.regionPixels(result);
    const labels = [...Array(result.count).keys()].filter(() => next() < 0.3);
    const pointOf = (label) => [pixels[offsets[label]] % width, Math.floor(pixels[offsets[label]] / width)];
    const [inside, outside] = [0, 1].map((parity) => labels.filter((label) => label % 2 === parity).map(pointOf));
    const box = [30, 30, 60, 60];
    const chosen = api.selectObject(result, image, { inside, outside, box });
    expect(labels.filter((label) => chosen.includes(label))).toEqual(labels.filter((label) => label % 2 === 0));
    expect(api.selectObject(result, image, { inside: inside.reverse(), outside: outside.reverse(), box })).toEqual(
      chosen,
    );
  });

  test('a region marked both ways goes to the side that marks more of it, and inside on a tie', () => {
    const [map, flat] = [drawn('0001'), paint(4, 1, 1, () => 9)];
    expect([...api.selectObject(map, flat, { inside: [0, 0], outside: [1, 0, 3, 0] })]).toEqual([0]);
    expect([...api.selectObject(map, flat, { inside: [0, 0, 3, 0], outside: [1, 0, 2, 0] })]).toEqual([1]);
    const scribble = [{ points: [0, 0, 0.5, 0, 0, 0, 0.5, 0] }, [0, 0]];
    expect([...api.selectObject(map, flat, { inside: scribble, outside: [1, 0, 2, 0] })]).toEqual([]);
  });

  test('selects nothing without an inside mark on the picture, or a box', () => {
    for (const marks of [
      {},
      { inside: [] },
      { outside: [5, 5] },
      { inside: [-1, 5, 5, 90] },
      { box: [200, 0, 300, 50] },
      { box: [-50, 0, -10, 50] },
      undefined,
    ])
      expect(api.selectObject(result, image, marks)).toEqual(new Int32Array(0));
    expect(
      api.selectObject(
        drawn('..'),
        paint(2, 1, 1, () => 0),
        { inside: [0, 0] },
      ),
    ).toEqual(new Int32Array(0));
  });

  test('measures the picture once', () => {
    let reads = 0;
    const watched = Object.defineProperty({ ...image }, 'mask', { get: () => void reads++ });
    const own = { ...result };
    api.selectObject(own, watched, {});
    const first = reads;
    api.selectObject(own, watched, clicks);
    expect([first > 0, reads]).toEqual([true, first]);
  });

  test('measures again for another image, a refilled image or reused labels', async () => {
    const other = scene(3, Uint8Array, 1, (x) => x > 30 && x < 60);
    const afresh = (map, samples) => api.selectObject({ ...map }, samples, clicks);
    const own = { ...result, labels: result.labels.slice() };
    const frame = { ...image, data: image.data.slice() };
    const first = api.selectObject(own, frame, clicks);
    expect(afresh(own, other)).not.toEqual(first);
    expect(api.selectObject(own, other, clicks)).toEqual(afresh(own, other));
    expect(api.selectObject(own, frame, clicks)).toEqual(first);
    frame.data.set(other.data);
    expect(api.selectObject(own, frame, clicks)).toEqual(afresh(own, other));
    await segment(other, { out: own.labels });
    expect(api.selectObject(own, frame, clicks)).toEqual(afresh(own, other));
  });

  test.each([
    [{ insde: [] }, /insde is not an option/],
    [{ inside: [1, 2, 3] }, /inside must be .* finite x and y/],
    [
      {
        inside: [
          [1, 2, 0],
          [3, 4, 0],
        ],
      },
      /inside must be/,
    ],
    [{ outside: 7 }, /outside must be/],
    [{ inside: [{ x: 1, y: 2 }] }, /inside must be/],
    [{ inside: [{ points: [1, 2], radius: -1 }] }, /radius must be/],
    [{ box: [1, 2, 3, 4, 5, 6] }, /box must be \[left, top, right, bottom\]/],
  ])('refuses %j', (marks, message) => {
    expect(() => api.selectObject(result, image, marks)).toThrow(message);
  });
});

test('the regions under a mask', () => {
  const map = drawn('00011', '02011', '0003.');
  const mask = Uint8Array.from(drawn('00190', '01100', '00001').labels);
  expect([0, 0.25, 0.5].map((share) => [...api.regionsInMask(map, mask, share)])).toEqual([[0, 1, 2], [0, 1, 2], [2]]);
  expect(() => api.regionsInMask(map, new Uint8Array(60))).toThrow(/mask must be 15 long/);
});

test('splitting divides the chosen regions alone, and joining undoes it', async () => {
  const picture = crop(await photo(), 250, 150, width, height);
  const mask = paint(width, height, 1, (x, y) => x + y > 20).data;
  const coarse = await segment(picture, { superpixels: 12, mask });
  const split = await api.splitRegions(coarse, picture, [3, 7], { parts: 5 });
  expect([split.count, contractBreach(split, mask)]).toEqual([20, undefined]);
  expect(split.labels.map((label) => split.parentOf[label] ?? -1)).toEqual(coarse.labels);

  const partsOf = (parent) => [...split.parentOf.keys()].filter((label) => split.parentOf[label] === parent);
  const once = api.joinRegions(split, partsOf(3));
  const twice = api.joinRegions(
    once,
    partsOf(7).map((label) => once.regionOf[label]),
  );
  expect(twice.labels).toEqual(coarse.labels);
});

test('a split follows the picture, and stops at single pixels', async () => {
  const whole = { labels: new Int32Array(width * height), count: 1, width, height };
  const split = await api.splitRegions(whole, image, [0], { parts: 8 });
  expect(overlap(split, api.regionsInMask(split, truth, 0.5))).toBeGreaterThan(0.95);
  expect([
    ...(
      await api.splitRegions(
        drawn('0011'),
        paint(4, 1, 1, () => 0),
        [1],
      )
    ).labels,
  ]).toEqual([0, 0, 1, 2]);
});

test('regions that do not touch are not joined', () => {
  expect(api.joinRegions(drawn('01234'), [0, 2, 3])).toMatchObject({
    ...drawn('01223'),
    regionOf: Int32Array.of(0, 1, 2, 2, 3),
  });
});

test('a COCO annotation', () => {
  const map = drawn('00000.', '01112.', '01312.', '01112.', '444445');
  const ids = { id: 7, imageId: 2, categoryId: 3 };
  const common = { id: 7, image_id: 2, category_id: 3, area: 9, bbox: [1, 1, 5, 4] };
  const { segmentation, ...rest } = api.toCocoAnnotation(map, [1, 5], ids);
  expect(rest).toEqual({ ...common, iscrowd: 0 });
  expect(segmentation.map((polygon) => polygon.length)).toEqual([20, 8]);
  const ringOf = (flat) =>
    Array.from({ length: flat.length / 2 + 1 }, (_, at) => flat.slice((2 * at) % flat.length).slice(0, 2));
  const parts = segmentation.map((flat) => [ringOf(flat)]);
  expect(rasterise(parts, 6, 5)).toEqual(drawn('......', '.000..', '.0.0..', '.000..', '.....1').labels);
  expect(api.toCocoAnnotation(map, [1, 5], { ...ids, isCrowd: true })).toEqual({
    ...common,
    segmentation: { size: [5, 6], counts: [6, 3, 2, 1, 1, 1, 2, 3, 10, 1] },
    iscrowd: 1,
  });
  expect(() => api.toCocoAnnotation(map, [], ids)).toThrow(/at least one region/);
  expect(() => api.toCocoAnnotation(map, [1], { ...ids, id: 0 })).toThrow(/id must be an integer of at least 1/);
});
