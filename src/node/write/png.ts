// sharp takes a picture only whole.

import { constants, crc32, createDeflate } from 'node:zlib';
import { Compressor } from './compressor.js';
import { type Encoder, inStrips, type LabelsHeader, stripRows } from './encoder.js';

/** The low 16 bits of -1. */
const MASKED = 65535;
const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const FILTER_UP = 2;
const CHUNK_BYTES = 2 ** 16;

function chunkOf(type: string, data: Uint8Array): Uint8Array {
  const chunk = Buffer.alloc(data.length + 12);
  chunk.writeUInt32BE(data.length);
  chunk.write(type, 4);
  chunk.set(data, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** Each big-endian byte less the one above it, which leaves zeros inside a region. `above` ends as the last row. */
function filterRows(strip: Int32Array, above: Int32Array): Uint8Array {
  const width = above.length;
  const bytes = new Uint8Array(2 * strip.length + strip.length / width);
  for (let start = 0, to = 0; start < strip.length; start += width) {
    bytes[to++] = FILTER_UP;
    for (let x = 0; x < width; x++, to += 2) {
      const label = strip[start + x];
      if (label === above[x]) continue;
      bytes[to] = (label >> 8) - (above[x] >> 8);
      bytes[to + 1] = label - above[x];
      above[x] = label;
    }
  }
  return bytes;
}

export function checkFitsPng(count: number): void {
  if (count > MASKED)
    throw new RangeError(`A 16-bit PNG holds at most ${MASKED} regions; got ${count}. Write npy instead.`);
}

/** 16-bit grey, with 65535 where masked. */
export function pngEncoder(header: LabelsHeader, write: (bytes: Uint8Array) => void): Encoder {
  const { width, height, count } = header;
  checkFitsPng(count);
  const description = Buffer.alloc(13);
  description.writeUInt32BE(width);
  description.writeUInt32BE(height, 4);
  description.writeUInt8(16, 8);
  write(SIGNATURE);
  write(chunkOf('IHDR', description));

  const compressor = new Compressor(createDeflate({ strategy: constants.Z_RLE }));
  const above = new Int32Array(width);
  let unwritten = Buffer.alloc(0);
  /** Chunks are of one size, whenever zlib delivers. */
  function writeData(compressed: Buffer, least: number): void {
    unwritten = Buffer.concat([unwritten, compressed]);
    for (; unwritten.length >= least; unwritten = unwritten.subarray(CHUNK_BYTES))
      write(chunkOf('IDAT', unwritten.subarray(0, CHUNK_BYTES)));
  }
  return {
    add: inStrips(header, stripRows(width), async (strip) =>
      writeData(await compressor.add(filterRows(strip, above)), CHUNK_BYTES),
    ),
    async end() {
      writeData(await compressor.end(), 1);
      write(chunkOf('IEND', new Uint8Array()));
    },
  };
}
