import type { Pass } from '../../plan/passes.js';
import type { RowsStep, Uses } from '../arrays.js';
import { type BoundaryArrays, settle } from '../boundary.js';
import { any } from '../distance.js';

type ExpandArrays = BoundaryArrays & Uses<'blocks' | 'band' | 'bands'>;

/**
 * Copies each labelled pixel of the row at `bottom` to the new pixel on its right, in the row at `target`. Lists the middle
 * column of each block between the rows at `top` and `bottom` whose corners disagree, and counts them.
 */
function findBlocks(
  labels: Int32Array,
  blocks: Int32Array,
  top: number,
  bottom: number,
  target: number,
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
    labels[(target + x) | 0] = left;
    blocks[count] = x;
    count = (count + any(leftDiffers | rightDiffers | (left ^ right))) | 0;
    left = right;
    leftDiffers = rightDiffers;
  }
  // The last block may have no right side, or even no middle.
  if (x < width) labels[target + x] = left;
  blocks[count] = x;
  return count + 1;
}

/** Settles the pixels of row `y`, `offset` from the blocks' middles, whose neighbours at `reach` disagree. */
function settleBetween(
  arrays: ExpandArrays,
  pass: Pass,
  blockCount: number,
  offset: number,
  y: number,
  reach: number,
): void {
  const { labels, blocks, undecided } = arrays;
  const rowStart = y * arrays.constants.width;
  let count = 0;
  for (let index = 0; index < blockCount; index++) {
    const x = (blocks[index] + offset) | 0;
    undecided[count] = x;
    count = (count + any(labels[(rowStart + x - reach) | 0] ^ labels[(rowStart + x + reach) | 0])) | 0;
  }
  settle(arrays, pass, count, y, reach);
}

/** A middle follows its top and bottom where they agree, and else chooses between left and right. */
function settleMiddles(arrays: ExpandArrays, pass: Pass, blockCount: number, y: number): void {
  const { step } = pass;
  const { labels, blocks, undecided } = arrays;
  const { width } = arrays.constants;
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
    undecided[count] = x;
    count = (count + (split & any(left ^ right))) | 0;
  }
  settle(arrays, pass, count, y, step);
}

/** Each band's top row comes first, since the band above it reads that row too. */
export function expandTopRows(arrays: ExpandArrays, pass: Pass): void {
  const { width } = arrays.constants;
  for (const band of arrays.bands) {
    const y = 2 * pass.step * band.firstRow;
    const count = findBlocks(arrays.labels, arrays.blocks, y * width, y * width, y * width, width, pass.step);
    settleBetween(arrays, pass, count - 1, 0, y, pass.step);
  }
}

/**
 * Doubles the resolution. A new pixel takes the region of a labelled 4-neighbour, and two neighbours
 * that agree stay joined, so every region remains one piece.
 */
export const expand: RowsStep<keyof ExpandArrays> = (arrays, pass, firstRow, endRow) => {
  const { labels, blocks } = arrays;
  const { width, height } = arrays.constants;
  const { step } = pass;
  const down = step * width;
  for (let y = (2 * firstRow + 1) * step; y < Math.min(2 * endRow * step, height); y += 2 * step) {
    const middle = y * width;
    // The next band's top row is done. Its copies go to the middle row instead, and are overwritten.
    const isOwn = y + step < 2 * step * arrays.band.endRow;
    const target = isOwn ? middle + down : middle;
    const count = y + step < height ? findBlocks(labels, blocks, middle - down, middle + down, target, width, step) : 0;
    labels.copyWithin(middle, middle - down, middle - down + width);
    if (count === 0) break;
    if (isOwn) settleBetween(arrays, pass, count - 1, 0, y + step, step);
    settleBetween(arrays, pass, count, -step, y, down);
    settleMiddles(arrays, pass, count, y);
  }
};
