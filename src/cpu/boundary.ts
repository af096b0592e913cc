// Which pixels lie on a boundary cannot be predicted, so `expand` and `refine` list them without a
// branch and settle them here, in a loop of their own. No other pixel is ever converted to Lab.

import { CENTER_COLOR, CENTER_ORIGIN, STILL, TILE_SHIFT } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { Uses } from './arrays.js';
import { levelsToLab, writeLevels } from './color.js';
import { any, colorGap, furtherGap, spaceGap } from './distance.js';

export type BoundaryArrays = Uses<
  'bytes' | 'levels' | 'labels' | 'previous' | 'tiles' | 'regionCenters' | 'undecided' | 'terms' | 'colors'
>;

// These two fill `arrays.colors` with the first three channels of each undecided pixel.

function loadBytes(
  { bytes, colors, undecided }: Uses<'bytes' | 'colors' | 'undecided'>,
  count: number,
  rowStart: number,
): void {
  const start = rowStart | 0;
  for (let index = 0; index < count; index++)
    writeLevels(colors, index << 2, bytes.read((start + undecided[index]) | 0));
}

function loadLevels(
  { constants, levels, colors, undecided }: Uses<'levels' | 'colors' | 'undecided'>,
  count: number,
  rowStart: number,
): void {
  for (let index = 0; index < count; index++) {
    const from = 4 * constants.groups * (rowStart + undecided[index]);
    for (let channel = 0; channel < 3; channel++) colors[4 * index + channel] = levels[from + channel];
  }
}

/**
 * In a still tile a pixel stays in the region that it was in. Every fourth frame a strong enough colour
 * may overrule that. Leaves the pixels that remain, with their terms, and counts them.
 */
function keepSides(arrays: BoundaryArrays, { frame, margin }: Pass, count: number, y: number, reach: number): number {
  const { labels, previous, regionCenters, tiles, undecided, terms } = arrays;
  const { width, shift, tileColumns, groups } = arrays.constants;
  const centerStride = CENTER_COLOR + 4 * groups;
  const tileShift = (shift + TILE_SHIFT) | 0;
  const tileRow = Math.imul(y >> tileShift, tileColumns);
  const isFirm = any(((y >> tileShift) + frame) & 3);
  const rowStart = Math.imul(y, width);
  let open = 0;
  for (let index = 0; index < count; index++) {
    const x = undecided[index];
    const pixel = (rowStart + x) | 0;
    const ahead = reach ? reach | 0 : terms[2 * index];
    let side = 0;
    if (tiles[tileRow + (x >> tileShift)] & STILL) {
      const before = labels[(pixel - reach) | 0];
      const after = labels[(pixel + ahead) | 0];
      const was = previous[pixel];
      const notBefore = any(regionCenters[Math.imul(before, centerStride) | CENTER_ORIGIN] ^ was);
      side = any(regionCenters[Math.imul(after, centerStride) | CENTER_ORIGIN] ^ was) - notBefore;
      if (side & isFirm) {
        labels[pixel] = before ^ ((before ^ after) & (side >> 31));
        continue;
      }
    }
    terms[2 * open + 1] = (reach ? 0 : terms[2 * index + 1]) + Math.imul(side, margin);
    terms[2 * open] = ahead;
    undecided[open++] = x;
  }
  return open;
}

/** What the channels after the third add to the case for the region whose centre is at `after`. */
function furtherGain(arrays: Uses<'regionCenters' | 'levels'>, pixel: number, before: number, after: number): number {
  const { regionCenters, levels } = arrays;
  const at = 4 * arrays.constants.groups * pixel;
  return furtherGap(arrays, regionCenters, after, levels, at) - furtherGap(arrays, regionCenters, before, levels, at);
}

function decide(arrays: BoundaryArrays, count: number, y: number, reach: number, hasTerms: boolean): void {
  const { labels, regionCenters, colors, undecided, terms } = arrays;
  const { width, channels, groups } = arrays.constants;
  const regionScale = arrays.constants.regionScale | 0;
  const centerStride = (CENTER_COLOR + 4 * groups) | 0;
  const scaledY = Math.imul(y, regionScale);
  const rowStart = Math.imul(y, width);
  const back = reach | 0;
  for (let index = 0; index < count; index++) {
    const x = undecided[index];
    const pixel = (rowStart + x) | 0;
    const before = labels[(pixel - back) | 0];
    const after = labels[(pixel + (hasTerms ? terms[2 * index] : back)) | 0];
    const beforeAt = Math.imul(before, centerStride);
    const afterAt = Math.imul(after, centerStride);
    const first = colors[index << 2];
    const second = colors[(index << 2) | 1];
    const third = colors[(index << 2) | 2];
    const scaledX = Math.imul(x, regionScale);
    const toAfter =
      colorGap(regionCenters, afterAt, first, second, third, true) +
      spaceGap(regionCenters, afterAt, scaledX, scaledY, true);
    const toBefore =
      colorGap(regionCenters, beforeAt, first, second, third, true) +
      spaceGap(regionCenters, beforeAt, scaledX, scaledY, true);
    let gain = (toAfter - toBefore + (hasTerms ? terms[2 * index + 1] : 0)) | 0;
    if (channels > 3) gain += furtherGain(arrays, pixel, beforeAt, afterAt);
    labels[pixel] = before ^ ((before ^ after) & (gain >> 31));
  }
}

/**
 * Settles the first `listed` of `arrays.undecided`, all in row `y`. Each pixel takes the region of the
 * pixel `reach` before it, unless that of the one `reach` after is nearer. With `reach` 0 it
 * keeps its own, and `arrays.terms` gives each the offset of a candidate and a cost to add to it.
 */
export function settle(arrays: BoundaryArrays, pass: Pass, listed: number, y: number, reach: number): void {
  const { constants } = arrays;
  const count = pass.warm ? keepSides(arrays, pass, listed, y, reach) : listed;
  (constants.byteChannels ? loadBytes : loadLevels)(arrays, count, y * constants.width);
  if (!constants.raw) levelsToLab(arrays.colors, 0, 4 * count, constants);
  decide(arrays, count, y, reach, pass.warm !== 0 || reach === 0);
}
