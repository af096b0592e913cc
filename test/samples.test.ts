// Samples that are not plain bytes: their range, their alpha, and their missing pixels.
import { describe, expect, test } from 'vitest';
import { drawRegions, evaluate, toSVG } from 'webgpu-slic';
import { backends, photo, readBuffer } from './support/harness.js';
import { crop, differences, paint, patches, random } from './support/synthetic.js';

const { both, cpu, gpu, device } = await backends();
const coffee = crop(await photo(), 100, 50, 400, 300);
const accuracy = (result, { truth }) => evaluate(result, [truth]).achievableSegmentationAccuracy;
const expectSame = (one, other) => expect(differences(one.labels, other.labels)).toBe(0);
const plain = { boundaries: false };

describe.each([
  ['10 bits', Uint16Array, 4, [65535]],
  ['floats', Float32Array, 1 / 255, [-3.4e38, 1e9]],
])('outliers in %s', (_, Type, gain, outliers) => {
  const next = random(3);
  const places = {
    one: [70_123],
    scattered: Array.from({ length: 120 }, () => Math.floor(next() * 120_000)),
    regular: Array.from({ length: 120 }, (_, index) => 1000 * index),
    block: Array.from({ length: 120 }, (_, index) => 20_050 + (index % 12) + 400 * Math.floor(index / 12)),
  };

  test.each([
    ['fast', 3, 'lab'],
    ['slic', 3, 'lab'],
    ['fast', 1, 'lab'],
    ['precise', 3, 'raw'],
  ])('leave the rest to %s, in %i channels of %s', async (method, channels, colorSpace) => {
    const clean = paint(400, 300, channels, (x, y, channel) => gain * coffee.data[3 * (400 * y + x) + channel], Type);
    const explained = async (image) => {
      const result = await cpu.segment(image, { method, colorSpace });
      return evaluate(result, [result], clean).explainedVariation;
    };
    const expected = await explained(clean);
    for (const [name, pixels] of Object.entries(places)) {
      for (const outlier of outliers) {
        const spoilt = { ...clean, data: clean.data.slice() };
        for (const pixel of pixels) spoilt.data.fill(outlier, pixel * channels, (pixel + 1) * channels);
        expect(await explained(spoilt), `${name} of ${outlier}`).toBeGreaterThan(0.97 * expected);
      }
    }
  });

  test('do not wash out a drawing', async () => {
    const clean = { ...coffee, data: Type.from(coffee.data, (value) => gain * value) };
    const spoilt = { ...clean, data: clean.data.slice().fill(outliers[0], 300, 303) };
    const result = await both(spoilt);
    expect(differences(drawRegions(result, spoilt, plain).data, drawRegions(result, clean, plain).data)).toBe(3);
  });
});

test.each([0, 20, 300])('sparse bright objects get their regions, over noise of %i', async (noise) => {
  const next = random(1);
  const spots = Array.from({ length: 4 }, (_, spot) => [70 + 130 * spot, 60 + 90 * spot]);
  const truth = paint(600, 400, 1, (x, y) => +spots.some(([left, top]) => Math.hypot(x - left, y - top) < 5)).data;
  const sampleAt = (x, y) => 500 + noise * (next() + next() + next()) + 9000 * truth[600 * y + x];
  const image = paint(600, 400, 1, sampleAt, Uint16Array);
  image.data[777] = 65535;
  const { undersegmentationError } = evaluate(await both(image, { superpixels: 1500 }), [truth]);
  expect(undersegmentationError * truth.length).toBeLessThan(0.1 * truth.filter(Boolean).length);
});

describe('no band is lost', () => {
  const [one, other] = [2, 7].map((seed) => patches(120, 90, { channels: 1, count: 4, seed }));
  const stack = (bands, Type) =>
    paint(120, 90, bands.length, (x, y, band) => bands[band](one.data[120 * y + x], other.data[120 * y + x]), Type);
  const first = (value) => value;
  const second = (_, value) => value;

  test.each([
    ['two negative bands', stack([(value) => -1 - value, (_, value) => -1 - value], Float32Array)],
    ['two bands of bytes', stack([first, second], Uint8Array)],
    ['RGB and near-infrared', stack([first, first, first, second], Uint16Array)],
    ['the same in bytes', { ...stack([first, first, first, second], Uint8Array), alpha: false }],
    [
      'reflectance and kelvin',
      stack([...Array(5).fill((value) => value / 255), (_, value) => 250 + value / 4], Float32Array),
    ],
    ['three bands of data', { ...stack([first, first, (_, value) => value * 1e4], Float32Array), colorSpace: 'raw' }],
  ])('%s', async (_, image) => {
    for (const method of ['fast', 'slic', 'vlfeat']) {
      const result = await cpu.segment(image, { method, superpixels: 60 });
      expect(Math.min(accuracy(result, one), accuracy(result, other)), method).toBeGreaterThan(0.97);
    }
  });

  test('a second band that is mostly 0', async () => {
    const image = stack([first, () => 0], Uint16Array);
    image.data.fill(900, 0, 240);
    expect(accuracy(await both(image, { superpixels: 60 }), one)).toBeGreaterThan(0.98);
  });

  test("'lab' does not drop one either", async () => {
    await expect(cpu.segment(stack([first, second], Uint16Array), { colorSpace: 'lab' })).rejects.toThrow(
      /'raw' for 2 channels of data, unless the image has alpha: true/,
    );
  });

  test('alpha hides data bands too', async () => {
    const image = (hidden) => ({
      ...stack([first, first, first, first, hidden, (value) => +(value > 99)], Float32Array),
      alpha: true,
    });
    expectSame(await both(image((value) => value)), await both(image((value, odd) => (value > 99 ? value : 99 * odd))));
  });

  test('a range per channel, which encode() gives back', async () => {
    const image = stack([(value) => value / 256, (_, value) => 300 + value], Float32Array);
    const options = {
      range: [
        [0, 255 / 256],
        [300, 555],
      ],
      method: 'slic',
      superpixels: 1,
    };
    const bytes = stack([first, second], Uint8Array);
    expectSame(await both(image, { range: options.range }), await both(bytes));
    const result = await cpu.segment(bytes);
    expect(drawRegions(result, image, { range: options.range })).toEqual(drawRegions(result, bytes));
    expect(toSVG(result, { image, range: options.range })).toBe(toSVG(result, { image: bytes }));

    const encoder = device.createCommandEncoder();
    const { centers } = gpu.encode(encoder, image, options);
    device.queue.submit([encoder.finish()]);
    const mean = ({ data }) => data.reduce((sum, value) => sum + value, 0) / data.length;
    expect([...(await readBuffer(device, centers, Float32Array)).subarray(3)]).toEqual([
      expect.closeTo(mean(one) / 256, 3),
      expect.closeTo(300 + mean(other), 1),
    ]);
  });
});

describe('nodata', () => {
  const mask = paint(120, 90, 1, (x, y) => +(x + y > 70)).data;
  const clean = patches(120, 90, { channels: 1, Type: Float32Array, top: 800 });
  const holed = { ...clean, data: clean.data.map((value, pixel) => (mask[pixel] ? value : -9999.9)) };

  test('masks as a mask does, from the option or the image, and drawings follow', async () => {
    const expected = await both(clean, { mask });
    expectSame(await both(holed, { nodata: -9999.9 }, mask), expected);
    expectSame(await both({ ...holed, nodata: -9999.9 }, {}, mask), expected);
    expectSame(await both({ ...holed, nodata: 5 }, { nodata: -9999.9 }, mask), expected);
    expectSame(await both({ ...holed, mask }, { mask: new Uint8Array(mask.length).fill(1) }, mask), expected);
    for await (const result of cpu.segmentMany(new Set([{ ...holed, nodata: -9999.9 }]))) expectSame(result, expected);
    const inside = (image) => drawRegions(expected, image, plain).data.filter((_, at) => mask[at >> 2]);
    expect(inside(holed)).toEqual(inside(clean));
  });

  test('takes any band of data, but all of a colour', async () => {
    const labelsOf = async (Type, colorSpace) => {
      const image = { data: Type.of(0, 0, 0, 255, 0, 0, 9, 9, 9), width: 3, height: 1, colorSpace };
      return [...(await cpu.segment(image, { nodata: 0 })).labels];
    };
    expect(await labelsOf(Uint8Array)).toEqual([-1, 0, 1]);
    expect(await labelsOf(Uint16Array)).toEqual([-1, 0, 1]);
    expect(await labelsOf(Uint16Array, 'raw')).toEqual([-1, -1, 0]);
  });
});
