import type { LabelMap } from '../base/types.js';
import { checkLabelMap } from '../regions/check.js';

/** The labels as a NumPy file (format 1.0): int32 of shape (height, width), with -1 where masked. */
export function toNpy(result: LabelMap): Uint8Array<ArrayBuffer> {
  checkLabelMap(result);
  const { labels, width, height } = result;
  // 128 bytes hold any shape, and keep the data aligned to 64 as the format asks.
  const header = `${`{'descr': '<i4', 'fortran_order': False, 'shape': (${height}, ${width}), }`.padEnd(117)}\n`;
  const file = new Uint8Array(128 + labels.byteLength);
  file[0] = 0x93;
  file.set(new TextEncoder().encode(`NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`), 1);
  new Int32Array(file.buffer, 128).set(labels);
  return file;
}
