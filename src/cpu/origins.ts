// Which region of the last frame has moved onto a pixel.

import { MASKED } from '../plan/layout.js';
import {
  ALTERED,
  ALTERED_MISMATCHES,
  CARRIED_SHIFT,
  FRONT_BONUS,
  LIKE_BLOCKS,
  MOTION_FIELDS,
  MOTION_MISMATCH,
  MOTION_SHIFT_X,
  MOTION_SHIFT_Y,
  UNCOVERED,
  UNCOVERED_COST,
} from '../plan/motion-layout.js';
import type { Pass } from '../plan/passes.js';
import type { Uses } from './arrays.js';
import { magnitude } from './distance.js';
import { type ColorArrays, clamp, colorAt, pointAt } from './sketch.js';

/** `blocks` and `undecided` hold the best claim so far to each square of a row, and its cost. */
export type OriginArrays = ColorArrays | 'previous' | 'lastSketch' | 'motions' | 'blocks' | 'undecided';

/** Where the records of the blocks around the pixel in hand start, but for those whose shift is like an earlier one's. */
const starts = /* @__PURE__ */ new Int32Array(4);

/** The larger gap between the shifts of two records. */
const shiftGap = (motions: Int32Array, one: number, other: number): number =>
  Math.max(
    magnitude((motions[one | MOTION_SHIFT_X] - motions[other | MOTION_SHIFT_X]) | 0),
    magnitude((motions[one | MOTION_SHIFT_Y] - motions[other | MOTION_SHIFT_Y]) | 0),
  );

function listStarts(motions: Int32Array, pass: Pass, across: number, down: number): number {
  const { parentColumns, parentRows, parentRecord } = pass;
  let count = 0;
  for (let corner = 0; corner < 4; corner++) {
    const row = clamp(down - 1 + (corner >> 1), parentRows - 1);
    const at =
      (parentRecord + row * parentColumns + clamp(across - 1 + (corner & 1), parentColumns - 1)) * MOTION_FIELDS;
    let isNew = true;
    for (let earlier = 0; earlier < count; earlier++) isNew &&= shiftGap(motions, at, starts[earlier]) > LIKE_BLOCKS;
    if (isNew) starts[count++] = at;
  }
  return count;
}

/** The pixel that stands for a square, along one axis. The passes after the merge decide it exactly. */
export const middleOf = (square: number, step: number, size: number): number =>
  Math.min((Math.imul(square, step) + (step > 2 ? step >> 1 : 0)) | 0, (size - 1) | 0);

/** 0 if either colour is masked. */
const changeBetween = (before: number, after: number): number =>
  (magnitude((before & 255) - (after & 255)) +
    magnitude(((before >> 8) & 255) - ((after >> 8) & 255)) +
    magnitude((before >> 16) - (after >> 16))) &
  ~((before | after) >> 31);

/**
 * Looks back along one block's shift for a region, and then along that region's own. If the region found there
 * moves alike, it claims the pixel, and of several claims the one that changed least wins. With none, the pixel has
 * been uncovered, and gets the nearby region that moves most like the camera.
 */
function claimSpan(arrays: Uses<OriginArrays>, pass: Pass, y: number, first: number, end: number, start: number): void {
  const { motions, previous, lastSketch, bytes, blocks: origins, undecided: costs } = arrays;
  const { width, height, masked, byteChannels } = arrays.constants;
  const { step, lastWidth, lastHeight, lastShift, firstRecord } = pass;
  const right = (lastWidth - 1) | 0;
  const bottom = (lastHeight - 1) | 0;
  const isPlain = masked === 0 && byteChannels !== 0;
  const limit = (pass.outlier + ALTERED_MISMATCHES * motions[MOTION_MISMATCH]) >> 4;
  const startX = motions[start | MOTION_SHIFT_X];
  const guessRow = Math.imul(clamp((y - motions[start | MOTION_SHIFT_Y]) | 0, bottom), lastWidth);
  // All that follows from the guess is kept until the guess changes.
  let lastGuess = MASKED;
  let guessAt = 0;
  let dx = 0;
  let lastRow = 0;
  let sketchRow = 0;
  let movedY = 0;
  let bonus = 0;
  let isRowInside = false;
  for (let square = first | 0; square < end; square++) {
    const x = middleOf(square, step, width);
    const guess = previous[(guessRow + clamp((x - startX) | 0, right)) | 0];
    if (guess === MASKED) continue;
    if (guess !== lastGuess) {
      lastGuess = guess;
      guessAt = Math.imul(firstRecord + guess, MOTION_FIELDS);
      dx = motions[guessAt | MOTION_SHIFT_X];
      const dy = motions[guessAt | MOTION_SHIFT_Y];
      const lastY = clamp((y - dy) | 0, bottom);
      isRowInside = lastY + dy === y;
      lastRow = Math.imul(lastY, lastWidth);
      sketchRow = Math.imul(lastY >> lastShift, (right >> lastShift) + 1);
      movedY = clamp((pointAt(lastY >> lastShift, lastShift, lastHeight) + dy) | 0, (height - 1) | 0);
      bonus = shiftGap(motions, guessAt, 0) > 1 ? FRONT_BONUS : 0;
    }
    const lastX = clamp((x - dx) | 0, right);
    let region = previous[(lastRow + lastX) | 0];
    const regionAt = Math.imul(firstRecord + region, MOTION_FIELDS);
    const isAlike = region === guess || (region !== MASKED && shiftGap(motions, regionAt, guessAt) <= 1);
    let flags = UNCOVERED;
    let cost: number;
    if (isAlike && isRowInside && ((lastX + dx) | 0) === x) {
      const movedX = clamp((pointAt(lastX >> lastShift, lastShift, lastWidth) + dx) | 0, (width - 1) | 0);
      const after = isPlain
        ? bytes.read((Math.imul(movedY, width) + movedX) | 0) & 0xffffff
        : colorAt(arrays, movedX, movedY);
      const change = changeBetween(lastSketch[(sketchRow + (lastX >> lastShift)) | 0], after);
      flags = ALTERED & ((limit - change) >> 31);
      cost = (change - bonus) | 0;
    } else {
      if (region === MASKED || shiftGap(motions, guessAt, 0) < shiftGap(motions, regionAt, 0)) region = guess;
      cost = (UNCOVERED_COST + shiftGap(motions, Math.imul(firstRecord + region, MOTION_FIELDS), 0)) | 0;
    }
    if (cost >= costs[square]) continue;
    costs[square] = cost;
    origins[square] = ((region + 1) << CARRIED_SHIFT) | flags;
  }
}

/** Lists in `blocks` the origins of a row of squares, `pass.step` wide. */
export function findOrigins(arrays: Uses<OriginArrays>, pass: Pass, row: number, squares: number): void {
  const { width, height } = arrays.constants;
  const { step, parentSide, lastLeft, lastTop } = pass;
  const y = middleOf(row, step, height);
  // Blocks are counted from the middle of one before the first.
  const down = (Math.max(y - lastTop + (parentSide >> 1), 0) / parentSide) | 0;
  arrays.blocks.fill(UNCOVERED, 0, squares);
  arrays.undecided.fill(1 << 30, 0, squares);
  for (let first = 0, end = 0; first < squares; first = end) {
    const across = (Math.max(middleOf(first, step, width) - lastLeft + (parentSide >> 1), 0) / parentSide) | 0;
    const spanEnd = (across + 1) * parentSide - (parentSide >> 1) + lastLeft;
    end = Math.min((spanEnd / step) | 0, squares);
    while (end < squares && middleOf(end, step, width) < spanEnd) end++;
    const count = listStarts(arrays.motions, pass, across, down);
    for (let index = 0; index < count; index++) claimSpan(arrays, pass, y, first, end, starts[index]);
  }
}
