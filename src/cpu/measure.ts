import { numberSets, sumStride } from '../connectivity/graph.js';
import { PIECE_BEFORE, PIECE_CLUSTER, SUM_COLOR, SUM_COUNT, SUM_X, SUM_Y } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { zeroed } from '../sized.js';
import type { State } from './state.js';

/** A run stops after this many samples, so that its sums of 15-bit features stay within 30 bits. */
const LONGEST_RUN = 1 << 15;

function measureRow(state: State, row: number): void {
  const { pieceOf, parents, features, clusters, pieceSums: sums } = state;
  const { latticeWidth, shift, channels, groups } = state.constants;
  const fields = sumStride(channels);
  const stride = 4 * groups;
  const rowStart = row * latticeWidth;
  for (let start = rowStart, end = start; start < rowStart + latticeWidth; start = end) {
    const strand = pieceOf[start];
    const piece = strand < 0 ? strand : parents[strand];
    const limit = Math.min(start + LONGEST_RUN, rowStart + latticeWidth);
    let first = 0;
    let second = 0;
    let third = 0;
    do {
      const at = Math.imul(end, stride);
      first = (first + features[at]) | 0;
      second = (second + features[at | 1]) | 0;
      third = (third + features[at | 2]) | 0;
      pieceOf[end++] = piece;
    } while (end < limit && pieceOf[end] === strand);
    if (piece < 0) continue;

    const to = piece * fields;
    const length = end - start;
    if (sums[to + SUM_COUNT] === 0) {
      const above = row > 0 ? pieceOf[start - latticeWidth] : -1;
      const left = start > rowStart ? pieceOf[start - 1] : -1;
      sums[to + PIECE_CLUSTER] = clusters[start];
      sums[to + PIECE_BEFORE] = above >= 0 ? above : left >= 0 ? left : piece;
    }
    sums[to + SUM_COUNT] += length;
    sums[to + SUM_X] += length * (1 << shift) * (start - rowStart + (length - 1) * 0.5);
    sums[to + SUM_Y] += length * (row << shift);
    sums[to + SUM_COLOR] += first;
    if (channels > 1) sums[to + SUM_COLOR + 1] += second;
    if (channels > 2) sums[to + SUM_COLOR + 2] += third;
    for (let channel = 3; channel < channels; channel++) {
      for (let sample = start; sample < end; sample++)
        sums[to + SUM_COLOR + channel] += features[sample * stride + channel];
    }
  }
}

/** Numbers the pieces in raster order, and sums each one's area, position and colour. */
export function measure(state: State, _pass: Pass, firstRow: number, endRow: number): void {
  const fields = sumStride(state.constants.channels);
  if (firstRow === 0) {
    state.pieces = numberSets(state.parents, state.strands);
    state.pieceSums = zeroed(state.pieceSums, state.pieces * fields, 1.25);
  }
  for (let row = firstRow; row < endRow; row++) measureRow(state, row);
}
