import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as api from 'webgpu-slic';
import { photo, photoPath, testDevice } from './support/harness.js';
import { drawn, paint, patches } from './support/synthetic.js';

const options = { superpixels: 12, backend: 'cpu' };

function planar({ data, width, height, channels }) {
  const pixels = width * height;
  const planes = data.map((_, at) => data[(at % pixels) * channels + Math.floor(at / pixels)]);
  return { data: planes, width, height, channels, layout: 'planar' };
}

describe('toRawImage', () => {
  test('decodes a Blob, and the tools say so', async () => {
    const blob = new Blob([readFileSync(photoPath())]);
    const [result, image] = [await api.slic(blob, options), api.toRawImage(blob)];
    expect(Buffer.from((await image).data).equals((await photo()).data)).toBe(true);
    const tools = [
      api.regionStats,
      api.drawRegions,
      api.buildHierarchy,
      (map, source) => api.selectObject(map, source, {}),
      (map, source) => api.hideRegions(map, source, new Uint8Array(12)),
      (map, source) => api.toSVG(map, { image: source }),
      (map, source) => api.evaluate(map, [map], source),
    ];
    for (const tool of tools)
      for (const source of [blob, image])
        expect(() => tool(result, source)).toThrow(/image must be .*await toRawImage/);
    await expect(api.splitRegions(result, blob, [0])).rejects.toThrow(/await toRawImage/);
  });

  test('reads a texture through a segmenter', async () => {
    const { device } = await testDevice();
    const segmenter = await api.createSegmenter({ device });
    const { data } = patches(9, 7, { channels: 4 });
    const texture = device.createTexture({ size: [9, 7], format: 'rgba8unorm', usage: 6 });
    device.queue.writeTexture({ texture }, data, { bytesPerRow: 36 }, [9, 7]);
    expect(await api.toRawImage(texture, { segmenter })).toEqual({ data, width: 9, height: 7, channels: 4 });
    await expect(api.toRawImage(texture)).rejects.toThrow(/segmenter must be a Segmenter on the texture's device/);
    expect(() => api.regionStats(drawn('0'), texture)).toThrow(/await toRawImage/);
    segmenter.destroy();
    device.destroy();
  });
});

describe.each([
  ['bytes', patches(50, 40)],
  ['floats', patches(50, 40, { Type: Float32Array, top: 1 })],
  ['bands', patches(50, 40, { Type: Int16Array, channels: 5, top: 9000 })],
])('planar %s', async (_, image) => {
  const result = await api.slic(image, options);
  const planes = planar(image);

  test('are the same picture everywhere', async () => {
    expect((await api.slic(planes, options)).labels).toEqual(result.labels);
    const segmenter = await api.createSegmenter({ backend: 'cpu' });
    for await (const { labels } of segmenter.segmentMany(new Set([planes]), { superpixels: 12 }))
      expect(labels).toEqual(result.labels);
    expect((await api.toRawImage(planes)).data).toEqual(image.data);
    for (const tool of [api.regionStats, api.drawRegions, api.buildHierarchy])
      expect(tool(result, planes)).toEqual(tool(result, image));
  });

  test('give an NCHW batch', () => {
    const keep = new Uint8Array(24).map((_, at) => at % 5 > 1);
    const other = { ...image, data: image.data.toReversed() };
    for (const fill of ['mean', Array(image.channels).fill(1), other, planar(other)]) {
      const batch = api.hideRegions(result, image, keep, { fill });
      const copies = [0, 1].map((copy) => batch.slice(copy * image.data.length, (copy + 1) * image.data.length));
      expect([...api.hideRegions(result, planes, keep, { fill })]).toEqual(
        copies.flatMap((data) => [...planar({ ...image, data }).data]),
      );
    }
  });
});

test('a fourth plane of bytes is data, unless it is opaque or said to be alpha', async () => {
  const bands = patches(50, 40, { channels: 4 });
  const opaque = { ...bands, data: bands.data.map((value, at) => (at % 4 === 3 ? 255 : value)) };
  const labelsOf = async (image) => (await api.slic(image, options)).labels;
  expect(await labelsOf(planar(bands))).toEqual(await labelsOf({ ...bands, alpha: false }));
  expect(await labelsOf({ ...planar(bands), alpha: true })).toEqual(await labelsOf(bands));
  expect(await labelsOf(planar(opaque))).toEqual(await labelsOf(opaque));
});

test('hidden regions may be filled from an image', () => {
  const map = drawn('01.1');
  const hide = (fill) => [
    ...api.hideRegions(
      map,
      paint(4, 1, 1, (x) => x),
      [1, 0, 0, 0],
      { fill },
    ),
  ];
  expect(hide(paint(4, 1, 1, (x) => 10 + x))).toEqual([0, 11, 2, 13, 10, 11, 2, 13]);
  expect(() => hide(paint(2, 2, 1, () => 0))).toThrow(/fill must be 4 x 1/);
  expect(() => hide(paint(4, 1, 3, () => 0))).toThrow(/fill.channels must be 1/);
  expect(() => hide(paint(4, 1, 1, () => 0, Float32Array))).toThrow(/fill.data must be of type Uint8Array/);
  expect(() => hide(new Blob([]))).toThrow(/fill must be .*await toRawImage/);
});
