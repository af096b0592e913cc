import type { Pass } from '../plan/passes.js';
import { settle } from './dispute.js';
import { any } from './distance.js';
import type { State } from './state.js';

/**
 * Copies each labelled pixel of the row at `bottom` to the new pixel on its right. Lists the middle
 * column of each block between the rows at `top` and `bottom` whose corners disagree, and counts them.
 */
function findBlocks(
  labels: Int32Array,
  blocks: Int32Array,
  top: number,
  bottom: number,
  width: number,
  step: number,
): number {
  const span = step << 1;
  const end = (width - step) | 0;
  let count = 0;
  let left = labels[bottom];
  let leftDiffers = left ^ labels[top];
  let x = step | 0;
  for (; x < end; x = (x + span) | 0) {
    const right = labels[(bottom + x + step) | 0];
    const rightDiffers = right ^ labels[(top + x + step) | 0];
    labels[(bottom + x) | 0] = left;
    blocks[count] = x;
    count = (count + any(leftDiffers | rightDiffers | (left ^ right))) | 0;
    left = right;
    leftDiffers = rightDiffers;
  }
  // The last block may have no right side, or even no middle.
  if (x < width) labels[bottom + x] = left;
  blocks[count] = x;
  return count + 1;
}

/** Settles the pixels of row `y`, `offset` from the blocks' middles, whose neighbours at `reach` disagree. */
function settleBetween(state: State, pass: Pass, blockCount: number, offset: number, y: number, reach: number): void {
  const { labels, blocks, disputes } = state;
  const rowStart = y * state.constants.width;
  let count = 0;
  for (let index = 0; index < blockCount; index++) {
    const x = (blocks[index] + offset) | 0;
    disputes[count] = x;
    count = (count + any(labels[(rowStart + x - reach) | 0] ^ labels[(rowStart + x + reach) | 0])) | 0;
  }
  settle(state, pass, count, y, reach);
}

/** A middle follows its top and bottom where they agree, and else chooses between left and right. */
function settleMiddles(state: State, pass: Pass, blockCount: number, y: number): void {
  const { step } = pass;
  const { labels, blocks, disputes } = state;
  const { width } = state.constants;
  const down = step * width;
  let count = 0;
  for (let index = 0; index < blockCount && blocks[index] < width; index++) {
    const x = blocks[index];
    const pixel = (y * width + x) | 0;
    const top = labels[pixel];
    const left = labels[(pixel - step) | 0];
    const right = x + step < width ? labels[(pixel + step) | 0] : left;
    const split = any(top ^ labels[(pixel + down) | 0]);
    labels[pixel] = top ^ ((top ^ left) & -split);
    disputes[count] = x;
    count = (count + (split & any(left ^ right))) | 0;
  }
  settle(state, pass, count, y, step);
}

/**
 * Doubles the resolution. A new pixel takes the region of a labelled 4-neighbour, and two neighbours
 * that agree stay joined, so every region remains one piece.
 */
export function expand(state: State, pass: Pass, firstRow: number, endRow: number): void {
  const { labels, blocks } = state;
  const { width, height } = state.constants;
  const { step } = pass;
  const down = step * width;
  if (firstRow === 0) settleBetween(state, pass, findBlocks(labels, blocks, 0, 0, width, step) - 1, 0, 0, step);
  for (let y = (2 * firstRow + 1) * step; y < Math.min(2 * endRow * step, height); y += 2 * step) {
    const middle = y * width;
    labels.copyWithin(middle, middle - down, middle - down + width);
    if (y + step >= height) break;
    const count = findBlocks(labels, blocks, middle - down, middle + down, width, step);
    settleBetween(state, pass, count - 1, 0, y + step, step);
    settleBetween(state, pass, count, -step, y, down);
    settleMiddles(state, pass, count, y);
  }
}
