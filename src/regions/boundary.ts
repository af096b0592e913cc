import type { LabelMap } from '../base/types.js';
import { checkLabelMap } from './check.js';
import { forEachRun } from './runs.js';

/** 1 for each pixel whose right or lower neighbour has another label. The mask's edge counts. */
export function boundaryMask(result: LabelMap): Uint8Array {
  checkLabelMap(result);
  const { labels, width, height } = result;
  const boundary = new Uint8Array(labels.length);
  forEachRun(result, (label, start, end, y) => {
    for (let pixel = start; y + 1 < height && pixel < end; pixel++)
      boundary[pixel] = +(labels[pixel + width] !== label);
    if (end < (y + 1) * width) boundary[end - 1] = 1;
  });
  return boundary;
}
