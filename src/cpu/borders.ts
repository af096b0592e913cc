import { CONTRAST_SHIFT } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { any, contrast } from './distance.js';
import type { State } from './state.js';

/** Lists a row's edges between two pieces, as twice the sample, plus 1 for the lower edge. */
function findEdges(pieceOf: Int32Array, edges: Int32Array, start: number, end: number, down: number): number {
  let count = 0;
  let piece = pieceOf[start];
  for (let sample = start | 0; sample < end; sample++) {
    const right = sample + 1 < end ? pieceOf[sample + 1] : piece;
    edges[count] = sample << 1;
    count = (count + any(piece ^ right)) | 0;
    edges[count] = (sample << 1) | 1;
    count = (count + any(piece ^ pieceOf[(sample + down) | 0])) | 0;
    piece = right;
  }
  return count;
}

/** Sums the length and contrast of the border between each pair of pieces. */
export function borders(state: State, _pass: Pass, firstRow: number, endRow: number): void {
  const { pieceOf, features, borders: table, terms: edges } = state;
  const { latticeWidth, latticeHeight, channels, groups } = state.constants;
  const stride = 4 * groups;
  if (firstRow === 0) table.reset(state.pieces);
  for (let row = firstRow; row < endRow; row++) {
    const down = row + 1 < latticeHeight ? latticeWidth : 0;
    const count = findEdges(pieceOf, edges, row * latticeWidth, (row + 1) * latticeWidth, down);
    for (let index = 0; index < count; index++) {
      const sample = edges[index] >> 1;
      const neighbor = (sample + 1 + ((latticeWidth - 1) & -(edges[index] & 1))) | 0;
      if ((pieceOf[sample] | pieceOf[neighbor]) < 0) continue;
      const gap = contrast(features, sample * stride, features, neighbor * stride, channels);
      table.add(pieceOf[sample], pieceOf[neighbor], 1, Math.min(gap >> CONTRAST_SHIFT, 255));
    }
  }
}
