// Which cells of the grid lie at and around a pixel.

import type { Constants } from '../plan/constants.js';

/** The cells around a pixel end with the one that holds the pixel this far ahead. */
export const leadOf = (cellLength: number, reach: number): number => (cellLength * (reach - 1)) >> 1;

/** Along an axis of `cells` cells: the first of those around a pixel, and the one after the last. */
export function cellsAround(pixel: number, cellLength: number, cells: number, reach: number): [number, number] {
  const last = ((pixel + leadOf(cellLength, reach)) / cellLength) | 0;
  return [Math.max(last - reach + 1, 0), Math.min(last + 1, cells)];
}

/** The cell that holds a lattice sample. */
export function cellAt(constants: Constants, column: number, row: number, slice: number): number {
  const { shift, cellWidth, cellHeight, cellDepth, columns, rows } = constants;
  const cellRow = ((slice / cellDepth) | 0) * rows + (((row << shift) / cellHeight) | 0);
  return cellRow * columns + (((column << shift) / cellWidth) | 0);
}
