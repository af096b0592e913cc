// Which pixels lie on a boundary cannot be predicted, so `expand` and `refine` list them without a
// branch and settle them here, in a loop of their own. No other pixel is ever converted to Lab.

import { CENTER_COLOR, TILE, TILE_SHIFT } from '../plan/layout.js';
import { levelsToLab, writeLevels } from './color.js';
import { any, colorGap, furtherGap, spaceGap } from './distance.js';
import type { State } from './state.js';

/** What a pixel gains in a warm frame by siding with a pixel that shared its region in the last one. */
const marginAt = (state: State, x: number, y: number): number => {
  const { shift, latticeWidth, margin } = state.constants;
  const tilesAcross = (latticeWidth + TILE - 1) >> TILE_SHIFT;
  return Math.imul(state.still[(y >> (shift + TILE_SHIFT)) * tilesAcross + (x >> (shift + TILE_SHIFT))], margin);
};

/** Fills `state.colors` with the first three channels of each disputed pixel. */
function loadColors(state: State, count: number, rowStart: number): void {
  const { constants, bytes, levels, colors, disputes } = state;
  const { byteChannels, groups } = constants;
  for (let index = 0; byteChannels > 0 && index < count; index++) {
    writeLevels(colors, index << 2, bytes.read((rowStart + disputes[index]) | 0));
  }
  for (let index = 0; byteChannels === 0 && index < count; index++) {
    const from = 4 * groups * (rowStart + disputes[index]);
    for (let channel = 0; channel < 3; channel++) colors[4 * index + channel] = levels[from + channel];
  }
  if (!constants.raw) levelsToLab(colors, 0, 4 * count, constants);
}

/** What only some jobs add to each dispute's handicap: further channels, and a warm frame's margin. */
function addFurtherTerms(state: State, warm: number, count: number, y: number): void {
  const { labels, previous, regionCenters, levels, disputes, terms } = state;
  const { width, channels, groups } = state.constants;
  for (let index = 0; index < count; index++) {
    const pixel = y * width + disputes[index];
    const before = pixel + terms[3 * index];
    const after = pixel + terms[3 * index + 1];
    if (channels > 3) {
      terms[3 * index + 2] +=
        furtherGap(state, regionCenters, labels[after] * (CENTER_COLOR + 4 * groups), levels, 4 * groups * pixel) -
        furtherGap(state, regionCenters, labels[before] * (CENTER_COLOR + 4 * groups), levels, 4 * groups * pixel);
    }
    if (warm) {
      const side = any(previous[after] ^ previous[pixel]) - any(previous[before] ^ previous[pixel]);
      terms[3 * index + 2] += Math.imul(marginAt(state, disputes[index], y), side);
    }
  }
}

/**
 * Settles the first `count` of `state.disputes`, all in row `y`. Each pixel takes the region of the
 * pixel `reach` before it, unless that of the one `reach` after is nearer. With `reach` 0,
 * `state.terms` gives each dispute those two offsets and a handicap for the second.
 */
export function settle(state: State, warm: number, count: number, y: number, reach: number): void {
  const { labels, regionCenters, colors, disputes, terms } = state;
  const { width, regionScale, channels, groups } = state.constants;
  const centerStride = CENTER_COLOR + 4 * groups;
  const scaledY = Math.imul(y, regionScale);
  const rowStart = Math.imul(y, width);
  const [back, ahead] = [-reach | 0, reach | 0];
  const hasFurther = warm !== 0 || channels > 3;
  for (let at = 0; hasFurther && reach > 0 && at < 3 * count; at += 3) {
    terms[at] = -reach;
    terms[at + 1] = reach;
    terms[at + 2] = 0;
  }
  if (hasFurther) addFurtherTerms(state, warm, count, y);
  const hasTerms = hasFurther || reach === 0;
  loadColors(state, count, rowStart);

  for (let index = 0; index < count; index++) {
    const x = disputes[index];
    const pixel = (rowStart + x) | 0;
    const before = labels[(pixel + (hasTerms ? terms[3 * index] : back)) | 0];
    const after = labels[(pixel + (hasTerms ? terms[3 * index + 1] : ahead)) | 0];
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
    const gain = (toAfter - toBefore + (hasTerms ? terms[3 * index + 2] : 0)) | 0;
    labels[pixel] = before ^ ((before ^ after) & (gain >> 31));
  }
}
