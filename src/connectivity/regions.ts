import type { Regions } from '../backend.js';
import type { Constants } from '../plan/constants.js';
import { CENTER_COLOR, CENTER_FOREBEAR } from '../plan/layout.js';
import { MEAN_COLOR, type Merger } from './merge.js';

/** Finishes a merge, and gives it as the table and centres that the last passes apply. */
export function regionsOf(merger: Merger, pieces: number, constants: Constants): Regions {
  merger.finish();
  const { count, parents, means, stride } = merger;
  const { channels, groups, regionScale } = constants;
  const centerStride = CENTER_COLOR + 4 * groups;
  const centers = new Int32Array(count * centerStride);
  for (let from = 0, to = 0; to < centers.length; from += stride, to += centerStride) {
    // The store truncates, and wraps as scaled positions do.
    centers[to] = means[from + 1] * regionScale;
    centers[to + 1] = means[from + 2] * regionScale;
    for (let channel = 0; channel < channels; channel++) {
      centers[to + CENTER_COLOR + channel] = means[from + MEAN_COLOR + channel] + 0.5;
    }
  }
  return { count, regionOf: parents.subarray(0, pieces), centers };
}

/** Notes in each centre which region of the last frame it continues. */
export function markForebears({ count, centers }: Regions, forebears: Int32Array): void {
  const stride = centers.length / count;
  for (let region = 0; region < count; region++) centers[region * stride + CENTER_FOREBEAR] = forebears[region];
}
