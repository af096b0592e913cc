// What people see. The pictures are a quarter of 1080p, so 100 superpixels are as large as 400 are there.
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { evaluate, regionStats } from 'webgpu-slic';
import { roughness } from '../bench/roughness.js';
import { backends, photoPath } from './support/harness.js';
import { paint, patches, withNoise } from './support/synthetic.js';

const { both, cpu } = await backends();
const [WIDTH, HEIGHT] = [960, 540];
const size = { width: WIDTH, height: HEIGHT, channels: 3 };
const enlarged = sharp(photoPath()).extract({ left: 200, top: 120, width: 320, height: 180 }).resize(WIDTH, HEIGHT);
const photo = withNoise({ ...size, data: await enlarged.raw().toBuffer() }, 2, 1);
const flat = { ...size, data: new Uint8Array(3 * WIDTH * HEIGHT).fill(120) };
const compactnessOf = (result) => evaluate(result, [result]).compactness;

/** The share of the marked pixels that lie in regions that are mostly marked. */
function keptShare({ labels, count }, marks) {
  const [areas, marked] = [new Int32Array(count), new Int32Array(count)];
  labels.forEach((label, pixel) => {
    areas[label]++;
    marked[label] += +(marks[pixel] > 0);
  });
  const sum = (values) => values.reduce((total, value) => total + value);
  return sum(marked.filter((value, label) => 2 * value > areas[label])) / sum(marked);
}

/** Lines that fan out from a point beyond the picture, a quarter turn in all. */
function fan(lineWidth, turn) {
  const spacing = Math.PI / 20;
  return paint(WIDTH, HEIGHT, 1, (x, y) => {
    const [across, down] = [turn * (x - WIDTH / 2) + WIDTH / 2 + 150, y + 150];
    const angle = ((Math.atan2(down, across) + spacing / 2) % spacing) - spacing / 2;
    return +(Math.abs(angle) * Math.hypot(across, down) < lineWidth / 2);
  }).data;
}

describe.each([
  ['fast', 4, 1],
  ['precise', 2, 1.15],
])('%s', (method, lineWidth, allowance) => {
  test.each([
    ['dark on light', [30, 30, 30], [225, 225, 225], 1],
    ['light on dark', [240, 240, 240], [90, 90, 90], -1],
    ['red on green', [200, 40, 40], [40, 140, 40], 1],
  ])(`keeps ${lineWidth} px lines of any slant, %s`, async (name, ink, ground, turn) => {
    const marks = fan(lineWidth, turn);
    const image = paint(WIDTH, HEIGHT, 3, (x, y, channel) => (marks[y * WIDTH + x] ? ink : ground)[channel]);
    const result = await (name === 'dark on light' ? both : cpu.segment.bind(cpu))(image, { method, superpixels: 100 });
    expect(keptShare(result, marks)).toBeGreaterThan(0.95);
  });

  test('keeps vivid spots of a tenth of a region', async () => {
    const radius = Math.sqrt((WIDTH * HEIGHT) / 100 / 10 / Math.PI);
    const spotAt = (x, y) => 1 + ((Math.floor(x / 233) + Math.floor(y / 171)) % 6);
    const marks = paint(
      WIDTH,
      HEIGHT,
      1,
      (x, y) => spotAt(x, y) * (Math.hypot((x % 233) - 99, (y % 171) - 77) < radius),
    ).data;
    const data = photo.data.map((value, at) => {
      const spot = marks[Math.floor(at / 3)];
      return spot ? 255 * ((spot >> (at % 3)) & 1) : value;
    });
    expect(keptShare(await cpu.segment({ ...size, data }, { method, superpixels: 100 }), marks)).toBeGreaterThan(0.9);
  });

  test.each([
    [100, 0.08, 0.3],
    [500, 0.135, 0.31],
  ])('has smooth, round regions at %i superpixels', async (superpixels, mostRoughness, leastCompactness) => {
    const result = await both(photo, { method, superpixels });
    expect(roughness(result)).toBeLessThan(mostRoughness * allowance);
    expect(compactnessOf(result)).toBeGreaterThan(leastCompactness / allowance);
  });

  test('puts borders on sharp edges, to the pixel', async () => {
    const image = patches(WIDTH, HEIGHT, { seed: 4 });
    const scores = evaluate(await cpu.segment(image, { method, superpixels: 100 }), [image.truth]);
    expect(scores.achievableSegmentationAccuracy).toBeGreaterThan(0.999);
  });

  test('has no region of over 8 times the mean area, on any pattern', async () => {
    const patterns = [1, 3, 4, 8, 11, 16, 24].flatMap((side) => [
      (x, y) => (Math.floor(x / side) + Math.floor(y / side)) & 1,
      (x) => Math.floor(x / side) & 1,
      (x, y) => Math.floor((x + y) / side) & 1,
      (x, y) => +(x % side > side / 4 && y % side > side / 4),
    ]);
    for (const [index, isWhite] of patterns.entries()) {
      const image = paint(640, 360, 1, (x, y) => 255 * isWhite(x, y));
      const { areas } = regionStats(await cpu.segment(image, { method, superpixels: 40 }));
      expect(areas.length).toBe(40);
      expect((40 * Math.max(...areas)) / (640 * 360), `pattern ${index}`).toBeLessThan(8);
    }
  });

  test('is plainly rounder at compactness 20, and again at 40', async () => {
    const scores = [];
    for (const compactness of [10, 20, 40])
      scores.push(compactnessOf(await cpu.segment(photo, { method, superpixels: 100, compactness })));
    expect(scores[1] - scores[0]).toBeGreaterThan(0.04);
    expect(scores[2] - scores[1]).toBeGreaterThan(0.04);
  });

  test('tends to a honeycomb on a flat ground', async () => {
    const { labels, count } = await both(flat, { method, superpixels: 100, compactness: 40 });
    const neighbors = Array.from({ length: count }, () => new Set());
    const outer = new Set();
    labels.forEach((label, pixel) => {
      if (pixel % WIDTH === 0 || (pixel + 1) % WIDTH === 0 || pixel < WIDTH || pixel >= labels.length - WIDTH)
        outer.add(label);
      else for (const near of [pixel - 1, pixel + 1, pixel - WIDTH, pixel + WIDTH]) neighbors[label].add(labels[near]);
    });
    const inner = neighbors.filter((_, label) => !outer.has(label));
    expect(inner.filter(({ size }) => size === 7).length / inner.length).toBeGreaterThan(0.5);
  });
});
