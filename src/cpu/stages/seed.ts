import { CENTER_COLOR, CENTER_ORIGIN, CENTER_SPREAD, CENTER_Z, REPLACED, TILE_SHIFT } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';

/** The seed of cell `cell` on an axis of `size` pixels: its middle, plus `quarters` of a cell. */
function seedPixel({ constants }: Uses, cell: number, cellLength: number, size: number, quarters: number): number {
  const start = cell * cellLength;
  const span = Math.min(cellLength, size - start);
  const offset = constants.vlfeat ? (cellLength + 1) >> 1 : (span >> 1) + quarters * (span >> 2);
  return Math.min(start + offset, size - 1);
}

/** Quarters of a cell by which the seeds of a row lie right of their middles, or those of a layer right and below. */
export function staggerOf({ constants }: Uses, row: number): number {
  return constants.staggered * (2 * (row & 1) - 1);
}

function seedColumn(arrays: Uses, column: number, row: number): number {
  const { cellWidth, width, shift } = arrays.constants;
  return seedPixel(arrays, column, cellWidth, width, staggerOf(arrays, row)) >> shift;
}

function seedRow(arrays: Uses, row: number, layer: number): number {
  const { cellHeight, height, shift, layers } = arrays.constants;
  return seedPixel(arrays, row, cellHeight, height, layers > 1 ? staggerOf(arrays, layer) : 0) >> shift;
}

/** Within the slice whose rows start at `first`. */
function gradient(arrays: Uses<'features'>, column: number, row: number, first: number): number {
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
      features[((first + row) * latticeWidth + right) * stride + channel] -
      features[((first + row) * latticeWidth + left) * stride + channel];
    const down =
      features[((first + below) * latticeWidth + column) * stride + channel] -
      features[((first + above) * latticeWidth + column) * stride + channel];
    sum += across * across + down * down;
  }
  return sum;
}

/** Puts a cluster's centre at its cell's seed, or at the lowest gradient around it. */
export function seedCluster(
  arrays: Uses<'features' | 'centers'>,
  cellColumn: number,
  cellRow: number,
  layer = 0,
): void {
  const { constants, centers, features } = arrays;
  const { latticeWidth, latticeHeight, shift } = constants;
  const middleColumn = seedColumn(arrays, cellColumn, constants.layers > 1 ? layer : cellRow);
  const middleRow = seedRow(arrays, cellRow, layer);
  const slice = seedPixel(arrays, layer, constants.cellDepth, constants.depth, 0);
  const first = slice * latticeHeight;
  let bestColumn = middleColumn;
  let bestRow = middleRow;
  if (constants.perturb) {
    // Ties go to the middle; VLFeat gives them to the first in raster order.
    let least = constants.vlfeat ? Infinity : gradient(arrays, middleColumn, middleRow, first);
    for (let row = Math.max(middleRow - 1, 0); row < Math.min(middleRow + 2, latticeHeight); row++) {
      for (let column = Math.max(middleColumn - 1, 0); column < Math.min(middleColumn + 2, latticeWidth); column++) {
        const value = gradient(arrays, column, row, first);
        if (value >= least) continue;
        least = value;
        bestColumn = column;
        bestRow = row;
      }
    }
  }
  const stride = 4 * constants.groups;
  const cluster = (layer * constants.rows + cellRow) * constants.columns + cellColumn;
  const center = cluster * (CENTER_COLOR + stride);
  const from = ((first + bestRow) * latticeWidth + bestColumn) * stride;
  centers[center] = Math.imul(bestColumn << shift, constants.clusterScaleX);
  centers[center + 1] = Math.imul(bestRow << shift, constants.clusterScaleY);
  if (constants.depth > 1) centers[center + CENTER_Z] = Math.imul(slice, constants.clusterScaleZ);
  else centers[center + CENTER_ORIGIN] = cluster;
  centers[center + CENTER_SPREAD] = constants.firstSpread;
  for (let channel = 0; channel < stride; channel++)
    centers[center + CENTER_COLOR + channel] = features[from + channel];
}

/** Seeds every cell; in a warm frame, those whose seed has been replaced, so that new colours find a centre. */
export const seed: RowsStep<'features' | 'centers' | 'tiles'> = (arrays, { warm }, firstRow, endRow) => {
  const { columns, rows, tileColumns } = arrays.constants;
  for (let row = firstRow; row < endRow; row++) {
    const tileRow = warm && (seedRow(arrays, row, 0) >> TILE_SHIFT) * tileColumns;
    for (let column = 0; column < columns; column++) {
      if (!warm || arrays.tiles[tileRow + (seedColumn(arrays, column, row) >> TILE_SHIFT)] & REPLACED)
        seedCluster(arrays, column, row % rows, (row / rows) | 0);
    }
  }
};
