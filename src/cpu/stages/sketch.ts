import type { RowsStep } from '../arrays.js';
import { type ColorArrays, colorAt, pointAt } from '../sketch.js';

/** Keeps a sparse copy of the frame for the next one. */
export const sketch: RowsStep<ColorArrays | 'sketch'> = (arrays, { step, gridColumns }, firstRow, endRow) => {
  const { sketch: colors } = arrays;
  const { width, height } = arrays.constants;
  const shift = 31 - Math.clz32(step);
  for (let row = firstRow; row < endRow; row++) {
    const y = pointAt(row, shift, height);
    const start = Math.imul(row, gridColumns);
    for (let column = 0; column < gridColumns; column++)
      colors[(start + column) | 0] = colorAt(arrays, pointAt(column, shift, width), y);
  }
};
