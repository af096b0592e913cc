import {
  COUNT_PIECES,
  PIECE_BEFORE,
  PIECE_CLUSTER,
  PIECE_TEXTURE,
  SUM_COLOR,
  SUM_COUNT,
  SUM_X,
  SUM_Y,
  SUM_Z,
  sumStride,
} from '../../plan/layout.js';
import { gatherSums, type RowsStep, type Uses } from '../arrays.js';
import { magnitude } from '../distance.js';
import { fragmentRanges } from './pieces.js';

/** A run stops after this many samples, so that its sums of 15-bit features stay within 30 bits. */
const LONGEST_RUN = 1 << 15;

const textureOf = (one: number, other: number, limit: number): number => {
  const excess = (magnitude(one - other) - limit) | 0;
  return (limit + (excess & (excess >> 31))) | 0;
};

function measureRow(arrays: Uses<'features' | 'pieceOf' | 'parents' | 'pieceSums'>, row: number): void {
  const { pieceOf, parents, features, pieceSums: sums } = arrays;
  const { latticeWidth, latticeHeight, shift, channels, groups, textureLimit } = arrays.constants;
  const y = (row % latticeHeight) << shift;
  const slice = (row / latticeHeight) | 0;
  const fields = sumStride(channels);
  const stride = 4 * groups;
  const rowStart = row * latticeWidth;
  for (let start = rowStart, end = start; start < rowStart + latticeWidth; start = end) {
    const fragment = pieceOf[start];
    const piece = fragment < 0 ? fragment : parents[fragment];
    const limit = Math.min(start + LONGEST_RUN, rowStart + latticeWidth);
    let lightness = features[Math.imul(start, stride)];
    let first = 0;
    let second = 0;
    let third = 0;
    let texture = 0;
    do {
      const at = Math.imul(end, stride);
      texture = (texture + textureOf(lightness, features[at], textureLimit)) | 0;
      lightness = features[at];
      first = (first + lightness) | 0;
      second = (second + features[at | 1]) | 0;
      third = (third + features[at | 2]) | 0;
      pieceOf[end++] = piece;
    } while (end < limit && pieceOf[end] === fragment);
    if (piece < 0) continue;

    const to = piece * fields;
    const length = end - start;
    if (end < rowStart + latticeWidth && pieceOf[end] >= 0)
      texture += textureOf(lightness, features[Math.imul(end, stride)], textureLimit);
    sums[to + PIECE_TEXTURE] += texture;
    sums[to + SUM_COUNT] += length;
    sums[to + SUM_X] += length * (1 << shift) * (start - rowStart + (length - 1) * 0.5);
    sums[to + SUM_Y] += length * y;
    if (slice > 0) sums[to + SUM_Z] += length * slice;
    sums[to + SUM_COLOR] += first;
    if (channels > 1) sums[to + SUM_COLOR + 1] += second;
    if (channels > 2) sums[to + SUM_COLOR + 2] += third;
    for (let channel = 3; channel < channels; channel++) {
      for (let sample = start; sample < end; sample++)
        sums[to + SUM_COLOR + channel] += features[sample * stride + channel];
    }
  }
}

/** Numbers the pieces in raster order. `parents` then gives each fragment's piece, and `firstSamples` goes by piece. */
export function numberPieces(arrays: Uses<'parents' | 'firstSamples' | 'counters' | 'bands' | 'fragmentCounts'>): void {
  const { parents, firstSamples, counters } = arrays;
  let count = 0;
  for (const [first, end] of fragmentRanges(arrays)) {
    for (let fragment = first; fragment < end; fragment++) {
      if (parents[fragment] === fragment) firstSamples[count] = firstSamples[fragment];
      parents[fragment] = parents[fragment] === fragment ? count++ : parents[parents[fragment]];
    }
  }
  counters[COUNT_PIECES] = count;
}

/** Gives each sample its piece, and sums each piece's area, position, colour and texture. */
export const measure: RowsStep<'features' | 'pieceOf' | 'parents' | 'pieceSums'> = (
  arrays,
  _pass,
  firstRow,
  endRow,
) => {
  for (let row = firstRow; row < endRow; row++) measureRow(arrays, row);
};

/** Adds up the threads' sums, and in 2-D notes what lies at each piece's first sample. */
export function finishPieces(
  arrays: Uses<'clusters' | 'pieceOf' | 'firstSamples' | 'pieceSums' | 'counters' | 'threads'>,
): void {
  const { clusters, pieceOf, firstSamples, pieceSums, counters } = arrays;
  const { latticeWidth, channels, vlfeat, depth } = arrays.constants;
  const fields = sumStride(channels);
  gatherSums(arrays.threads, 'pieceSums', 0, counters[COUNT_PIECES] * fields);
  for (let piece = 0; depth === 1 && piece < counters[COUNT_PIECES]; piece++) {
    const sample = firstSamples[piece];
    pieceSums[piece * fields + PIECE_CLUSTER] = clusters[sample];
    if (!vlfeat) continue;
    const above = sample >= latticeWidth ? pieceOf[sample - latticeWidth] : -1;
    const left = above < 0 && sample % latticeWidth > 0 ? pieceOf[sample - 1] : -1;
    pieceSums[piece * fields + PIECE_BEFORE] = above >= 0 ? above : left >= 0 ? left : piece;
  }
}
