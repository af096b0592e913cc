import { CENTER_COLOR, CENTER_ORIGIN, CENTER_SPREAD, REPLACED, TILE_SHIFT } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';

/** Lattice coordinate of the seed of cell `cell` on an axis of `size` pixels: its middle, plus `quarters` of a cell. */
function seedPlace(arrays: Uses, cell: number, size: number, quarters: number): number {
  const { cellSize, shift, vlfeat } = arrays.constants;
  const start = cell * cellSize;
  const span = Math.min(cellSize, size - start);
  const offset = vlfeat ? (cellSize + 1) >> 1 : (span >> 1) + quarters * (span >> 2);
  return Math.min(start + offset, size - 1) >> shift;
}

/** Quarters of a cell by which the seeds of a row lie right of their middles. */
export function staggerOf({ constants }: Uses, row: number): number {
  return constants.staggered * (2 * (row & 1) - 1);
}

function gradient(arrays: Uses<'features'>, column: number, row: number): number {
  const { features } = arrays;
  const { latticeWidth, latticeHeight, channels, groups, vlfeat } = arrays.constants;
  const left = Math.max(column - 1, 0);
  const right = Math.min(column + 1, latticeWidth - 1);
  const above = Math.max(row - 1, 0);
  const below = Math.min(row + 1, latticeHeight - 1);
  if (vlfeat && (right - left < 2 || below - above < 2)) return 0;
  const stride = 4 * groups;
  let sum = 0;
  for (let channel = 0; channel < channels; channel++) {
    const across =
      features[(row * latticeWidth + right) * stride + channel] -
      features[(row * latticeWidth + left) * stride + channel];
    const down =
      features[(below * latticeWidth + column) * stride + channel] -
      features[(above * latticeWidth + column) * stride + channel];
    sum += across * across + down * down;
  }
  return sum;
}

/** Puts a cluster's centre at its cell's seed, or at the lowest gradient around it. */
export function seedCluster(arrays: Uses<'features' | 'centers'>, cellColumn: number, cellRow: number): void {
  const { constants, centers, features } = arrays;
  const { latticeWidth, latticeHeight, shift, clusterScale } = constants;
  const middleColumn = seedPlace(arrays, cellColumn, constants.width, staggerOf(arrays, cellRow));
  const middleRow = seedPlace(arrays, cellRow, constants.height, 0);
  let bestColumn = middleColumn;
  let bestRow = middleRow;
  if (constants.perturb) {
    // Ties go to the middle; VLFeat gives them to the first in raster order.
    let least = constants.vlfeat ? Infinity : gradient(arrays, middleColumn, middleRow);
    for (let row = Math.max(middleRow - 1, 0); row < Math.min(middleRow + 2, latticeHeight); row++) {
      for (let column = Math.max(middleColumn - 1, 0); column < Math.min(middleColumn + 2, latticeWidth); column++) {
        const value = gradient(arrays, column, row);
        if (value >= least) continue;
        least = value;
        bestColumn = column;
        bestRow = row;
      }
    }
  }
  const stride = 4 * constants.groups;
  const center = (cellRow * constants.columns + cellColumn) * (CENTER_COLOR + stride);
  const from = (bestRow * latticeWidth + bestColumn) * stride;
  centers[center] = Math.imul(bestColumn << shift, clusterScale);
  centers[center + 1] = Math.imul(bestRow << shift, clusterScale);
  centers[center + CENTER_ORIGIN] = cellRow * constants.columns + cellColumn;
  centers[center + CENTER_SPREAD] = constants.firstSpread;
  for (let channel = 0; channel < stride; channel++)
    centers[center + CENTER_COLOR + channel] = features[from + channel];
}

/** Seeds every cell; in a warm frame, those whose seed has been replaced, so that new colours find a centre. */
export const seed: RowsStep<'features' | 'centers' | 'tiles'> = (arrays, { warm }, firstRow, endRow) => {
  const { width, height, columns, tileColumns } = arrays.constants;
  for (let row = firstRow; row < endRow; row++) {
    const tileRow = (seedPlace(arrays, row, height, 0) >> TILE_SHIFT) * tileColumns;
    for (let column = 0; column < columns; column++) {
      if (
        !warm ||
        arrays.tiles[tileRow + (seedPlace(arrays, column, width, staggerOf(arrays, row)) >> TILE_SHIFT)] & REPLACED
      )
        seedCluster(arrays, column, row);
    }
  }
};
