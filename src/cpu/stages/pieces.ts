import type { Range } from '../../base/types.js';
import { unite } from '../../base/union-find.js';
import type { Constants } from '../../plan/constants.js';
import { MASKED } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import type { Arrays, Uses } from '../arrays.js';

type FragmentArrays = Pick<
  Arrays,
  'subclusters' | 'pieceOf' | 'parents' | 'areas' | 'firstSamples' | 'fragmentCounts' | 'band'
> & {
  constants: Pick<Constants, 'latticeWidth' | 'latticeHeight'>;
};

/** Each band's fragments, first and end. They are numbered from its first sample, so all are in raster order. */
export function fragmentRanges({ bands, fragmentCounts, constants }: Uses<'bands' | 'fragmentCounts'>): Range[] {
  return bands.map(({ index, firstRow }) => [
    firstRow * constants.latticeWidth,
    firstRow * constants.latticeWidth + fragmentCounts[index],
  ]);
}

export function fragmentsBefore({ fragmentCounts }: Uses<'fragmentCounts'>, band: number): number {
  return fragmentCounts.subarray(0, band).reduce((sum, count) => sum + count, 0);
}

/** Finds the 4-connected pieces of each subcluster in each slice, as sets of fragments: a run joins the runs above it, or starts one. */
export function findFragments(arrays: FragmentArrays, _pass: Pass, firstRow: number, endRow: number): void {
  const { subclusters, pieceOf, parents, areas, firstSamples } = arrays;
  const { latticeWidth, latticeHeight } = arrays.constants;
  const { index, firstRow: topRow } = arrays.band;
  let next = (topRow * latticeWidth + (firstRow > topRow ? arrays.fragmentCounts[index] : 0)) | 0;
  for (let row = firstRow; row < endRow; row++) {
    const rowEnd = (row + 1) * latticeWidth;
    const hasAbove = row > topRow && row % latticeHeight !== 0;
    for (let start = row * latticeWidth, end = start; start < rowEnd; start = end) {
      const cluster = subclusters[start];
      let fragment = MASKED;
      let lastAbove = MASKED;
      do {
        if (hasAbove && subclusters[end - latticeWidth] === cluster && pieceOf[end - latticeWidth] !== lastAbove) {
          lastAbove = pieceOf[end - latticeWidth];
          fragment = fragment < 0 ? lastAbove : unite(parents, fragment, lastAbove);
        }
        end++;
      } while (end < rowEnd && subclusters[end] === cluster);
      if (cluster !== MASKED) {
        if (fragment < 0) {
          fragment = next++;
          parents[fragment] = fragment;
          areas[fragment] = 0;
          firstSamples[fragment] = start;
        }
        areas[fragment] += end - start;
      }
      for (let sample = start; sample < end; sample++) pieceOf[sample] = fragment;
    }
  }
  arrays.fragmentCounts[index] = next - topRow * latticeWidth;
}

/** Unites the fragments of the samples from `start` to `end` with those of their subclusters that lie `offset` before. */
export function joinAcross(
  { subclusters, pieceOf, parents }: Pick<Arrays, 'subclusters' | 'pieceOf' | 'parents'>,
  start: number,
  end: number,
  offset: number,
): void {
  let [lastOwn, lastOther] = [MASKED, MASKED];
  for (let sample = start | 0; sample < end; sample++) {
    const own = pieceOf[sample];
    const other = pieceOf[(sample - offset) | 0];
    if (own === lastOwn && other === lastOther) continue;
    if (own !== MASKED && subclusters[sample] === subclusters[(sample - offset) | 0]) unite(parents, own, other);
    lastOwn = own;
    lastOther = other;
  }
}

/** Unites the fragments that meet across the top edge of each band. */
export function joinBands(arrays: Uses<'subclusters' | 'pieceOf' | 'parents' | 'bands'>): void {
  const { latticeWidth } = arrays.constants;
  for (const { firstRow } of arrays.bands.slice(1))
    joinAcross(arrays, firstRow * latticeWidth, (firstRow + 1) * latticeWidth, latticeWidth);
}
