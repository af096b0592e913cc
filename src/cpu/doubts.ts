// When the resolution doubles, colour settles which of two regions a new cell is in. Which cells are in doubt cannot
// be predicted, so they are listed without a branch, and settled here in tight loops. No other pixel is converted to Lab.

import { CENTER_COLOR, CENTER_ORIGIN, CENTER_SHIFT, NEVER } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { Uses } from './arrays.js';
import { levelsToLab, writeLevels } from './color.js';
import { colorGap, furtherGap, magnitude } from './distance.js';

export type DoubtArrays = 'bytes' | 'levels' | 'previous' | 'regionCenters' | 'doubts' | 'colors' | 'changes';

/**
 * Writes a record of `doubts`. `cell` is 8 times the column, plus 1 in the lower row of the pair; the two bits between
 * are the caller's. The cell stays in `own` unless it is nearer to `rival` by over `lead`.
 */
export const noteDoubt = (
  doubts: Int32Array,
  index: number,
  cell: number,
  own: number,
  rival: number,
  lead: number,
) => {
  doubts[index << 2] = cell;
  doubts[(index << 2) | 1] = own;
  doubts[(index << 2) | 2] = rival;
  doubts[(index << 2) | 3] = lead;
};

/** The distance between two regions' colours. No pixel can favour one of them by more, nor ever cross a mask's edge. */
export const gapBetween = (
  centers: Int32Array,
  stride: number,
  channels: number,
  one: number,
  other: number,
): number => {
  if ((one | other) < 0) return NEVER;
  const at = (Math.imul(one, stride) + CENTER_COLOR) | 0;
  const otherAt = (Math.imul(other, stride) + CENTER_COLOR) | 0;
  let gap =
    magnitude((centers[at] - centers[otherAt]) | 0) +
    magnitude((centers[at | 1] - centers[otherAt | 1]) | 0) +
    magnitude((centers[at | 2] - centers[otherAt | 2]) | 0);
  for (let channel = 3; channel < channels; channel++)
    gap += magnitude(centers[at + channel] - centers[otherAt + channel]);
  return gap | 0;
};

/** The pixel, along one axis, in the middle of a cell. */
const middleOf = (cell: number, step: number, size: number): number =>
  Math.min((Math.imul(cell, step) + ((step - 1) >> 1)) | 0, (size - 1) | 0);

const pixelOf = (cell: number, pair: number, step: number, width: number, height: number): number =>
  (Math.imul(middleOf((pair << 1) | (cell & 1), step, height), width) + middleOf(cell >> 3, step, width)) | 0;

/** The lead of a doubt that colour cannot settle. It is listed only in a warm frame, for the last frame to settle. */
export const NO_COLOR = 1 << 30;

/** The region that a pixel was in, if moved back by a region's shift; -1 outside the last frame. */
const regionBefore = (
  previous: Int32Array,
  width: number,
  height: number,
  x: number,
  y: number,
  shift: number,
): number => {
  const lastX = (x - (shift >> 17)) | 0;
  const lastY = (y - ((shift << 15) >> 16)) | 0;
  return lastX >>> 0 < width && lastY >>> 0 < height ? previous[(Math.imul(lastY, width) + lastX) | 0] : -1;
};

/**
 * A cell that just one of its two regions has moved onto goes to that one. Unless both are firm, colour may overrule
 * that by the margin and the votes. Returns how many doubts remain, and how many changes it has listed.
 */
function keepSides(arrays: Uses<DoubtArrays>, pass: Pass, pair: number, listed: number) {
  const { previous, regionCenters, doubts, changes } = arrays;
  const { width, height, groups, merged } = arrays.constants;
  const { step, margin, lastWidth, lastHeight } = pass;
  const stride = CENTER_COLOR + (groups << 2);
  const upper = middleOf(2 * pair, step, height);
  const toLower = (middleOf(2 * pair + 1, step, height) - upper) | 0;
  let count = 0;
  let changed = 0;
  for (let at = 0; at < listed << 2; at += 4) {
    const cell = doubts[at];
    const own = doubts[at | 1];
    const rival = doubts[at | 2];
    const lead = doubts[at | 3];
    const x = middleOf(cell >> 3, step, width);
    const y = (upper + (toLower & -(cell & 1))) | 0;
    const ownShift = regionCenters[Math.imul(own, stride) | CENTER_SHIFT] & -merged;
    const rivalShift = regionCenters[Math.imul(rival, stride) | CENTER_SHIFT] & -merged;
    const was = regionBefore(previous, lastWidth, lastHeight, x, y, ownShift);
    const wasByRival = ownShift === rivalShift ? was : regionBefore(previous, lastWidth, lastHeight, x, y, rivalShift);
    const toOwn = +(was === regionCenters[Math.imul(own, stride) | CENTER_ORIGIN]);
    const toRival = +(wasByRival === regionCenters[Math.imul(rival, stride) | CENTER_ORIGIN]);
    const isSettled = +(lead === NO_COLOR) | (ownShift & rivalShift & (toOwn ^ toRival));
    changes[changed << 1] = cell;
    changes[(changed << 1) | 1] = rival;
    changed = (changed + (isSettled & toRival & ~toOwn)) | 0;
    // Votes against the last frame's side are dropped.
    const side = (toOwn - toRival) | 0;
    noteDoubt(doubts, count, cell, own, rival, ((lead & ~(Math.imul(lead, side) >> 31)) + Math.imul(side, margin)) | 0);
    count = (count + 1 - isSettled) | 0;
  }
  return { count, changed };
}

/** Fills `colors` with the first three channels of each doubt's middle pixel. */
export function loadColors(arrays: Uses<DoubtArrays>, step: number, pair: number, count: number): void {
  const { bytes, levels, colors, doubts } = arrays;
  const { width, height, byteChannels, levelLanes } = arrays.constants;
  const upper = Math.imul(middleOf(2 * pair, step, height), width);
  const toLower = (Math.imul(middleOf(2 * pair + 1, step, height), width) - upper) | 0;
  for (let at = 0; at < count << 2; at += 4) {
    const cell = doubts[at];
    const pixel = (upper + (toLower & -(cell & 1)) + middleOf(cell >> 3, step, width)) | 0;
    if (byteChannels !== 0) writeLevels(colors, at, bytes.read(pixel));
    else {
      const from = Math.imul(levelLanes, pixel);
      colors[at] = levels[from];
      colors[at | 1] = levelLanes > 1 ? levels[from | 1] : 0;
      colors[at | 2] = levelLanes > 1 ? levels[from | 2] : 0;
    }
  }
  if (!arrays.constants.raw) levelsToLab(colors, 0, 4 * count, arrays.constants);
}

function decide(arrays: Uses<DoubtArrays>, step: number, pair: number, count: number, changedBefore: number): number {
  const { regionCenters, levels, colors, doubts, changes } = arrays;
  const { width, height, channels, groups } = arrays.constants;
  const stride = (CENTER_COLOR + (groups << 2)) | 0;
  let changed = changedBefore | 0;
  for (let at = 0; at < count << 2; at += 4) {
    const own = Math.imul(doubts[at | 1], stride);
    const rival = Math.imul(doubts[at | 2], stride);
    const first = colors[at];
    const second = colors[at | 1];
    const third = colors[at | 2];
    const toRival = colorGap(regionCenters, rival, first, second, third, true);
    let balance = (doubts[at | 3] + toRival - colorGap(regionCenters, own, first, second, third, true)) | 0;
    if (channels > 3) {
      const from = 4 * groups * pixelOf(doubts[at], pair, step, width, height);
      balance +=
        furtherGap(arrays, regionCenters, rival, levels, from) - furtherGap(arrays, regionCenters, own, levels, from);
    }
    changes[changed << 1] = doubts[at];
    changes[(changed << 1) | 1] = doubts[at | 2];
    changed = (changed + (balance >>> 31)) | 0;
  }
  return changed;
}

/** Settles the doubts of one pair of rows. Lists in `changes` each cell that prefers its rival, and the rival. Counts them. */
export function settle(arrays: Uses<DoubtArrays>, pass: Pass, pair: number, listed: number): number {
  const { count, changed } = pass.warm ? keepSides(arrays, pass, pair, listed) : { count: listed, changed: 0 };
  loadColors(arrays, pass.step, pair, count);
  return decide(arrays, pass.step, pair, count, changed);
}
