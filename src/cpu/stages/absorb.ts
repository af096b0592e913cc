import { unite } from '../../base/union-find.js';
import type { Constants } from '../../plan/constants.js';
import type { RowsStep, Uses } from '../arrays.js';
import { cellAt } from '../cells.js';
import { contrast } from '../distance.js';
import { fragmentRanges } from './pieces.js';

/** Of the neighbours of `sample` in another subcluster, the one most like it; else `sample`. */
function closestNeighbor(arrays: Uses<'features' | 'subclusters'>, sample: number): number {
  const { subclusters, features } = arrays;
  const { latticeWidth, latticeHeight, depth, channels, groups } = arrays.constants;
  const plane = Math.imul(latticeWidth, latticeHeight);
  const inSlice = depth > 1 ? sample % plane : sample;
  const column = inSlice % latticeWidth;
  let least = 0x7fffffff;
  let closest = sample;
  // In raster order: the slice before, above, left, right, below, the slice after.
  for (let side = depth > 1 ? -3 : -2, last = -side; side <= last; side += side === -1 ? 2 : 1) {
    const axis = Math.abs(side);
    const offset = Math.imul(side < 0 ? -1 : 1, axis === 1 ? 1 : axis === 2 ? latticeWidth : plane);
    const place = (axis === 1 ? column : axis === 2 ? inSlice : sample) + offset;
    if (place < 0 || place >= (axis === 1 ? latticeWidth : axis === 2 ? plane : plane * depth)) continue;
    const neighbor = sample + offset;
    if (subclusters[neighbor] < 0 || subclusters[neighbor] === subclusters[sample]) continue;
    const gap = contrast(features, sample * 4 * groups, features, neighbor * 4 * groups, channels);
    if (gap >= least) continue;
    least = gap;
    closest = neighbor;
  }
  return closest;
}

type AbsorbArrays = 'features' | 'subclusters' | 'pieceOf' | 'parents' | 'areas' | 'firstSamples';

function cellOf(constants: Constants, sample: number): number {
  const { latticeWidth, latticeHeight } = constants;
  const row = (sample / latticeWidth) | 0;
  return cellAt(constants, sample - row * latticeWidth, row % latticeHeight, (row / latticeHeight) | 0);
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
