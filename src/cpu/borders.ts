import { CONTRAST_SHIFT } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { contrast } from './distance.js';
import type { State } from './state.js';

/** Sums the length and contrast of the border between each pair of pieces. */
export function borders(state: State, _pass: Pass, firstRow: number, endRow: number): void {
  const { pieceOf, features, borders: table } = state;
  const { latticeWidth, latticeHeight, channels, groups } = state.constants;
  const stride = 4 * groups;
  if (firstRow === 0) table.reset(state.pieces);
  for (let row = firstRow; row < endRow; row++) {
    const down = row + 1 < latticeHeight ? latticeWidth : 0;
    const rowEnd = (row + 1) * latticeWidth;
    for (let sample = row * latticeWidth; sample < rowEnd; sample++) {
      const piece = pieceOf[sample];
      const right = sample + 1 < rowEnd ? pieceOf[sample + 1] : piece;
      const below = pieceOf[sample + down];
      if (right !== piece && (piece | right) >= 0) {
        const gap = contrast(features, sample * stride, features, (sample + 1) * stride, channels);
        table.add(piece, right, 1, Math.min(gap >> CONTRAST_SHIFT, 255));
      }
      if (below !== piece && (piece | below) >= 0) {
        const gap = contrast(features, sample * stride, features, (sample + down) * stride, channels);
        table.add(piece, below, 1, Math.min(gap >> CONTRAST_SHIFT, 255));
      }
    }
  }
}
