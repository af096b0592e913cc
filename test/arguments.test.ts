import { expect, test } from 'vitest';
import { createSegmenter, slic } from 'webgpu-slic';
import { patches } from './support/synthetic.js';

const image = patches(20, 10);

test.each([
  [{ superpixels: 0 }, RangeError, /superpixels must be an integer of at least 1; got 0/],
  [{ superpixels: 2.5 }, RangeError, /superpixels.*got 2.5/],
  [{ superpixels: '40' }, TypeError, /superpixels.*got "40"/],
  [{ superpixels: 4, regionSize: 4 }, TypeError, /not both/],
  [{ regionSize: Number.NaN }, RangeError, /regionSize.*NaN/],
  [{ method: 'best' }, RangeError, /method must be one of 'fast', .*got "best"/],
  [{ compactness: -1 }, RangeError, /compactness.*above 0.*got -1/],
  [{ compactness: 'auto' }, TypeError, /compactness.*'adaptive'/],
  [{ iterations: 0 }, RangeError, /iterations.*1 to 1000/],
  [{ minRegionSize: -1 }, RangeError, /minRegionSize/],
  [{ connectivity: 0 }, TypeError, /connectivity must be true or false/],
  [{ colorSpace: 'rgb' }, RangeError, /colorSpace/],
  [{ range: [5, 5] }, RangeError, /range.*got \[5, 5\]/],
  [{ range: [[0, 1]] }, RangeError, /range must be 3 long/],
  [{ range: [[0, 1], 5, [0, 1]] }, TypeError, /range.*got 5/],
  [{ nodata: '0' }, TypeError, /nodata must be a number/],
  [{ range: 255 }, TypeError, /range/],
  [{ mask: new Uint8Array(3) }, RangeError, /mask must be 200 long.*20 x 10.*length 3/],
  [{ mask: [1] }, TypeError, /mask/],
  [{ out: new Int32Array(201) }, RangeError, /out must be 200 long/],
  [{ out: new Uint32Array(200) }, TypeError, /out.*Int32Array/],
  [{ warmStart: true }, TypeError, /warmStart must be left out for slic.*createSegmenter/],
  [{ threads: 0 }, RangeError, /threads must be an integer from 1 to 256; got 0/],
  [{ threads: 'all' }, TypeError, /threads.*or 'auto'/],
  [{ sigma: 1000 }, RangeError, /sigma/],
  [{ signal: {} }, TypeError, /signal/],
  [{ backend: 'cuda' }, RangeError, /backend/],
  [{ device: {} }, TypeError, /device must be a GPUDevice/],
  [{ n_segments: 5 }, TypeError, /n_segments is not an option; the options are superpixels/],
])('options %o', async (options, Kind, message) => {
  const failure = await slic(image, { backend: 'cpu', ...options }).catch((error) => error);
  expect(failure).toBeInstanceOf(Kind);
  expect(failure.message).toMatch(message);
});

test.each([
  [
    { ...image, channels: undefined, data: new Uint8Array(601) },
    RangeError,
    /20 x 10 x 1 to 256 channels; got length 601/,
  ],
  [{ ...image, channels: 4 }, RangeError, /20 x 10 x 4 channels; got length 600/],
  [{ ...image, data: [1, 2] }, TypeError, /image.data must be a typed array/],
  [{ ...image, width: 0 }, RangeError, /width/],
  [{ data: new Uint8Array(1), width: 20000, height: 20000 }, RangeError, /at most 268435456 pixels; got 20000 x 20000/],
  [{ ...image, width: 8192, height: 8192, channels: 29 }, RangeError, /under 2147483648 samples.*8192 x 8192 x 29/],
  [{ ...image, width: 8192, height: 8191, channels: 32 }, RangeError, /must have a length of/],
  [{ ...image, layout: 'nchw' }, RangeError, /image.layout must be one of 'interleaved', 'planar'; got "nchw"/],
  [{ ...image, channels: undefined, depth: 7 }, RangeError, /image.data must have a length/],
  [{ ...image, alpha: 1 }, TypeError, /image.alpha must be true or false/],
  ['photo.jpg', TypeError, /image must be .*got "photo.jpg"/],
  [null, TypeError, /image must be/],
])('image %#', async (source, Kind, message) => {
  const failure = await slic(source, { backend: 'cpu' }).catch((error) => error);
  expect(failure).toBeInstanceOf(Kind);
  expect(failure.message).toMatch(message);
});

test('more cells than the limit are refused at once', async () => {
  const large = { data: new Uint8Array(25e6), width: 5000, height: 5000 };
  await expect(slic(large, { backend: 'cpu', regionSize: 1 })).rejects.toThrow(
    /at most 16777216 grid cells; got 25000000/,
  );
});

test('Lab of more than four channels', async () => {
  await expect(slic(patches(8, 8, { channels: 5 }), { backend: 'cpu', colorSpace: 'lab' })).rejects.toThrow(
    /colorSpace must be 'raw'/,
  );
});

test('a Blob that is no image, and GPU results from the CPU', async () => {
  await expect(slic(new Blob(['text']), { backend: 'cpu' })).rejects.toMatchObject({
    name: 'SlicError',
    code: 'unreadable-image',
  });
  await expect((await createSegmenter({ backend: 'cpu' })).segmentToBuffer(image)).rejects.toMatchObject({
    code: 'no-webgpu',
  });
});
