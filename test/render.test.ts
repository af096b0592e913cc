import { expect, test } from 'vitest';
import { drawRegions } from 'webgpu-slic';
import { createRenderer } from 'webgpu-slic/render';
import { backends, readBuffer } from './support/harness.js';
import { differences, paint, patches } from './support/synthetic.js';

const { gpu, cpu, device, watch } = await backends();
const renderer = createRenderer(device);
const image = patches(128, 75, { channels: 4, noise: 0.2 });
const options = { superpixels: 30, mask: paint(128, 75, 1, (x, y) => +(x + y > 30)).data };
const result = await cpu.segment(image, options);

async function rendered(drawable, style, format = 'rgba8unorm', size = [128, 75]) {
  const texture = device.createTexture({ size, format, usage: 1 | 16 });
  const buffer = device.createBuffer({ size: 4 * size[0] * size[1], usage: 4 | 8 });
  const { submits } = watch;
  renderer.draw(texture, drawable, image, style);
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
  expect(differences(await rendered(clusters, { fill: 'mean' }, 'rgba8unorm', [256, 150]), doubled.data)).toBe(0);
});
