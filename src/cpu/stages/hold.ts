import {
  CHANGED,
  COUNT_CHANGED_TILES,
  MASKED,
  REPLACED,
  STILL,
  TILE,
  TILE_SHIFT,
  UNASSIGNED,
} from '../../plan/layout.js';
import { accumulate } from '../accumulate.js';
import type { RowsStep, Uses } from '../arrays.js';
import { contrast, magnitude } from '../distance.js';

/** Takes a tile's samples out of their clusters and gives them the new frame's features. */
function release(
  arrays: Uses<'features' | 'fresh' | 'clusters' | 'mask' | 'sums' | 'slice'>,
  left: number,
  top: number,
  right: number,
  bottom: number,
): void {
  const { features, fresh, clusters, mask } = arrays;
  const { latticeWidth, groups, masked } = arrays.constants;
  const toPlain = 4 * groups * arrays.constants.plainOffset;
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const sample = row * latticeWidth + column;
      if (clusters[sample] >= 0) accumulate(arrays, clusters[sample], column, row, -1);
      clusters[sample] = masked && mask[sample] === 0 ? MASKED : UNASSIGNED;
    }
    const end = (row * latticeWidth + right) * 4 * groups;
    for (let at = (row * latticeWidth + left) * 4 * groups; at < end; at++) {
      features[at] = fresh[at];
      features[at + toPlain] = fresh[at + toPlain];
    }
  }
}

/** Whether a tile or one around it has `bit` set. */
function isNearChange({ tiles, constants }: Uses<'tiles'>, column: number, row: number, bit: number): boolean {
  const across = constants.tileColumns;
  const lastRow = Math.min(row + 1, (constants.latticeHeight - 1) >> TILE_SHIFT);
  const left = Math.max(column - 1, 0);
  const right = Math.min(column + 1, across - 1);
  let bits = 0;
  for (let start = Math.max(row - 1, 0) * across; start <= lastRow * across; start += across) {
    bits |= tiles[start + left] | tiles[start + column] | tiles[start + right];
  }
  return (bits & bit) !== 0;
}

/**
 * A tile that differs from its held features by no more than noise keeps them, and its labels,
 * unless a tile beside it changed in the last frame: faint edges move along with strong ones.
 */
export const hold: RowsStep<'features' | 'fresh' | 'clusters' | 'mask' | 'sums' | 'slice' | 'tiles' | 'counters'> = (
  arrays,
  pass,
  firstRow,
  endRow,
) => {
  const { step, warm, frame } = pass;
  const { features, fresh, clusters, mask, tiles, constants } = arrays;
  const { latticeWidth, latticeHeight, tileColumns, channels, masked } = constants;
  const stride = 4 * constants.groups;
  for (let tileRow = firstRow * step; tileRow < endRow * step; tileRow += step) {
    const top = tileRow * TILE;
    const bottom = Math.min(top + TILE, latticeHeight);
    for (let tileColumn = 0; tileColumn < tileColumns; tileColumn += step) {
      const left = tileColumn * TILE;
      const right = Math.min(left + TILE, latticeWidth);
      let churn = 0;
      let changed = false;
      let first = 0;
      let second = 0;
      let third = 0;
      for (let row = top; row < bottom; row++) {
        for (let sample = row * latticeWidth + left; sample < row * latticeWidth + right; sample++) {
          const at = (sample + constants.plainOffset) * stride;
          const change = contrast(fresh, at, features, at, channels);
          churn += change;
          first += fresh[at] - features[at];
          second += fresh[at + 1] - features[at + 1];
          third += fresh[at + 2] - features[at + 2];
          if (change > pass.outlier || (masked && (mask[sample] === 0) !== (clusters[sample] === MASKED)))
            changed = true;
        }
      }
      // Limits are for a whole tile: the mean of a cut-off one is noisier.
      const drift = magnitude(first) + magnitude(second) + magnitude(third);
      changed ||= drift > pass.drift * TILE * TILE || churn > pass.churn * TILE * TILE;
      const replaced = drift > pass.replacedDrift * (right - left) * (bottom - top);
      const isStill = !changed && !(warm && isNearChange(arrays, tileColumn, tileRow, CHANGED << (~frame & 1)));
      if (!isStill) arrays.counters[COUNT_CHANGED_TILES]++;
      if (!warm) continue;
      const tile = tileRow * tileColumns + tileColumn;
      tiles[tile] =
        (tiles[tile] & (CHANGED << (~frame & 1))) |
        (changed ? CHANGED << (frame & 1) : 0) |
        (isStill ? STILL : replaced ? REPLACED : 0);
      if (!isStill) release(arrays, left, top, right, bottom);
    }
  }
};
