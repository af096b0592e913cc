import type { RowsStep } from '../arrays.js';
import { findOrigins, middleOf, type OriginArrays } from '../origins.js';

/** Pairs the new region of the middle pixel of each square with its origin. */
export const trace: RowsStep<OriginArrays | 'labels' | 'traces'> = (arrays, pass, firstRow, endRow) => {
  const { labels, traces, blocks: origins } = arrays;
  const { width, height } = arrays.constants;
  const { step, gridColumns } = pass;
  for (let row = firstRow; row < endRow; row++) {
    findOrigins(arrays, pass, row, gridColumns);
    const start = middleOf(row, step, height) * width;
    for (let column = 0, to = 2 * row * gridColumns; column < gridColumns; column++, to += 2) {
      traces[to] = labels[start + middleOf(column, step, width)];
      traces[to + 1] = origins[column];
    }
  }
};
