import type { Pass } from '../plan/passes.js';
import { any, settle } from './dispute.js';
import type { State } from './state.js';

/** Labels the pixels between the labelled ones of row `y`. */
function expandRow(state: State, { step, warm }: Pass, y: number): void {
  const { labels, disputes } = state;
  const { width } = state.constants;
  const rowStart = y * width;
  let count = 0;
  let left = labels[rowStart];
  let x = step;
  for (; ((x + step) | 0) < width; x = (x + 2 * step) | 0) {
    const right = labels[(rowStart + x + step) | 0];
    labels[(rowStart + x) | 0] = left;
    disputes[count] = x;
    count = (count + any(left ^ right)) | 0;
    left = right;
  }
  if (x < width) labels[rowStart + x] = left;
  settle(state, warm, count, y, step);
}

/** Labels row `y` from the finished rows `step` above and below it. */
function expandBetweenRows(state: State, { step, warm }: Pass, y: number): void {
  const { labels, disputes } = state;
  const { width, height } = state.constants;
  const rowStart = y * width;
  const down = step * width;
  labels.copyWithin(rowStart, rowStart - down, rowStart - down + width);
  if (y + step >= height) return;

  // Pixels under a labelled one come first; the ones between them follow, from all four sides.
  let count = 0;
  for (let x = 0; x < width; x = (x + 2 * step) | 0) {
    disputes[count] = x;
    count = (count + any(labels[(rowStart + x) | 0] ^ labels[(rowStart + x + down) | 0])) | 0;
  }
  settle(state, warm, count, y, down);

  count = 0;
  for (let x = step; x < width; x = (x + 2 * step) | 0) {
    disputes[count] = x;
    count = (count + any(labels[(rowStart + x) | 0] ^ labels[(rowStart + x + down) | 0])) | 0;
  }
  let open = 0;
  for (let index = 0; index < count; index++) {
    const x = disputes[index];
    const pixel = (rowStart + x) | 0;
    const left = labels[pixel - step];
    const right = x + step < width ? labels[pixel + step] : left;
    labels[pixel] = left;
    disputes[open] = x;
    open = (open + any(left ^ right)) | 0;
  }
  settle(state, warm, open, y, step);
}

/**
 * Doubles the resolution. A new pixel takes the region of a labelled 4-neighbour, and two neighbours
 * that agree stay joined, so every region remains one piece.
 */
export function expand(state: State, pass: Pass, firstRow: number, endRow: number): void {
  const { height } = state.constants;
  const { step } = pass;
  if (firstRow === 0) expandRow(state, pass, 0);
  for (let y = (2 * firstRow + 1) * step; y < Math.min(2 * endRow * step, height); y += 2 * step) {
    if (y + step < height) expandRow(state, pass, y + step);
    expandBetweenRows(state, pass, y);
  }
}
