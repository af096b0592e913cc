// A block's decompressed bytes, as samples. geotiff's own steps misread big-endian and 64-bit predictors.

import type { Samples } from '../../base/types.js';
import { swapBytes, viewSamples } from '../stored-samples.js';
import { type Layout, unsupported } from './layout.js';

const PREDICTOR = { none: 1, horizontal: 2, floatingPoint: 3 };

type Words = Uint8Array | Uint16Array | Uint32Array | BigUint64Array;

const WORDS = { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array, 64: BigUint64Array };

/** Adds to each word the one a pixel before it in its row. The sums wrap, as the differences did. */
function addUpRows(words: Words, rowLength: number, bands: number): void {
  const sums = words as Uint8Array;
  for (let row = 0; row < sums.length; row += rowLength)
    for (let at = row + bands, end = row + rowLength; at < end; at++) sums[at] += sums[at - bands];
}

/** A row holds all its samples' top bytes, then their next ones. Gives little-endian samples. */
function joinBytePlanes(bytes: Uint8Array, rowBytes: number, size: number): Uint8Array {
  const joined = new Uint8Array(bytes.length);
  for (let row = 0, from = 0; row < bytes.length; row += rowBytes) {
    for (let byte = size - 1; byte >= 0; byte--)
      for (let to = row + byte, end = row + rowBytes; to < end; to += size) joined[to] = bytes[from++];
  }
  return joined;
}

/** Samples are packed from the top bit down, and each row starts on a byte. */
function unpackBits(bytes: Uint8Array, { Samples, bits, rowBytes, blockWidth, blockBands }: Layout): Samples {
  const rowLength = blockWidth * blockBands;
  const samples = new Samples((bytes.length / rowBytes) * rowLength);
  for (let row = 0, to = 0; row < bytes.length; row += rowBytes) {
    for (let bit = 0, end = to + rowLength; to < end; to++) {
      let value = 0;
      for (let wanted = bits; wanted > 0; ) {
        const left = 8 - (bit & 7);
        const taken = Math.min(left, wanted);
        value = (value << taken) | ((bytes[row + (bit >>> 3)] >> (left - taken)) & ((1 << taken) - 1));
        bit += taken;
        wanted -= taken;
      }
      samples[to] = value;
    }
  }
  return samples;
}

/** Every 16-bit float, by its bits. */
function halfFloats({ directory }: Layout, nodata: number | undefined): Float32Array {
  const codes = Uint16Array.from({ length: 2 ** 16 }, (_, code) => code);
  const view = new DataView(codes.buffer);
  const read = directory.getReaderForSample(0);
  const table = Float32Array.from(codes, (code) => read.call(view, 2 * code, true));
  if (nodata === undefined || table.includes(nodata)) return table;
  // A nodata value between two halves was stored as either: NumPy rounds, and GDAL truncates.
  const above = table.findIndex((value) => value / nodata > 1);
  return above > 0 && Number.isFinite(table[above]) ? table.fill(nodata, above - 1, above + 1) : table;
}

/** The function takes whole rows, and may overwrite them. */
export function createUnpacker(
  layout: Layout,
  predictor: number,
  nodata: number | undefined,
): (bytes: Uint8Array) => Samples {
  const { bits, kind, rowBytes, blockBands, directory } = layout;
  const Words = WORDS[bits as keyof typeof WORDS];
  if (predictor !== PREDICTOR.none && !(Words && Object.values(PREDICTOR).includes(predictor)))
    throw unsupported(`predictor ${predictor} on ${bits}-bit samples`, 'Save it without one');
  if (!Words) return (bytes) => unpackBits(bytes, layout);
  const size = bits / 8;
  const halves = kind === 'float' && bits === 16 && halfFloats(layout, nodata);

  return (stored) => {
    let bytes = stored.byteOffset % size ? new Uint8Array(stored) : stored;
    if (predictor === PREDICTOR.floatingPoint) {
      addUpRows(bytes, rowBytes, blockBands);
      bytes = joinBytePlanes(bytes, rowBytes, size);
    } else if (!directory.littleEndian) swapBytes(bytes, bits);
    const span = [bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / size] as const;
    if (predictor === PREDICTOR.horizontal) addUpRows(new Words(...span), rowBytes / size, blockBands);
    if (halves) return new Float32Array(new Uint16Array(...span)).map((code) => halves[code]);
    return viewSamples(bytes, layout);
  };
}
