import { CENTER_COLOR } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import type { RowsStep, Uses } from '../arrays.js';
import { any } from '../distance.js';
import { type DoubtArrays, gapBetween, NO_COLOR, noteDoubt, settle } from '../doubts.js';
import { type LevelArrays, type Levels, levelsOf } from '../levels.js';

/** Gives a row's children their parents' regions. Lists the parents that differ from one to the right or below, and counts them. */
function findBlocks({ from, to }: Levels, row: number, blocks: Int32Array): number {
  const parents = from.labels;
  const { labels } = to;
  const start = Math.imul(row, from.width);
  const last = (start + from.width - 1) | 0;
  const down = row + 1 < from.height ? from.width | 0 : 0;
  const firstPixel = Math.imul(row << 1, to.width);
  let pixel = firstPixel;
  let count = 0;
  let own = parents[start];
  let toBelow = own ^ parents[(start + down) | 0];
  for (let parent = (start + 1) | 0; parent <= last; parent = (parent + 1) | 0, pixel = (pixel + 2) | 0) {
    const right = parents[parent];
    const rightToBelow = right ^ parents[(parent + down) | 0];
    labels[pixel] = labels[(pixel + 1) | 0] = own;
    blocks[count] = parent - 1;
    count = (count + any((own ^ right) | toBelow | rightToBelow)) | 0;
    own = right;
    toBelow = rightToBelow;
  }
  labels.fill(own, pixel, firstPixel + to.width);
  if (2 * row + 1 < to.height) labels.copyWithin(firstPixel + to.width, firstPixel, firstPixel + to.width);
  blocks[count] = last;
  return count + any(toBelow);
}

/** Lists the pixels between two parents that differ, with the lower region as their own, or at a mask's edge their parent's. */
function findSides({ blocks, doubts }: Uses<'blocks' | 'doubts'>, { from }: Levels, row: number, blockCount: number) {
  const parents = from.labels;
  const start = Math.imul(row, from.width);
  const last = (start + from.width - 1) | 0;
  const down = row + 1 < from.height ? from.width | 0 : 0;
  let count = 0;
  for (let index = 0; index < blockCount; index++) {
    const parent = blocks[index];
    const own = parents[parent];
    const right = parents[parent < last ? (parent + 1) | 0 : parent];
    const below = parents[(parent + down) | 0];
    const cell = (parent - start) << 4;
    const toRight = (right - own) & ((right - own) >> 31) & ~(right >> 31);
    noteDoubt(doubts, count, cell | 8, (own + toRight) | 0, (right - toRight) | 0, 0);
    count = (count + any(own ^ right)) | 0;
    const toBelow = (below - own) & ((below - own) >> 31) & ~(below >> 31);
    noteDoubt(doubts, count, cell | 1, (own + toBelow) | 0, (below - toBelow) | 0, 0);
    count = (count + any(own ^ below)) | 0;
  }
  return count;
}

/** Gives each block's middle the region to its left, and lists those that have another to their right. */
function findMiddles(
  { blocks, doubts }: Uses<'blocks' | 'doubts'>,
  { from, to }: Levels,
  row: number,
  blockCount: number,
) {
  const parents = from.labels;
  const { labels } = to;
  const width = to.width | 0;
  const start = Math.imul(row, from.width);
  const down = row + 1 < from.height ? from.width | 0 : 0;
  const lowerRow = Math.imul((row << 1) | 1, width);
  let count = 0;
  for (let index = 0; index < blockCount; index++) {
    const parent = blocks[index];
    const x = ((parent - start) << 1) | 1;
    if (x >= width) break;
    const left = labels[(lowerRow + x - 1) | 0];
    labels[(lowerRow + x) | 0] = left;
    if (x + 1 === width) break;
    const right = labels[(lowerRow + x + 1) | 0];
    const bends = any(
      (parents[parent] ^ parents[(parent + down) | 0]) | (parents[(parent + 1) | 0] ^ parents[(parent + 1 + down) | 0]),
    );
    const toOwn = (right - left) & (((right - left) >> 31) ^ -bends) & ~((left | right) >> 31);
    noteDoubt(doubts, count, (x << 3) | 1, (left + toOwn) | 0, (right - toOwn) | 0, 0);
    count = (count + any(left ^ right)) | 0;
  }
  return count;
}

/** Gives each listed pixel its own region, or its rival where the two differ plainly and its colour is nearer to that. */
function choose(arrays: Uses<DoubtArrays>, pass: Pass, { to }: Levels, row: number, listed: number): void {
  const { regionCenters, doubts, changes } = arrays;
  const { channels, groups } = arrays.constants;
  const { labels } = to;
  const width = to.width | 0;
  const stride = (CENTER_COLOR + (groups << 2)) | 0;
  const start = Math.imul(row << 1, width);
  const warm = pass.warm | 0;
  const faintGap = pass.faintGap | 0;
  let count = 0;
  for (let at = 0; at < listed << 2; at += 4) {
    const cell = doubts[at];
    const own = doubts[at | 1];
    const rival = doubts[at | 2];
    labels[(start + (width & -(cell & 1)) + (cell >> 3)) | 0] = own;
    const isPlain = (faintGap - gapBetween(regionCenters, stride, channels, own, rival)) >>> 31;
    noteDoubt(doubts, count, cell, own, rival, NO_COLOR & (isPlain - 1));
    count = (count + (isPlain | warm)) | 0;
  }
  const changed = settle(arrays, pass, row, count);
  for (let at = 0; at < changed << 1; at += 2)
    labels[(start + (width & -(changes[at] & 1)) + (changes[at] >> 3)) | 0] = changes[at | 1];
}

/**
 * Doubles the resolution to pixels, in half the time of `expand`. Parents keep their first pixels, and a new pixel takes
 * the region of a 4-neighbour, so regions stay in one piece. Failing colour, the pixel between two parents takes the
 * lower region, and the middle of four takes the higher where the border bends: that draws straight diagonals.
 */
export const interpolate: RowsStep<DoubtArrays | LevelArrays | 'blocks'> = (arrays, pass, firstRow, endRow) => {
  const levels = levelsOf(arrays, pass);
  for (let row = firstRow; row < endRow; row++) {
    const blocks = findBlocks(levels, row, arrays.blocks);
    choose(arrays, pass, levels, row, findSides(arrays, levels, row, blocks));
    if (2 * row + 1 < levels.to.height) choose(arrays, pass, levels, row, findMiddles(arrays, levels, row, blocks));
  }
};
