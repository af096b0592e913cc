import { CENTER_COLOR, CENTER_SPREAD, SUM_COLOR, SUM_COUNT, SUM_SPREAD, SUM_X, SUM_Y } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { seedCluster } from './seed.js';
import type { State } from './state.js';

/** The mean position, to 1/256 pixel, times `scale`. */
function scaledMean(sum: number, count: number, scale: number): number {
  const whole = Math.floor(sum / count);
  const fraction = Math.floor(((sum - whole * count) * 256) / count);
  return (Math.imul(whole, scale) + (scale >> 8) * fraction + (((scale & 255) * fraction) >> 8)) | 0;
}

/** Whether a mean position lies over 3/8 of a cell from the middle of cell `cell`. */
function hasDrifted(sum: number, count: number, cell: number, cellSize: number): boolean {
  return Math.abs(Math.floor(sum / count) - cell * cellSize - (cellSize >> 1)) > (3 * cellSize) >> 3;
}

function park(state: State, center: number, column: number, row: number): void {
  const { centers } = state;
  const { cellSize, parkDistance, clusterScale, channels, zeroFirst, zeroOthers } = state.constants;
  centers[center] = Math.imul(Math.max(column * cellSize - parkDistance, 0), clusterScale);
  centers[center + 1] = Math.imul(Math.max(row * cellSize - parkDistance, 0), clusterScale);
  for (let channel = 0; channel < channels; channel++)
    centers[center + CENTER_COLOR + channel] = channel ? zeroOthers : zeroFirst;
}

/** Moves each centre to the mean of its samples. A video's frame reseeds the empty and the stray. */
export function update(state: State, { warm, reseed }: Pass, firstRow: number, endRow: number): void {
  if (state.converged) return;
  const { sums, centers, constants } = state;
  const { columns, channels, cellSize, clusterScale } = constants;
  for (let row = firstRow; row < endRow; row++) {
    for (let column = 0; column < columns; column++) {
      const cluster = row * columns + column;
      const from = cluster * (SUM_COLOR + channels);
      const center = cluster * (CENTER_COLOR + 4 * constants.groups);
      const count = sums[from + SUM_COUNT];
      const spread = sums[from + SUM_SPREAD];
      sums[from + SUM_SPREAD] = 0;
      if (
        reseed &&
        (count === 0 ||
          hasDrifted(sums[from + SUM_X], count, column, cellSize) ||
          hasDrifted(sums[from + SUM_Y], count, row, cellSize))
      ) {
        seedCluster(state, column, row);
      } else if (count > 0) {
        centers[center] = scaledMean(sums[from + SUM_X], count, clusterScale);
        centers[center + 1] = scaledMean(sums[from + SUM_Y], count, clusterScale);
        if (spread > 0)
          centers[center + CENTER_SPREAD] = Math.max(spread >> constants.spreadShift, constants.leastSpread);
        for (let channel = 0; channel < channels; channel++) {
          centers[center + CENTER_COLOR + channel] = (sums[from + SUM_COLOR + channel] + (count >> 1)) / count;
        }
      } else if (constants.vlfeat) park(state, center, column, row);
      for (let field = 0; reseed && !warm && field < SUM_COLOR + channels; field++) sums[from + field] = 0;
    }
  }
}
