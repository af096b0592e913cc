import { numberSets, sumStride } from '../connectivity/graph.js';
import { PIECE_BEFORE, PIECE_CLUSTER, SUM_COLOR, SUM_COUNT, SUM_X, SUM_Y } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { type State, sized } from './state.js';

/** Numbers the pieces in raster order, and sums each one's area, position and colour. */
export function measure(state: State, _pass: Pass, firstRow: number, endRow: number): void {
  const { pieceOf, parents, features, clusters } = state;
  const { latticeWidth, shift, channels, groups } = state.constants;
  const fields = sumStride(channels);
  const stride = 4 * groups;
  if (firstRow === 0) {
    state.pieces = numberSets(parents, state.strands);
    state.pieceSums = sized(state.pieceSums, state.pieces * fields, 1.25).fill(0, 0, state.pieces * fields);
  }
  const sums = state.pieceSums;
  for (let row = firstRow; row < endRow; row++) {
    for (let column = 0; column < latticeWidth; column++) {
      const sample = row * latticeWidth + column;
      const strand = pieceOf[sample];
      if (strand < 0) continue;
      const piece = parents[strand];
      const to = piece * fields;
      pieceOf[sample] = piece;
      if (sums[to + SUM_COUNT]++ === 0) {
        const above = row > 0 ? pieceOf[sample - latticeWidth] : -1;
        const left = column > 0 ? pieceOf[sample - 1] : -1;
        sums[to + PIECE_CLUSTER] = clusters[sample];
        sums[to + PIECE_BEFORE] = above >= 0 ? above : left >= 0 ? left : piece;
      }
      sums[to + SUM_X] += column << shift;
      sums[to + SUM_Y] += row << shift;
      for (let channel = 0; channel < channels; channel++)
        sums[to + SUM_COLOR + channel] += features[sample * stride + channel];
    }
  }
}
