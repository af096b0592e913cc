import type { Range } from '../../base/types.js';
import { unite } from '../../graph/union-find.js';
import type { Constants } from '../../plan/constants.js';
import { COUNT_FRAGMENTS, MASKED } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import type { Arrays, Uses } from '../arrays.js';

type FragmentArrays = Pick<
  Arrays,
  'clusters' | 'pieceOf' | 'parents' | 'areas' | 'firstSamples' | 'counters' | 'band'
> & {
  constants: Pick<Constants, 'latticeWidth'>;
};

/** A band's fragments, first and end. They are numbered from its first sample, so all are in raster order. */
export function fragmentsOf({ band, counters, constants }: FragmentArrays): Range {
  const first = band.firstRow * constants.latticeWidth;
  return [first, (first + counters[COUNT_FRAGMENTS]) | 0];
}

/** Finds the 4-connected pieces of each cluster as sets of fragments: a run joins the runs above it, or starts one. */
export function findFragments(arrays: FragmentArrays, _pass: Pass, firstRow: number, endRow: number): void {
  const { clusters, pieceOf, parents, areas, firstSamples } = arrays;
  const { latticeWidth } = arrays.constants;
  const topRow = arrays.band.firstRow;
  const [, known] = fragmentsOf(arrays);
  let next = known;
  for (let row = firstRow; row < endRow; row++) {
    const rowEnd = (row + 1) * latticeWidth;
    for (let start = row * latticeWidth, end = start; start < rowEnd; start = end) {
      const cluster = clusters[start];
      let fragment = MASKED;
      let lastAbove = MASKED;
      do {
        if (row > topRow && clusters[end - latticeWidth] === cluster && pieceOf[end - latticeWidth] !== lastAbove) {
          lastAbove = pieceOf[end - latticeWidth];
          fragment = fragment < 0 ? lastAbove : unite(parents, fragment, lastAbove);
        }
        end++;
      } while (end < rowEnd && clusters[end] === cluster);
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
  arrays.counters[COUNT_FRAGMENTS] += next - known;
}

/** Unites the fragments that meet across the top edge of each band. */
export function joinBands({
  clusters,
  pieceOf,
  parents,
  bands,
  constants,
}: Uses<'clusters' | 'pieceOf' | 'parents' | 'bands'>): void {
  const { latticeWidth } = constants;
  for (const { band } of bands.slice(1)) {
    const start = band.firstRow * latticeWidth;
    for (let sample = start; band.firstRow < band.endRow && sample < start + latticeWidth; sample++) {
      if (clusters[sample] !== MASKED && clusters[sample] === clusters[sample - latticeWidth])
        unite(parents, pieceOf[sample], pieceOf[sample - latticeWidth]);
    }
  }
}
