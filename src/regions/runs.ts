import type { LabelMap } from '../types.js';
import { checkLabel, checkLabelMap } from './check.js';

/** Calls `visit` for each run of one label in a row, masked runs too, with pixel indices. */
export function forEachRun(
  result: LabelMap,
  visit: (label: number, start: number, end: number, y: number) => void,
): void {
  checkLabelMap(result);
  const { labels, count, width, height } = result;
  for (let y = 0; y < height; y++) {
    const rowEnd = (y + 1) * width;
    for (let start = y * width, end = start; start < rowEnd; start = end) {
      const label = labels[start];
      do end++;
      while (end < rowEnd && labels[end] === label);
      checkLabel(label, count);
      visit(label, start, end, y);
    }
  }
}

/** Writes `table[label]` for each pixel into `out`, and `masked` where it is masked. */
export function mapLabels<Out extends Uint8Array | Uint16Array | Int32Array | Float32Array>(
  result: LabelMap,
  table: Out,
  masked: number,
  out: Out,
): Out {
  const { labels, count } = result;
  for (let pixel = 0; pixel < labels.length; pixel++) {
    const label = labels[pixel];
    if (label >= 0 && label < count) out[pixel] = table[label];
    else {
      checkLabel(label, count);
      out[pixel] = masked;
    }
  }
  return out;
}
