import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { openImage, readHeader, readImage, toLabelPng } from 'webgpu-slic/node';
import { photo, photoPath, root, scratchFolder } from './support/harness.js';
import { crop, drawn, paint } from './support/synthetic.js';

const upright = crop(await photo(), 200, 100, 96, 64);
const from = ({ data, ...raw }) => sharp(data, { raw });

/** Mean difference in 8-bit levels from the upright picture. */
function errorOf({ data, width, height, channels }) {
  expect([width, height]).toEqual([96, 64]);
  const gain = data instanceof Uint16Array ? 1 / 257 : 1;
  return (
    upright.data.reduce(
      (sum, value, at) => sum + Math.abs(value - gain * data[Math.floor(at / 3) * channels + (at % 3)]),
      0,
    ) / upright.data.length
  );
}

/** An uncompressed grey TIFF with one strip. */
function tiff(samples, width, bands, sampleFormat) {
  const tags = [
    [256, width],
    [257, samples.length / width / bands],
    [258, 8 * samples.BYTES_PER_ELEMENT],
    [262, 1],
    [273, 8],
    [277, bands],
    [279, samples.byteLength],
    [339, sampleFormat],
  ];
  const directory = Uint16Array.of(tags.length, ...tags.flatMap(([tag, value]) => [tag, 3, 1, 0, value, 0]), 0, 0);
  return Buffer.concat(
    [Uint16Array.of(0x4949, 42, 8 + samples.byteLength, 0), samples, directory].map(({ buffer }) =>
      Buffer.from(buffer),
    ),
  );
}

test.each([
  ['progressive JPEG', (image) => image.jpeg({ progressive: true, quality: 95 }), 3],
  ['CMYK JPEG', (image) => image.toColourspace('cmyk').withIccProfile('cmyk').jpeg({ quality: 95 }), 12],
  ['Display P3 PNG', (image) => image.withIccProfile('p3').png(), 1],
  ['16-bit PNG', (image) => image.toColourspace('rgb16').png(), 0.6],
  ['16-bit Display P3 PNG', (image) => image.toColourspace('rgb16').withIccProfile('p3').png(), 1],
  ['interlaced PNG with alpha', (image) => image.ensureAlpha().png({ progressive: true }), 0],
  ['palette PNG', (image) => image.png({ palette: true }), 3],
  ['WebP', (image) => image.webp({ lossless: true }), 0],
  ['AVIF', (image) => image.avif({ lossless: true, effort: 0 }), 1],
  ['TIFF', (image) => image.tiff({ compression: 'lzw', tile: true }), 0],
  ['Display P3 TIFF', (image) => image.withIccProfile('p3').tiff({ compression: 'deflate' }), 1],
  ['16-bit P3 TIFF', (image) => image.toColourspace('rgb16').withIccProfile('p3').tiff({ compression: 'lzw' }), 1],
  ['CMYK TIFF', (image) => image.toColourspace('cmyk').withIccProfile('cmyk').tiff({ compression: 'packbits' }), 12],
  ['JPEG TIFF', (image) => image.tiff({ quality: 85, tile: true, tileWidth: 32, tileHeight: 32 }), 5],
  ['WebP TIFF', (image) => image.tiff({ compression: 'webp', quality: 95 }), 5],
  ['TIFF pyramid', (image) => image.tiff({ compression: 'none', pyramid: true, tileWidth: 16, tileHeight: 16 }), 0],
  ['GIF', (image) => image.gif(), 3],
])('%s looks as a viewer shows it', async (_, save, most) => {
  expect(errorOf(await readImage(await save(from(upright)).toBuffer()))).toBeLessThanOrEqual(most);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])('EXIF orientation %i', async (orientation) => {
  // Where each stored pixel belongs in the upright picture.
  const place = (x, y) =>
    [
      [x, y],
      [95 - x, y],
      [95 - x, 63 - y],
      [x, 63 - y],
      [y, x],
      [95 - y, x],
      [95 - y, 63 - x],
      [y, 63 - x],
    ][orientation - 1];
  const stored = paint(
    ...(orientation > 4 ? [64, 96] : [96, 64]),
    3,
    (x, y, channel) => upright.data[3 * (place(x, y)[1] * 96 + place(x, y)[0]) + channel],
  );
  const turned = () => from(stored).withMetadata({ orientation });
  expect(errorOf(await readImage(await turned().jpeg({ quality: 95 }).toBuffer()))).toBeLessThan(3);
  expect(errorOf(await readImage(await turned().tiff({ compression: 'lzw' }).toBuffer()))).toBe(0);
});

test('16-bit samples under an sRGB profile keep their values', async () => {
  const data = Uint16Array.of(0, 65535, 0, 0, 40000, 65535, 1, 2, 3);
  for (const format of ['png', 'tiff']) {
    const deep = sharp(data, { raw: { width: 3, height: 1, channels: 3 } }).toColourspace('rgb16');
    const file = await deep
      .withIccProfile('srgb')
      .toFormat(format, format === 'tiff' ? { compression: 'lzw' } : {})
      .toBuffer();
    const stored = await sharp(file, { ignoreIcc: true }).toColourspace('rgb16').raw({ depth: 'ushort' }).toBuffer();
    expect(Buffer.from((await readImage(file)).data.slice().buffer)).toEqual(stored);
  }
});

test('bands are counted from 1, in any order, and are colour only as the file has it', async () => {
  const rgba = await from({ data: Uint8Array.of(1, 2, 3, 4), width: 1, height: 1, channels: 4 })
    .png()
    .toBuffer();
  const pick = async (bands, file = rgba) => {
    const { data, alpha, colorSpace } = await readImage(file, { bands });
    return [[...data], alpha, colorSpace];
  };
  expect(await pick(undefined)).toEqual([[1, 2, 3, 4], true, undefined]);
  expect(await pick([1, 2, 3])).toEqual([[1, 2, 3], false, undefined]);
  expect(await pick([3, 2, 1, 4])).toEqual([[3, 2, 1, 4], true, 'raw']);
  expect(await pick([4, 2])).toEqual([[4, 2], false, 'raw']);
  expect(await pick([4])).toEqual([[4], false, 'raw']);
  expect(await pick([300, 1], tiff(Uint16Array.from(Array(300).keys()), 1, 300, 1))).toEqual([[299, 0], false, 'raw']);
  await expect(pick([5])).rejects.toThrow(/bands.* from 1 to 4; got 5/);
  for (const bands of [[0], [], [1.5], '1']) await expect(pick(bands)).rejects.toThrow(/bands must be/);
  await expect(readImage(rgba, { band: [1] })).rejects.toThrow('band is not an option');
  await expect(readImage(7)).rejects.toThrow('file must be a path or a Uint8Array');
});

test('a JPEG with harmless header faults opens, beside a damaged one too, and hides no damage', async () => {
  const jpeg = await from(upright).jpeg().toBuffer();
  const scan = jpeg.indexOf(Buffer.of(0xff, 0xda));
  const jfif = Buffer.from('\xff\xe0\0\x10JFIF\0\x02\x01\0\0\x01\0\x01\0\0', 'latin1');
  const quirky = Buffer.concat([
    jpeg.subarray(0, 2),
    jfif,
    jpeg.subarray(2, scan),
    Buffer.of(0, 1, 2),
    jpeg.subarray(scan),
  ]);
  // The scan's last coefficient.
  quirky[scan + jfif.length + 3 + 12] = 0;
  const cut = Buffer.concat([quirky.subarray(0, -300), Buffer.of(0xff, 0xd9)]);
  const outcomes = await Promise.allSettled([cut, quirky, cut, quirky].map((file) => readImage(file)));
  const clean = await readImage(jpeg);
  expect(outcomes.map(({ value, reason }) => value ?? reason.code)).toEqual([
    'unreadable-image',
    clean,
    'unreadable-image',
    clean,
  ]);
});

test('deep samples keep their values, and grey keeps its alpha', async () => {
  for (const [samples, format] of [
    [Uint16Array.of(0, 1, 4095, 65535), 1],
    [Int16Array.of(-32768, -1000, 5, 32767), 2],
    [Int8Array.of(-128, -1, 5, 127), 2],
    [Int32Array.of(-2e9, -1, 5, 2e9 + 1), 2],
    [Uint32Array.of(0, 1, 7e4, 4e9), 1],
    [Float32Array.of(-0.5, 1e-4, 7e4, Number.NaN), 3],
    [Float64Array.of(-0.1, 1e-300, 1e300, Number.NaN), 3],
  ]) {
    expect((await readImage(tiff(samples, 2, 1, format))).data).toEqual(samples);
  }
  const greyAlpha = await from({ data: Uint8Array.of(10, 0, 200, 255), width: 2, height: 1, channels: 2 })
    .toColourspace('b-w')
    .png()
    .toBuffer();
  expect([...(await readImage(greyAlpha)).data]).toEqual([10, 10, 10, 0, 200, 200, 200, 255]);
  const oneBit = await from(paint(8, 1, 1, (x) => 255 * (x & 1)))
    .png({ palette: true, colours: 2 })
    .toBuffer();
  expect([...(await readImage(oneBit)).data.subarray(0, 6)]).toEqual([0, 0, 0, 255, 255, 255]);
});

test('a TIFF opens in a worker thread that has no workerData', async () => {
  const code = `
    import { parentPort } from 'node:worker_threads';
    import { readImage } from '${new URL('../dist/node.js', import.meta.url)}';
    parentPort.postMessage((await readImage(Uint8Array.of(${[...tiff(Uint8Array.of(7, 9), 2, 1, 1)]}))).data);`;
  const [data] = await once(new Worker(new URL(`data:text/javascript,${encodeURIComponent(code)}`)), 'message');
  expect([...data]).toEqual([7, 9]);
});

test('what cannot be read whole is named', async () => {
  const refusal = (file) =>
    readImage(file).then(
      () => 'read',
      (error) => `${error.code}: ${error.message}`,
    );
  const jpeg = readFileSync(photoPath());
  const cut = (file) => file.subarray(0, Math.floor(file.length * 0.7));
  const others = await Promise.all(
    ['png', 'webp', 'avif', 'gif', 'tiff'].map((format) => from(upright).toFormat(format).toBuffer()),
  );
  for (const file of [cut(jpeg), Buffer.concat([cut(jpeg), Buffer.of(0xff, 0xd9)]), ...others.map(cut)])
    expect(await refusal(file)).toMatch(/unreadable-image: .*truncated/);
  const frames = await sharp(await Promise.all([0, 180].map((angle) => from(upright).rotate(angle).png().toBuffer())), {
    join: { animated: true },
  })
    .gif()
    .toBuffer();
  expect(await refusal(frames)).toMatch(/2 pages or frames/);
  expect(await refusal(tiff(new Uint8Array(600), 2, 300, 1))).toMatch('300 bands');
  expect(await refusal(tiff(new Float64Array(4), 2, 1, 6))).toMatch('complex samples');
  expect(await refusal(root)).toMatch(/folder/);
  expect(await refusal(new Uint8Array(0))).toMatch(/not a readable image/);
  expect(await refusal(Buffer.from('hello'))).toMatch(/not a readable image/);
  expect(await refusal('no such file.png')).toMatch(/no such file/);
});

test('a window of a picture is a copy, inside the image, while the file is open', async () => {
  const source = await openImage(await from(upright).png().toBuffer());
  const window = { left: 90, top: 3, width: 6, height: 5 };
  (await source.read(window)).data.fill(0);
  expect([...(await source.read(window)).data]).toEqual([...crop(upright, 90, 3, 6, 5).data]);
  await expect(source.read({ ...window, width: 7 })).rejects.toThrow('window.width must be an integer from 1 to 6');
  await expect(source.read({ ...window, top: -1 })).rejects.toThrow('window.top');
  await expect(source.read()).rejects.toThrow('window must be');
  await source.close();
  await expect(source.read(window)).rejects.toThrow('has been closed');
});

test('a TIFF too large to read whole has a header, and windows', async () => {
  // One uncompressed strip of 1.6 gigapixels, in a file that is all hole but for its last row.
  const side = 40000;
  const path = join(scratchFolder(), 'huge.tif');
  const file = await open(path, 'w');
  const tags = [
    [256, side],
    [257, side],
    [258, 8],
    [262, 1],
    [273, 100],
  ];
  const entries = tags.flatMap(([tag, value]) => [tag, 3, 1, 0, value, 0]);
  await file.write(Uint16Array.of(0x4949, 42, 8, 0, tags.length, ...entries, 0, 0));
  await file.write(Uint8Array.of(7, 9), 0, 2, 100 + side * side - 2);
  await file.close();
  expect(await readHeader(path)).toMatchObject({ width: side, height: side, depth: 1, readsByWindows: true });
  await expect(readImage(path)).rejects.toThrow('at most 268435456 pixels');
  const source = await openImage(path);
  const corner = await source.read({ left: side - 3, top: side - 2, width: 3, height: 2 });
  expect([...corner.data]).toEqual([0, 0, 0, 0, 7, 9]);
  await expect(source.read({ left: 0, top: 0, width: side, height: side })).rejects.toThrow('at most 268435456');
  await source.close();
});

test('a label PNG is 16-bit grey, and never wraps around', async () => {
  expect(
    (await readImage(await toLabelPng({ ...drawn('01.'), labels: Int32Array.of(0, 65534, -1), count: 65535 }))).data,
  ).toEqual(Uint16Array.of(0, 65534, 65535));
  await expect(toLabelPng({ ...drawn('01'), count: 65536 })).rejects.toThrow(
    /at most 65535 regions; got 65536. Write npy/,
  );
});
