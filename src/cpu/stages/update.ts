import {
  CENTER_COLOR,
  CENTER_SPREAD,
  CENTER_Z,
  CONVERGED,
  SUM_COLOR,
  SUM_COUNT,
  SUM_SPREAD,
  SUM_X,
  SUM_Y,
  SUM_Z,
  sumStride,
} from '../../plan/layout.js';
import { gatherSums, type RowsStep, type Uses } from '../arrays.js';
import { seedCluster, staggerOf } from './seed.js';

/** The mean position, to 1/256 pixel, times `scale`. */
function scaledMean(sum: number, count: number, scale: number): number {
  const whole = Math.floor(sum / count);
  const fraction = Math.floor(((sum - whole * count) * 256) / count);
  return (Math.imul(whole, scale) + (scale >> 8) * fraction + (((scale & 255) * fraction) >> 8)) | 0;
}

/** Whether a mean position lies over 3/8 of a cell from the middle of cell `cell`, plus `quarters` of a cell. */
function hasDrifted(sum: number, count: number, cell: number, cellLength: number, quarters: number): boolean {
  const seed = cell * cellLength + (cellLength >> 1) + quarters * (cellLength >> 2);
  return Math.abs(Math.floor(sum / count) - seed) > (3 * cellLength) >> 3;
}

function resetEmpty(arrays: Uses<'centers'>, center: number, column: number, row: number): void {
  const { centers } = arrays;
  const { cellWidth, cellHeight, parkDistance, clusterScaleX, clusterScaleY, channels, zeroFirst, zeroOthers } =
    arrays.constants;
  centers[center] = Math.imul(Math.max(column * cellWidth - parkDistance, 0), clusterScaleX);
  centers[center + 1] = Math.imul(Math.max(row * cellHeight - parkDistance, 0), clusterScaleY);
  for (let channel = 0; channel < channels; channel++)
    centers[center + CENTER_COLOR + channel] = channel ? zeroOthers : zeroFirst;
}

/** Moves each centre to the mean of its samples. A video's frame reseeds the empty and the stray. */
export const update: RowsStep<'features' | 'centers' | 'threads'> = (arrays, { warm, reseed }, firstRow, endRow) => {
  const { threads, centers, constants } = arrays;
  const { sums, counters } = threads[0];
  if (counters[CONVERGED]) return;
  const { columns, channels, cellWidth, cellHeight, clusterScaleX, clusterScaleY, clusterScaleZ } = constants;
  const fields = sumStride(channels);
  const [start, end] = [firstRow * columns * fields, endRow * columns * fields];
  // The spread is a maximum, not a sum.
  for (const other of threads.slice(1)) {
    for (let at = start + SUM_SPREAD; at < end; at += fields) {
      sums[at] = Math.max(sums[at], other.sums[at]);
      other.sums[at] = 0;
    }
  }
  gatherSums(threads, 'sums', start, end);
  for (let row = firstRow; row < endRow; row++) {
    for (let column = 0; column < columns; column++) {
      const cluster = row * columns + column;
      const from = cluster * fields;
      const center = cluster * (CENTER_COLOR + 4 * constants.groups);
      const count = sums[from + SUM_COUNT];
      const spread = sums[from + SUM_SPREAD];
      sums[from + SUM_SPREAD] = 0;
      if (
        reseed &&
        (count === 0 ||
          hasDrifted(sums[from + SUM_X], count, column, cellWidth, staggerOf(arrays, row)) ||
          hasDrifted(sums[from + SUM_Y], count, row, cellHeight, 0))
      ) {
        seedCluster(arrays, column, row);
      } else if (count > 0) {
        centers[center] = scaledMean(sums[from + SUM_X], count, clusterScaleX);
        centers[center + 1] = scaledMean(sums[from + SUM_Y], count, clusterScaleY);
        if (constants.depth > 1) centers[center + CENTER_Z] = scaledMean(sums[from + SUM_Z], count, clusterScaleZ);
        if (spread > 0)
          centers[center + CENTER_SPREAD] = Math.max(spread >> constants.spreadShift, constants.leastSpread);
        for (let channel = 0; channel < channels; channel++) {
          centers[center + CENTER_COLOR + channel] = (sums[from + SUM_COLOR + channel] + (count >> 1)) / count;
        }
      } else if (constants.vlfeat) resetEmpty(arrays, center, column, row);
      for (let field = 0; reseed && !warm && field < fields; field++) sums[from + field] = 0;
    }
  }
};
