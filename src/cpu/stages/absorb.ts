import { unite } from '../../graph/union-find.js';
import type { Uses } from '../arrays.js';
import { contrast } from '../distance.js';
import { fragmentRanges } from './pieces.js';

/** Of the neighbours of `sample` in another cluster, the one most like it; else `sample`. */
function closestNeighbor(arrays: Uses<'features' | 'clusters'>, sample: number): number {
  const { clusters, features } = arrays;
  const { latticeWidth, latticeHeight, channels, groups } = arrays.constants;
  const column = sample % latticeWidth;
  let least = 0x7fffffff;
  let closest = sample;
  for (let side = 0; side < 4; side++) {
    const neighbor = sample + (side === 0 ? -latticeWidth : side === 1 ? -1 : side === 2 ? 1 : latticeWidth);
    if (neighbor < 0 || neighbor >= latticeWidth * latticeHeight) continue;
    if ((side === 1 && column === 0) || (side === 2 && column === latticeWidth - 1)) continue;
    if (clusters[neighbor] < 0 || clusters[neighbor] === clusters[sample]) continue;
    const gap = contrast(features, sample * 4 * groups, features, neighbor * 4 * groups, channels);
    if (gap >= least) continue;
    least = gap;
    closest = neighbor;
  }
  return closest;
}

/** Joins each speck to one neighbour. A speck makes one link, so two larger pieces never meet through it. */
export function absorb(
  arrays: Uses<'features' | 'clusters' | 'pieceOf' | 'parents' | 'areas' | 'firstSamples' | 'bands' | 'fragmentCounts'>,
): void {
  const { parents, areas, firstSamples, pieceOf } = arrays;
  const { speckArea } = arrays.constants;
  const ranges = fragmentRanges(arrays);
  for (const [first, end] of ranges.toReversed()) {
    for (let fragment = end - 1; fragment >= first; fragment--) {
      if (parents[fragment] === fragment) continue;
      areas[parents[fragment]] += areas[fragment];
      areas[fragment] = 0x7fffffff;
    }
  }
  for (const [first, end] of ranges) {
    for (let fragment = first; fragment < end; fragment++) {
      if (areas[fragment] <= speckArea)
        unite(parents, fragment, pieceOf[closestNeighbor(arrays, firstSamples[fragment])]);
    }
  }
}
