import type { Regions } from '../plan/backend.js';
import type { Constants } from '../plan/constants.js';
import { CENTER_COLOR, CENTER_Z, centerStride } from '../plan/layout.js';
import { MEAN_COLOR, type Merger } from './merge.js';

/** Finishes a merge, and gives it as the table and centres that the last passes apply. */
export function regionsOf(merger: Merger, pieces: number, constants: Constants): Regions {
  merger.finish();
  const { count, parents, means, stride } = merger;
  const { channels, regionScaleX, regionScaleY, regionScaleZ } = constants;
  const fields = centerStride(constants);
  const centers = new Int32Array(count * fields);
  for (let from = 0, to = 0; to < centers.length; from += stride, to += fields) {
    // The store truncates, and wraps as scaled positions do.
    centers[to] = means[from + 1] * regionScaleX;
    centers[to + 1] = means[from + 2] * regionScaleY;
    centers[to + CENTER_Z] = means[from + 3] * regionScaleZ;
    for (let channel = 0; channel < channels; channel++) {
      centers[to + CENTER_COLOR + channel] = means[from + MEAN_COLOR + channel] + 0.5;
    }
  }
  return { count, regionOf: parents.subarray(0, pieces), centers };
}
