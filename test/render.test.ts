import { expect, test } from 'vitest';
import { drawRegions } from 'webgpu-slic';
import { createRenderer } from 'webgpu-slic/render';
import { backends, readBuffer } from './support/harness.js';
import { blobs, differences, paint, patches } from './support/synthetic.js';

const { gpu, cpu, device, watch } = await backends();
const renderer = createRenderer(device);
const image = patches(128, 75, { channels: 4, noise: 0.2 });
const options = { superpixels: 30, mask: paint(128, 75, 1, (x, y) => +(x + y > 30)).data };
const result = await cpu.segment(image, options);

async function rendered(drawable, style, size = [128, 75], source = image, target = {}) {
  const texture = device.createTexture({ size, format: 'rgba8unorm', usage: 1 | 16, ...target });
  const buffer = device.createBuffer({ size: 4 * size[0] * size[1], usage: 4 | 8 });
  const { submits } = watch;
  renderer.draw(texture, drawable, source, style);
  expect(watch.submits - submits).toBe(1);
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * size[0] }, size);
  device.queue.submit([encoder.finish()]);
  return readBuffer(device, buffer, Uint8Array);
}

test.each([
  {},
  { fill: 'mean' },
  { fill: 'id', opacity: 0.6, boundaries: [0, 0, 0, 100] },
  { centers: true, highlight: [0, 7, 29] },
  { values: Array.from({ length: 30 }, (_, region) => (region === 4 ? Number.NaN : Math.sin(region))), opacity: 0.8 },
])("the GPU's pixels are the CPU's: %o", async (style) => {
  const expected = drawRegions(result, image, style).data;
  const onGpu = await gpu.segmentToBuffer(image, options);
  for (const drawable of [result, onGpu]) expect(differences(await rendered(drawable, style), expected)).toBe(0);
  onGpu.release();
});

test('colours follow ids, clusters can be drawn, and the target may be larger', async () => {
  const style = { fill: 'id' };
  const withIds = { ...result, ids: Int32Array.from({ length: 30 }, (_, label) => 500 - label) };
  expect(differences(await rendered(withIds, style), drawRegions(withIds, image, style).data)).toBe(0);
  expect(differences(await rendered(withIds, style), await rendered(result, style))).toBeGreaterThan(20000);

  const encoder = device.createCommandEncoder();
  const clusters = gpu.encode(encoder, image, options);
  device.queue.submit([encoder.finish()]);
  const expected = drawRegions(await cpu.segment(image, { ...options, connectivity: false }), image, {
    fill: 'mean',
  }).data;
  const doubled = paint(256, 150, 4, (x, y, channel) => expected[4 * ((y >> 1) * 128 + (x >> 1)) + channel]);
  expect(differences(await rendered(clusters, { fill: 'mean' }, [256, 150]), doubled.data)).toBe(0);
});

const everything = { fill: 'mean', opacity: 0.5, boundaries: [0, 0, 0, 200], centers: true, highlight: [7, 11] };

test.each([
  ['reduced', [64, 31], {}],
  ['enlarged', [320, 190], { lineWidth: 2.5 }],
  ['zoomed in', [192, 120], { viewport: { x: 40.3, y: 30.7, width: 25.5, height: 16.1 }, lineWidth: 3 }],
  ['zoomed in on one edge', [64, 64], { viewport: { x: 14.999, y: 15.999, width: 0.002, height: 0.002 } }],
  ['past the source', [64, 50], { viewport: { x: -20.5, y: 40, width: 170, height: 60 }, lineWidth: 0.5 }],
  ['far away', [64, 4], { viewport: { x: -3000, y: -50, width: 6100, height: 400 }, lineWidth: 64 }],
  ['off the source', [64, 4], { viewport: { x: 500, y: -90, width: 20, height: 20 } }],
])("the GPU's pixels are the CPU's when %s", async (_, [width, height], view) => {
  const onGpu = await gpu.segmentToBuffer(image, options);
  for (const style of [view, { ...everything, ...view }]) {
    const expected = drawRegions(result, image, { ...style, width, height }).data;
    for (const drawable of [result, onGpu])
      expect(differences(await rendered(drawable, style, [width, height]), expected)).toBe(0);
  }
  onGpu.release();
});

/** White lines on black, between the two labels that `labelAt` gives. Returns each row's reds. */
function linesOf(width, height, labelAt, style) {
  const labels = Int32Array.from(paint(width, height, 1, labelAt).data);
  const black = { data: new Uint8Array(width * height), width, height };
  const drawn = drawRegions({ labels, count: 2, width, height }, black, { boundaries: [255, 255, 255], ...style });
  return Array.from({ length: drawn.height }, (_, y) =>
    Array.from({ length: drawn.width }, (_, x) => drawn.data[4 * (y * drawn.width + x)]),
  );
}
const widthOf = (row) => row.reduce((sum, level) => sum + level, 0) / 255;

test.each([1, 2, 3.5])('a line is unbroken and %d wide at every scale', (lineWidth) => {
  const slanted = (x, y) => +(x > 150 + 0.3 * y);
  for (const width of [40, 120, 173, 400]) {
    const widths = linesOf(400, 300, slanted, { width, lineWidth }).slice(2, -2).map(widthOf);
    expect(Math.min(...widths)).toBeGreaterThan(0.95 * lineWidth);
    expect(Math.max(...widths)).toBeLessThan(1.1 * lineWidth + 0.4);
  }
  const viewport = { x: 195.37, y: 10, width: 10, height: 2 };
  for (const row of linesOf(400, 300, (x) => +(x >= 200), { viewport, width: 500, lineWidth })) {
    expect(widthOf(row)).toBeCloseTo(lineWidth, 1);
    expect(row[231]).toBeGreaterThan(120);
    expect(row.filter(Boolean).length).toBeLessThanOrEqual(Math.ceil(lineWidth) + 1);
  }
});

test('a straight border is one sharp pixel by default', () => {
  expect(linesOf(5, 2, (x) => +(x > 2), {})).toEqual(Array(2).fill([0, 0, 255, 0, 0]));
});

test('a reduced picture is averaged, a viewport crops, and beyond the source is transparent', () => {
  const one = { labels: new Int32Array(300 * 200), count: 1, width: 300, height: 200 };
  const checks = paint(300, 200, 1, (x, y) => 255 * ((x + y) % 2));
  for (const width of [150, 70, 3]) {
    const greys = drawRegions(one, checks, { width }).data.filter((_, at) => at % 4 < 3);
    expect(greys.every((level) => Math.abs(level - 127.5) < 8)).toBe(true);
  }
  const whole = drawRegions(result, image, everything).data;
  const crop = drawRegions(result, image, { ...everything, viewport: { x: 100, y: 20, width: 40, height: 30 } });
  const expected = paint(40, 30, 4, (x, y, channel) => (x < 28 ? whole[4 * ((y + 20) * 128 + x + 100) + channel] : 0));
  expect(differences(crop.data, expected.data)).toBe(0);
});

test.each([
  { range: [40, 180] },
  { range: [0, 1, 2].map((band) => [20 * band, 200]) },
  { colorSpace: 'raw', range: [10, 200], fill: 'mean' },
])('a texture is scaled as its pixels are: %j', async (style) => {
  const source = { ...image, data: image.data.map((level, at) => (at % 4 === 3 ? at % 251 : level)) };
  const texture = device.createTexture({ size: [128, 75], format: 'rgba8unorm', usage: 2 | 4 });
  device.queue.writeTexture({ texture }, source.data, { bytesPerRow: 512 }, [128, 75]);
  const drawn = await rendered(result, style, [128, 75], texture);
  expect(differences(drawn, drawRegions(result, source, style).data)).toBe(0);
});

test('an image may be wider than any texture', async () => {
  const wide = patches(device.limits.maxTextureDimension2D + 100, 6);
  const strips = await cpu.segment(wide, { superpixels: 12 });
  const expected = drawRegions(strips, wide, { ...everything, width: 256, height: 6 }).data;
  expect(differences(await rendered(strips, everything, [256, 6], wide), expected)).toBe(0);
});

test.each([
  [{ width: 0 }, /width must be/],
  [{ height: 1.5 }, /height must be/],
  [{ width: 2 ** 20 }, /at most|target's/],
  [{ values: new Float32Array(30), valueRange: [0, Infinity] }, /valueRange must be/],
  [{ values: new Float32Array(30), valueRange: 5 }, /valueRange must be/],
  [{ lineWidth: 0 }, /lineWidth must be/],
  [{ viewport: [0, 0, 5, 5] }, /viewport.x must be/],
  [{ viewport: { x: 0, y: 0, width: 0, height: 5 } }, /viewport.width must be above 0/],
])('%j is refused', async (style, message) => {
  expect(() => drawRegions(result, image, style)).toThrow(message);
  await expect(rendered(result, style)).rejects.toThrow(message);
});

test('a target may have mip levels and layers, and one that cannot be drawn to is refused', async () => {
  const into = (target) => rendered(result, {}, [128, 75], image, target);
  const drawn = await into({ size: [128, 75, 2], mipLevelCount: 3 });
  expect(differences(drawn, drawRegions(result, image).data)).toBe(0);
  for (const format of ['rgba8uint', 'depth32float']) await expect(into({ format })).rejects.toThrow(/target.format/);
  await expect(into({ sampleCount: 4 })).rejects.toThrow(/2d, with one sample/);
});

test('a label out of range is refused, and a map with no region is drawn', async () => {
  await expect(rendered({ ...result, count: 29 }, {})).rejects.toThrow(/label must be from 0 to 28/);
  const empty = { ...result, count: 0, labels: result.labels.map(() => -1) };
  const style = { fill: 'mean', centers: true };
  expect(differences(await rendered(empty, style), drawRegions(empty, image, style).data)).toBe(0);
});

test('a volume is refused, on the CPU or the GPU', async () => {
  const volume = blobs(8, 8, 8);
  for (const drawable of [await cpu.segment(volume), await gpu.segmentToBuffer(volume)]) {
    await expect(rendered(drawable, {}, [64, 64], volume)).rejects.toThrow(/renderer is for 2-D images only/);
    drawable.release?.();
  }
});

test('values may be BigInts, and null is left unfilled', () => {
  const fills = (valueAt) =>
    drawRegions(result, image, { values: Array.from({ length: 30 }, (_, at) => valueAt(at)) }).data;
  const expected = fills((label) => (label % 2 ? label : Number.NaN));
  expect(
    differences(
      fills((label) => (label % 2 ? BigInt(label) : null)),
      expected,
    ),
  ).toBe(0);
});
