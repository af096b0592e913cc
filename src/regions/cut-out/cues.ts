// The two measures of how near a region is to one side's marks.

import type { ObjectGraph } from './object-graph.js';
import { TUNING } from './tuning.js';

/** The length of no path. It is finite, so that two of them have a ratio. */
export const UNREACHED = 1e9;

/**
 * Lowers each region's length, in place, to that of the cheapest path from any other. Labels are in raster
 * order, so a few sweeps each way settle it, with no heap.
 */
export function shortestPaths(
  { count, offsets, neighbors }: ObjectGraph,
  costs: Float64Array,
  lengths: Float64Array,
): void {
  const hasChanged = new Uint8Array(count).map((_, region) => +(lengths[region] < UNREACHED));
  for (let step = 1; hasChanged.includes(1); step = -step) {
    for (let region = step > 0 ? 0 : count - 1; region >= 0 && region < count; region += step) {
      if (!hasChanged[region]) continue;
      hasChanged[region] = 0;
      const own = lengths[region];
      for (let at = offsets[region], end = offsets[region + 1]; at < end; at++) {
        const neighbor = neighbors[at];
        if (!(own + costs[at] < lengths[neighbor])) continue;
        lengths[neighbor] = own + costs[at];
        hasChanged[neighbor] = 1;
      }
    }
  }
}

/** For each region, the log of how much it looks like those that have `weights`: a kernel density with heavy tails. */
export function logLikeness({ count, looks }: ObjectGraph, weights: Float64Array): Float64Array {
  const stride = looks.length / count;
  const weightPerDraw = weights.reduce((sum, weight) => sum + weight, 0) / TUNING.exemplars;
  const likeness = new Float64Array(count).fill(TUNING.leastLikeness);
  // Exemplars are drawn at even steps through the running weight.
  for (let exemplar = 0, running = 0, drawn = 0; exemplar < count; exemplar++) {
    running += weights[exemplar];
    const draws = Math.round(running / weightPerDraw) - drawn;
    if (!(draws > 0)) continue;
    drawn += draws;
    addKernel(looks, looks.subarray(exemplar * stride, (exemplar + 1) * stride), draws / TUNING.exemplars, likeness);
  }
  return likeness.map(Math.log);
}

function addKernel(looks: Float64Array, look: Float64Array, weight: number, sums: Float64Array): void {
  for (let region = 0, at = 0; region < sums.length; region++) {
    let spread = 1;
    for (let field = 0; field < look.length; field++) {
      const gap = looks[at++] - look[field];
      spread += gap * gap;
    }
    spread *= spread;
    sums[region] += weight / (spread * spread);
  }
}
