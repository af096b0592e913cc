import { unite } from '../../base/union-find.js';
import type { Constants } from '../../plan/constants.js';
import type { RowsStep, Uses } from '../arrays.js';
import { contrast } from '../distance.js';
import { fragmentRanges } from './pieces.js';

/** Of the neighbours of `sample` in another subcluster, the one most like it; else `sample`. */
function closestNeighbor(arrays: Uses<'features' | 'subclusters'>, sample: number): number {
  const { subclusters, features } = arrays;
  const { latticeWidth, latticeHeight, channels, groups } = arrays.constants;
  const column = sample % latticeWidth;
  let least = 0x7fffffff;
  let closest = sample;
  for (let side = 0; side < 4; side++) {
    const neighbor = sample + (side === 0 ? -latticeWidth : side === 1 ? -1 : side === 2 ? 1 : latticeWidth);
    if (neighbor < 0 || neighbor >= latticeWidth * latticeHeight) continue;
    if ((side === 1 && column === 0) || (side === 2 && column === latticeWidth - 1)) continue;
    if (subclusters[neighbor] < 0 || subclusters[neighbor] === subclusters[sample]) continue;
    const gap = contrast(features, sample * 4 * groups, features, neighbor * 4 * groups, channels);
    if (gap >= least) continue;
    least = gap;
    closest = neighbor;
  }
  return closest;
}

type AbsorbArrays = 'features' | 'subclusters' | 'pieceOf' | 'parents' | 'areas' | 'firstSamples';

function cellOf({ latticeWidth, shift, cellSize, columns }: Constants, sample: number): number {
  const row = (sample / latticeWidth) | 0;
  return (((row << shift) / cellSize) | 0) * columns + ((((sample - row * latticeWidth) << shift) / cellSize) | 0);
}

/** The piece that a speck joins, which is itself if it stays. */
function hostOf(arrays: Uses<AbsorbArrays>, speck: number): number {
  const { features, pieceOf, parents, areas, firstSamples, constants } = arrays;
  const { speckArea, vividArea, vividContrast, channels, groups } = constants;
  const sample = firstSamples[speck];
  const neighbor = closestNeighbor(arrays, sample);
  const gap = contrast(features, sample * 4 * groups, features, neighbor * 4 * groups, channels);
  if (areas[speck] >= vividArea && gap >= vividContrast) return speck;
  const host = parents[pieceOf[neighbor]];
  // Specks join each other only within a cell, or a fine pattern would chain up into one vast piece.
  return areas[host] > speckArea || cellOf(constants, firstSamples[host]) === cellOf(constants, sample) ? host : speck;
}

/** Gives each piece's first fragment its whole area, and makes it the parent of the others. */
export function sumAreas(arrays: Uses<'parents' | 'areas' | 'bands' | 'fragmentCounts'>): void {
  const { parents, areas } = arrays;
  for (const [first, end] of fragmentRanges(arrays)) {
    for (let fragment = first; fragment < end; fragment++) {
      if (parents[fragment] === fragment) continue;
      parents[fragment] = parents[parents[fragment]];
      areas[parents[fragment]] += areas[fragment];
      areas[fragment] = 0x7fffffff;
    }
  }
}

/** Notes the piece that each of a band's specks joins. A speck makes one link, so two larger pieces never meet through it. */
export const chooseHosts: RowsStep<AbsorbArrays | 'hosts' | 'band' | 'fragmentCounts'> = (arrays, _pass, firstRow) => {
  const { areas, hosts, band } = arrays;
  const { speckArea, latticeWidth } = arrays.constants;
  // It visits fragments, not rows, so the band's first slice does it all.
  if (firstRow > band.firstRow) return;
  const first = firstRow * latticeWidth;
  const end = first + arrays.fragmentCounts[band.index];
  for (let fragment = first; fragment < end; fragment++)
    hosts[fragment] = areas[fragment] <= speckArea ? hostOf(arrays, fragment) : fragment;
};

export function joinHosts(arrays: Uses<'parents' | 'hosts' | 'bands' | 'fragmentCounts'>): void {
  const { parents, hosts } = arrays;
  for (const [first, end] of fragmentRanges(arrays)) {
    for (let fragment = first; fragment < end; fragment++) {
      if (hosts[fragment] !== fragment) unite(parents, fragment, hosts[fragment]);
    }
  }
}
