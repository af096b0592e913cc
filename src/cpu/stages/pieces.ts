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
  constants: Pick<Constants, 'latticeWidth'>;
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

/** Finds the 4-connected pieces of each subcluster as sets of fragments: a run joins the runs above it, or starts one. */
export function findFragments(arrays: FragmentArrays, _pass: Pass, firstRow: number, endRow: number): void {
  const { subclusters, pieceOf, parents, areas, firstSamples } = arrays;
  const { latticeWidth } = arrays.constants;
  const { index, firstRow: topRow } = arrays.band;
  let next = (topRow * latticeWidth + (firstRow > topRow ? arrays.fragmentCounts[index] : 0)) | 0;
  for (let row = firstRow; row < endRow; row++) {
    const rowEnd = (row + 1) * latticeWidth;
    for (let start = row * latticeWidth, end = start; start < rowEnd; start = end) {
      const cluster = subclusters[start];
      let fragment = MASKED;
      let lastAbove = MASKED;
      do {
        if (row > topRow && subclusters[end - latticeWidth] === cluster && pieceOf[end - latticeWidth] !== lastAbove) {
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

/** Unites the fragments that meet across the top edge of each band. */
export function joinBands({
  subclusters,
  pieceOf,
  parents,
  bands,
  constants,
}: Uses<'subclusters' | 'pieceOf' | 'parents' | 'bands'>): void {
  const { latticeWidth } = constants;
  for (const band of bands.slice(1)) {
    const start = band.firstRow * latticeWidth;
    for (let sample = start; sample < start + latticeWidth; sample++) {
      const above = sample - latticeWidth;
      const repeats =
        sample > start && pieceOf[sample] === pieceOf[sample - 1] && pieceOf[above] === pieceOf[above - 1];
      if (!repeats && subclusters[sample] !== MASKED && subclusters[sample] === subclusters[above])
        unite(parents, pieceOf[sample], pieceOf[above]);
    }
  }
}
