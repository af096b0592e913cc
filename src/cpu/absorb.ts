import { unite } from '../connectivity/graph.js';
import type { Pass } from '../plan/passes.js';
import { contrast } from './distance.js';
import type { State } from './state.js';

/** Of the neighbours of `sample` in another cluster, the one most like it; else `sample`. */
function likestNeighbor(state: State, sample: number): number {
  const { clusters, features } = state;
  const { latticeWidth, latticeHeight, channels, groups } = state.constants;
  const column = sample % latticeWidth;
  let least = 0x7fffffff;
  let likest = sample;
  for (let side = 0; side < 4; side++) {
    const neighbor = sample + (side === 0 ? -latticeWidth : side === 1 ? -1 : side === 2 ? 1 : latticeWidth);
    if (neighbor < 0 || neighbor >= latticeWidth * latticeHeight) continue;
    if ((side === 1 && column === 0) || (side === 2 && column === latticeWidth - 1)) continue;
    if (clusters[neighbor] < 0 || clusters[neighbor] === clusters[sample]) continue;
    const gap = contrast(features, sample * 4 * groups, features, neighbor * 4 * groups, channels);
    if (gap >= least) continue;
    least = gap;
    likest = neighbor;
  }
  return likest;
}

/** Joins each speck to one neighbour. A speck makes one link, so two larger pieces never meet through it. */
export function absorb(state: State, _pass: Pass, firstRow: number): void {
  // It visits strands, not rows, so the first band does it all.
  if (firstRow > 0) return;
  const { parents, areas, firstSamples, pieceOf, strands } = state;
  const { speckArea } = state.constants;
  for (let strand = strands - 1; strand >= 0; strand--) {
    if (parents[strand] === strand) continue;
    areas[parents[strand]] += areas[strand];
    areas[strand] = 0x7fffffff;
  }
  for (let strand = 0; strand < strands; strand++) {
    if (areas[strand] <= speckArea) unite(parents, strand, pieceOf[likestNeighbor(state, firstSamples[strand])]);
  }
}
