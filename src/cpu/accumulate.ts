import { SUM_COLOR, SUM_COUNT, SUM_X, SUM_Y, SUM_Z } from '../plan/layout.js';
import type { Uses } from './arrays.js';

/** Adds a lattice sample to a cluster's sums, or with `sign` -1 takes it out. */
export function accumulate(
  arrays: Uses<'features' | 'sums' | 'slice'>,
  cluster: number,
  column: number,
  row: number,
  sign: number,
): void {
  const { sums, features } = arrays;
  const { channels, groups, latticeWidth, shift, depth } = arrays.constants;
  const to = cluster * (SUM_COLOR + channels);
  const from = (row * latticeWidth + column) * 4 * groups;
  sums[to + SUM_COUNT] += sign;
  sums[to + SUM_X] += Math.imul(sign, column << shift);
  sums[to + SUM_Y] += Math.imul(sign, row << shift);
  if (depth > 1) sums[to + SUM_Z] += Math.imul(sign, arrays.slice);
  sums[to + SUM_COLOR] += Math.imul(sign, features[from]);
  if (channels > 1) sums[to + SUM_COLOR + 1] += Math.imul(sign, features[from | 1]);
  if (channels > 2) sums[to + SUM_COLOR + 2] += Math.imul(sign, features[from | 2]);
  for (let channel = 3; channel < channels; channel++)
    sums[to + SUM_COLOR + channel] += Math.imul(sign, features[from + channel]);
}

/** Only samples that change cluster touch the sums; integer sums make that exact. */
export function moveSample(
  arrays: Uses<'features' | 'sums' | 'slice'>,
  from: number,
  to: number,
  column: number,
  row: number,
): void {
  if (from >= 0) accumulate(arrays, from, column, row, -1);
  accumulate(arrays, to, column, row, 1);
}
