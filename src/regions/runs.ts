import type { LabelMap } from '../base/types.js';
import { checkLabel } from './check.js';

/** Calls `visit` for each run of one label in a row, masked runs too, with pixel indices. The map's shape is checked already. */
export function forEachRun(
  { labels, count, width, height, depth = 1 }: LabelMap,
  visit: (label: number, start: number, end: number, y: number, z: number) => void,
): void {
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const rowEnd = (z * height + y + 1) * width;
      for (let start = rowEnd - width, end = start; start < rowEnd; start = end) {
        const label = labels[start];
        do end++;
        while (end < rowEnd && labels[end] === label);
        checkLabel(label, count);
        visit(label, start, end, y, z);
      }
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
  const size = labels.length;
  for (let pixel = 0; pixel < size; pixel++) {
    // Most stretches of four lie in one region, and one turn of the loop does for them all.
    const label = labels[pixel];
    if (label >>> 0 >= count) checkLabel(label, count);
    const value = label < 0 ? masked : table[label];
    out[pixel] = value;
    if (pixel + 3 >= size || (label ^ labels[pixel + 1]) | (label ^ labels[pixel + 2]) | (label ^ labels[pixel + 3]))
      continue;
    out[++pixel] = value;
    out[++pixel] = value;
    out[++pixel] = value;
  }
  return out;
}

/** 1 for each pixel that is in a region. */
export function unmaskedPixels(result: LabelMap): Uint8Array {
  return mapLabels(result, new Uint8Array(result.count).fill(1), 0, new Uint8Array(result.labels.length));
}
