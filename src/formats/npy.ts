import { isVolume, type Size } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { checkMapOrVolume } from '../regions/check.js';

/** Enough for any shape, and keeps the data aligned to 64 as the format asks. */
const HEADER_BYTES = 128;

/** What comes before the labels, as little-endian int32, in a NumPy file (format 1.0). */
export function npyHeader(size: Size): Uint8Array<ArrayBuffer> {
  const shape = [...(isVolume(size) ? [size.depth] : []), size.height, size.width].join(', ');
  const text = `${`{'descr': '<i4', 'fortran_order': False, 'shape': (${shape}), }`.padEnd(HEADER_BYTES - 11)}\n`;
  return Uint8Array.from(`\x93NUMPY\x01\x00${String.fromCharCode(text.length)}\x00${text}`, (letter) =>
    letter.charCodeAt(0),
  );
}

/** The labels as a NumPy file: int32 of shape (height, width) or (depth, height, width), with -1 where masked. */
export function toNpy(result: LabelMap): Uint8Array<ArrayBuffer> {
  checkMapOrVolume(result);
  const file = new Uint8Array(HEADER_BYTES + result.labels.byteLength);
  file.set(npyHeader(result));
  new Int32Array(file.buffer, HEADER_BYTES).set(result.labels);
  return file;
}
