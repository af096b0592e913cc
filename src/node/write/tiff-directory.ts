// The structure of a little-endian TIFF or BigTIFF.

import { asBytes } from '../../input/raw-image.js';

/** Text, bytes, shorts, longs, doubles, 64-bit longs, or one fraction. */
export type TagValues =
  | string
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | Float64Array
  | BigUint64Array
  | { numerator: number; denominator: number };

/** By number. One that is undefined or empty is left out. */
export type Tags = Record<number, TagValues | undefined>;

/** Bytes in an offset: 4 in a classic TIFF, and 8 in a BigTIFF. */
export type OffsetSize = 4 | 8;

const FIELD_TYPES = { Uint8Array: 7, Uint16Array: 3, Uint32Array: 4, Float64Array: 12, BigUint64Array: 16 };
const ASCII = 2;
const RATIONAL = 5;

function fieldOf(values: TagValues): { type: number; count: number; bytes: Uint8Array } {
  if (typeof values === 'string') {
    const bytes = Buffer.from(`${values}\0`);
    return { type: ASCII, count: bytes.length, bytes };
  }
  if ('numerator' in values)
    return { type: RATIONAL, count: 1, bytes: asBytes(Uint32Array.of(values.numerator, values.denominator)) };
  return { type: FIELD_TYPES[values[Symbol.toStringTag]], count: values.length, bytes: asBytes(values) };
}

function integer(value: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntLE(value, 0, Math.min(size, 6));
  return bytes;
}

/** Twice as long as an offset. */
export function tiffHeader(firstDirectory: number, offsetSize: OffsetSize): Buffer {
  const signature = Buffer.from(offsetSize === 4 ? 'II*\0' : 'II+\0\x08\0\0\0');
  return Buffer.concat([signature, integer(firstDirectory, offsetSize)]);
}

/** A directory with its values, for an even `position`. Unless it `isLast`, the next one must follow at once. */
export function tiffDirectory(tags: Tags, position: number, offsetSize: OffsetSize, isLast: boolean): Buffer {
  // Integer keys come in rising order, as TIFF asks.
  const fields = Object.entries(tags)
    .flatMap(([tag, values]) => (values ? [{ tag: Number(tag), ...fieldOf(values) }] : []))
    .filter(({ count }) => count > 0);
  const table = [integer(fields.length, offsetSize === 4 ? 2 : 8)];
  const longValues: Uint8Array[] = [];
  let end = position + table[0].length + fields.length * (4 + 2 * offsetSize) + offsetSize;
  for (const { tag, type, count, bytes } of fields) {
    const isInline = bytes.length <= offsetSize;
    const padded = Buffer.concat([bytes], isInline ? offsetSize : bytes.length + (bytes.length % 2));
    table.push(integer(tag, 2), integer(type, 2), integer(count, offsetSize));
    table.push(isInline ? padded : integer(end, offsetSize));
    if (isInline) continue;
    longValues.push(padded);
    end += padded.length;
  }
  return Buffer.concat([...table, integer(isLast ? 0 : end, offsetSize), ...longValues]);
}
