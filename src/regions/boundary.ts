import type { LabelMap } from '../base/types.js';
import { checkMapOrVolume } from './check.js';
import { forEachRun } from './runs.js';

/** 1 for each pixel whose right or lower neighbour, or that in the next slice, has another label. The mask's edge counts. */
export function boundaryMask(result: LabelMap): Uint8Array {
  checkMapOrVolume(result);
  const { labels, width, height, depth = 1 } = result;
  const slice = width * height;
  const boundary = new Uint8Array(labels.length);
  forEachRun(result, (label, start, end, y, z) => {
    for (let pixel = start; y + 1 < height && pixel < end; pixel++)
      boundary[pixel] = +(labels[pixel + width] !== label);
    for (let pixel = start; z + 1 < depth && pixel < end; pixel++)
      boundary[pixel] |= +(labels[pixel + slice] !== label);
    if (end < z * slice + (y + 1) * width) boundary[end - 1] = 1;
  });
  return boundary;
}
