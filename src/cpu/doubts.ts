// When the resolution doubles, colour settles which of two regions a new cell is in. Which cells are in doubt cannot
// be predicted, so they are listed without a branch, and settled here in tight loops. No other pixel is converted to Lab.

import { CENTER_COLOR, CENTER_ORIGIN, NEVER, STILL, TILE_SHIFT } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { Uses } from './arrays.js';
import { levelsToLab, writeLevels } from './color.js';
import { any, colorGap, furtherGap, magnitude } from './distance.js';

export type DoubtArrays = 'bytes' | 'levels' | 'previous' | 'tiles' | 'regionCenters' | 'doubts' | 'colors' | 'changes';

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

/**
 * In a still tile a cell takes the region that it was in. Every fourth frame a strong enough colour may
 * overrule that. Returns how many doubts remain, and how many changes it has listed.
 */
function keepSides(arrays: Uses<DoubtArrays>, { step, frame, margin }: Pass, pair: number, listed: number) {
  const { previous, regionCenters, tiles, doubts, changes } = arrays;
  const { width, height, shift, tileColumns, groups } = arrays.constants;
  const stride = CENTER_COLOR + (groups << 2);
  const tileShift = (shift + TILE_SHIFT) | 0;
  const tileRow = (2 * pair * step) >> tileShift;
  const isFirm = any((tileRow + frame) & 3);
  let count = 0;
  let changed = 0;
  for (let at = 0; at < listed << 2; at += 4) {
    const cell = doubts[at];
    const own = doubts[at | 1];
    const rival = doubts[at | 2];
    let side = 0;
    if (tiles[Math.imul(tileRow, tileColumns) + (middleOf(cell >> 3, step, width) >> tileShift)] & STILL) {
      const was = previous[pixelOf(cell, pair, step, width, height)];
      const notOwn = any(regionCenters[Math.imul(own, stride) | CENTER_ORIGIN] ^ was);
      side = any(regionCenters[Math.imul(rival, stride) | CENTER_ORIGIN] ^ was) - notOwn;
    }
    changes[changed << 1] = cell;
    changes[(changed << 1) | 1] = rival;
    changed = (changed + ((side >>> 31) & isFirm)) | 0;
    noteDoubt(doubts, count, cell, own, rival, doubts[at | 3] + Math.imul(side, margin));
    count = (count + 1 - (side & isFirm)) | 0;
  }
  return { count, changed };
}

/** Fills `colors` with the first three channels of each doubt's middle pixel. */
function loadColors(arrays: Uses<DoubtArrays>, step: number, pair: number, count: number): void {
  const { bytes, levels, colors, doubts } = arrays;
  const { width, height, byteChannels, groups } = arrays.constants;
  const upper = Math.imul(middleOf(2 * pair, step, height), width);
  const toLower = (Math.imul(middleOf(2 * pair + 1, step, height), width) - upper) | 0;
  for (let at = 0; at < count << 2; at += 4) {
    const cell = doubts[at];
    const pixel = (upper + (toLower & -(cell & 1)) + middleOf(cell >> 3, step, width)) | 0;
    if (byteChannels !== 0) writeLevels(colors, at, bytes.read(pixel));
    else for (let channel = 0; channel < 3; channel++) colors[at + channel] = levels[4 * groups * pixel + channel];
  }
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
  if (!arrays.constants.raw) levelsToLab(arrays.colors, 0, 4 * count, arrays.constants);
  return decide(arrays, pass.step, pair, count, changed);
}
