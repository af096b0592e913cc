import { gunzipSync } from 'node:zlib';
import { fromArrayBuffer, GeoTIFF } from 'geotiff';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { Overview } from '../../src/cli/overview.js';
import { jsonEncoder } from '../../src/node/write/json.js';
import { niftiEncoder } from '../../src/node/write/nifti.js';
import { pngEncoder } from '../../src/node/write/png.js';
import { tiffEncoder } from '../../src/node/write/tiff.js';
import { differences } from '../support/synthetic.js';

// More than one strip, and more numbers than JSON takes at a time.
const size = { width: 700, height: 900, count: 10_000 };
const labels = new Int32Array(700 * 900).map((_, at) =>
  at % 1013 === 0 ? -1 : 100 * Math.floor(at / 6300) + Math.floor((at % 700) / 7),
);

/** `offset` pretends that so many bytes follow the first write. */
async function encode(open, rowsAtOnce, offset = 0) {
  const parts = [];
  const sink = {
    length: 0,
    write(data) {
      parts.push(
        Buffer.from(typeof data === 'string' ? data : new Uint8Array(data.buffer, data.byteOffset, data.byteLength)),
      );
      sink.length += parts.at(-1).length + (parts.length === 1 ? offset : 0);
    },
    overwrite: (position, bytes) => parts[0].set(bytes, position),
  };
  const encoder = await open(size, sink);
  for (let top = 0; top < size.height; top += rowsAtOnce) {
    const height = Math.min(rowsAtOnce, size.height - top);
    await encoder.add({ top, height, labels: labels.slice(top * size.width, (top + height) * size.width) });
  }
  await encoder.end();
  return Buffer.concat(parts);
}

async function decodeTiff(bytes) {
  const image = await (await fromArrayBuffer(new Uint8Array(bytes).buffer)).getImage();
  return image.readRasters({ interleave: true });
}

async function decodePng(bytes) {
  const raw = await sharp(bytes).toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
  return new Int16Array(new Uint8Array(raw).buffer);
}

test.each([
  ['tif', tiffEncoder, decodeTiff],
  ['png', (header, sink) => pngEncoder(header, sink.write), decodePng],
  ['nii', niftiEncoder, (bytes) => new Int32Array(new Uint8Array(gunzipSync(bytes)).buffer, 352)],
  ['json', jsonEncoder],
])('%s is the same file however its rows come', async (_name, open, decode) => {
  const whole = await encode(open, size.height);
  if (decode) expect(differences(await decode(whole), labels)).toBe(0);
  else expect(JSON.parse(whole).stats.bounds).toHaveLength(4 * size.count);
  for (const rows of [1, 375, 401]) expect((await encode(open, rows)).equals(whole), `${rows} rows`).toBe(true);
});

test('a TIFF that passes 4 GiB is a BigTIFF', async () => {
  const gap = 2 ** 32;
  const bytes = await encode(tiffEncoder, size.height, gap);
  const read = ({ offset, length }) => new Uint8Array(bytes.subarray(offset % gap, (offset % gap) + length)).buffer;
  const tiff = await GeoTIFF.fromSource({ fetch: async (slices) => slices.map(read) });
  expect([tiff.bigTiff, tiff.firstIFDOffset > gap]).toEqual([true, true]);
  expect(differences(await (await tiff.getImage()).readRasters({ interleave: true }), labels)).toBe(0);
});

test("a reduced picture has each region's own colour, untinted by its neighbours or by missing pixels", () => {
  const [width, height] = [4097, 4099];
  const overview = new Overview({ width, height, count: 2, samples: {} });
  // Blocks of 2 x 2, cut by a border and by a missing column.
  const row = new Int32Array(width).map((_, x) => (x === 11 ? -1 : +(x > 2000)));
  const data = new Int16Array(width).map((_, x) => (x === 11 ? -9999 : (x > 2000 ? 500 : 100) + 2 * (x % 2)));
  for (let top = 0; top < height; top++)
    overview.add({ top, height: 1, labels: row, image: { data, width, height: 1, channels: 1 } });
  const { result, image } = overview.drawable;
  const lastRow = (values) => [4, 5, 1000, 1001, 2048].map((x) => values[2049 * 2049 + x]);
  expect([result.width, result.height, lastRow(result.labels), lastRow(image.data)]).toEqual([
    2049,
    2050,
    [0, 0, 0, 1, 1],
    [101, 100, 100, 501, 500],
  ]);
});
