import type { LabelMap } from '../base/types.js';
import { checkMapOrVolume } from './check.js';
import { forEachRun } from './runs.js';

/** Region `r` has the pixel indices from `pixels[offsets[r]]` up to `pixels[offsets[r + 1]]`, in rising order. */
export interface RegionPixels {
  offsets: Int32Array;
  pixels: Int32Array;
}

export function regionPixels(result: LabelMap): RegionPixels {
  checkMapOrVolume(result);
  const offsets = new Int32Array(result.count + 1);
  forEachRun(result, (label, start, end) => {
    if (label >= 0) offsets[label + 1] += end - start;
  });
  for (let region = 0; region < result.count; region++) offsets[region + 1] += offsets[region];
  const pixels = new Int32Array(offsets[result.count]);
  const next = offsets.slice();
  forEachRun(result, (label, start, end) => {
    for (let pixel = start; label >= 0 && pixel < end; pixel++) pixels[next[label]++] = pixel;
  });
  return { offsets, pixels };
}
