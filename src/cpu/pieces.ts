import { unite } from '../connectivity/graph.js';
import { MASKED } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { State } from './state.js';

/** Finds the 4-connected pieces of each cluster: a run joins the runs above it, or starts a strand. */
export function pieces(state: State, _pass: Pass, firstRow: number, endRow: number): void {
  const { clusters, pieceOf, parents, areas, firstSamples } = state;
  const { latticeWidth } = state.constants;
  let strands = firstRow === 0 ? 0 : state.strands;
  for (let row = firstRow; row < endRow; row++) {
    const rowEnd = (row + 1) * latticeWidth;
    for (let start = row * latticeWidth, end = start; start < rowEnd; start = end) {
      const cluster = clusters[start];
      let strand = MASKED;
      let lastAbove = MASKED;
      do {
        if (row > 0 && clusters[end - latticeWidth] === cluster && pieceOf[end - latticeWidth] !== lastAbove) {
          lastAbove = pieceOf[end - latticeWidth];
          strand = strand < 0 ? lastAbove : unite(parents, strand, lastAbove);
        }
        end++;
      } while (end < rowEnd && clusters[end] === cluster);
      if (cluster !== MASKED) {
        if (strand < 0) {
          strand = strands++;
          parents[strand] = strand;
          areas[strand] = 0;
          firstSamples[strand] = start;
        }
        areas[strand] += end - start;
      }
      for (let sample = start; sample < end; sample++) pieceOf[sample] = strand;
    }
  }
  state.strands = strands;
}
