import type { LabelMap } from '../base/types.js';
import { checkMapOrVolume } from './check.js';
import { forEachRun } from './runs.js';

function markOthers(boundary: Uint8Array, labels: Int32Array, start: number, end: number, offset: number): void {
  const label = labels[start];
  for (let pixel = start; pixel < end; pixel++) if (labels[pixel + offset] !== label) boundary[pixel] = 1;
}

/** 1 for each pixel whose right or lower neighbour, or that in the next slice, has another label. The mask's edge counts. */
export function boundaryMask(result: LabelMap): Uint8Array {
  checkMapOrVolume(result);
  const { labels, width, height, depth = 1 } = result;
  const slice = width * height;
  const boundary = new Uint8Array(labels.length);
  forEachRun(result, (_label, start, end, y, z) => {
    if (y + 1 < height) markOthers(boundary, labels, start, end, width);
    if (z + 1 < depth) markOthers(boundary, labels, start, end, slice);
    if (end < z * slice + (y + 1) * width) boundary[end - 1] = 1;
  });
  return boundary;
}
