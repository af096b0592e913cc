// Which pixels lie on a boundary cannot be predicted, so `expand` and `refine` list them without a
// branch and settle them here, in a loop of their own. No other pixel is ever converted to Lab.

import { CENTER_COLOR, CENTER_FOREBEAR, STILL, TILE_SHIFT } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { levelsToLab, writeLevels } from './color.js';
import { any, colorGap, furtherGap, spaceGap } from './distance.js';
import type { State } from './state.js';

// These two fill `state.colors` with the first three channels of each disputed pixel.

function loadBytes({ bytes, colors, disputes }: State, count: number, rowStart: number): void {
  const start = rowStart | 0;
  for (let index = 0; index < count; index++)
    writeLevels(colors, index << 2, bytes.read((start + disputes[index]) | 0));
}

function loadLevels({ constants, levels, colors, disputes }: State, count: number, rowStart: number): void {
  for (let index = 0; index < count; index++) {
    const from = 4 * constants.groups * (rowStart + disputes[index]);
    for (let channel = 0; channel < 3; channel++) colors[4 * index + channel] = levels[from + channel];
  }
}

/**
 * In a still tile a pixel stays in the region that it was in. Every fourth frame a strong enough colour
 * may overrule that. Leaves the disputes that remain, with their terms, and counts them.
 */
function keepSides(state: State, frame: number, count: number, y: number, reach: number): number {
  const { labels, previous, regionCenters, tiles, disputes, terms } = state;
  const { width, shift, tileColumns, margin, groups } = state.constants;
  const centerStride = CENTER_COLOR + 4 * groups;
  const tileShift = (shift + TILE_SHIFT) | 0;
  const tileRow = Math.imul(y >> tileShift, tileColumns);
  const isFirm = any(((y >> tileShift) + frame) & 3);
  const rowStart = Math.imul(y, width);
  let open = 0;
  for (let index = 0; index < count; index++) {
    const x = disputes[index];
    const pixel = (rowStart + x) | 0;
    const ahead = reach ? reach | 0 : terms[2 * index];
    let side = 0;
    if (tiles[tileRow + (x >> tileShift)] & STILL) {
      const before = labels[(pixel - reach) | 0];
      const after = labels[(pixel + ahead) | 0];
      const was = previous[pixel];
      const notBefore = any(regionCenters[Math.imul(before, centerStride) | CENTER_FOREBEAR] ^ was);
      side = any(regionCenters[Math.imul(after, centerStride) | CENTER_FOREBEAR] ^ was) - notBefore;
      if (side & isFirm) {
        labels[pixel] = before ^ ((before ^ after) & (side >> 31));
        continue;
      }
    }
    terms[2 * open + 1] = (reach ? 0 : terms[2 * index + 1]) + Math.imul(side, margin);
    terms[2 * open] = ahead;
    disputes[open++] = x;
  }
  return open;
}

/** What the channels after the third add to the case for the region whose centre is at `after`. */
function furtherGain(state: State, pixel: number, before: number, after: number): number {
  const { regionCenters, levels } = state;
  const at = 4 * state.constants.groups * pixel;
  return furtherGap(state, regionCenters, after, levels, at) - furtherGap(state, regionCenters, before, levels, at);
}

function decide(state: State, count: number, y: number, reach: number, hasTerms: boolean): void {
  const { labels, regionCenters, colors, disputes, terms } = state;
  const { width, channels, groups } = state.constants;
  const regionScale = state.constants.regionScale | 0;
  const centerStride = (CENTER_COLOR + 4 * groups) | 0;
  const scaledY = Math.imul(y, regionScale);
  const rowStart = Math.imul(y, width);
  const back = reach | 0;
  for (let index = 0; index < count; index++) {
    const x = disputes[index];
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
    if (channels > 3) gain += furtherGain(state, pixel, beforeAt, afterAt);
    labels[pixel] = before ^ ((before ^ after) & (gain >> 31));
  }
}

/**
 * Settles the first `listed` of `state.disputes`, all in row `y`. Each pixel takes the region of the
 * pixel `reach` before it, unless that of the one `reach` after is nearer. With `reach` 0 it
 * keeps its own, and `state.terms` gives each dispute the offset of a rival and the rival's handicap.
 */
export function settle(state: State, { warm, frame }: Pass, listed: number, y: number, reach: number): void {
  const { constants } = state;
  const count = warm ? keepSides(state, frame, listed, y, reach) : listed;
  (constants.byteChannels ? loadBytes : loadLevels)(state, count, y * constants.width);
  if (!constants.raw) levelsToLab(state.colors, 0, 4 * count, constants);
  decide(state, count, y, reach, warm !== 0 || reach === 0);
}
