// Which pixels lie on a boundary cannot be predicted, so `expand` and `refine` list them without a
// branch and settle them here, in a loop of their own. No other pixel is ever converted to Lab.

import { colorTables } from '../plan/color-tables.js';
import { CENTER_COLOR, TILE, TILE_SHIFT } from '../plan/layout.js';
import { convertBytes } from './color.js';
import { colorGap, furtherGap, spaceGap } from './distance.js';
import type { State } from './state.js';

/** 1 unless the bits are all zero. */
export function any(bits: number): number {
  return (bits | -bits) >>> 31;
}

/** What a pixel gains in a warm frame by siding with a pixel that shared its region in the last one. */
function marginAt(state: State, x: number, y: number): number {
  const { shift, latticeWidth, margin } = state.constants;
  const tilesAcross = (latticeWidth + TILE - 1) >> TILE_SHIFT;
  return Math.imul(state.still[(y >> (shift + TILE_SHIFT)) * tilesAcross + (x >> (shift + TILE_SHIFT))], margin);
}

/**
 * Settles the first `count` of `state.disputes`, all in row `y`. Each pixel takes the region of the
 * pixel `reach` before it, unless that of the one `reach` after is nearer. With `reach` 0,
 * `state.terms` gives each dispute those two offsets and a handicap for the second.
 */
export function settle(state: State, warm: number, count: number, y: number, reach: number): void {
  const { labels, previous, regionCenters, constants, bytes, ready, color, disputes, terms } = state;
  const { width, regionScale, byteChannels, channels } = constants;
  const stride = 4 * constants.groups;
  const tables = colorTables();
  const colors = byteChannels ? color : ready;
  const scaledY = Math.imul(y, regionScale);
  const rowStart = y * width;
  for (let index = 0; index < count; index++) {
    const x = disputes[index];
    const pixel = (rowStart + x) | 0;
    const beforePixel = (pixel + (reach ? -reach : terms[3 * index])) | 0;
    const afterPixel = (pixel + (reach ? reach : terms[3 * index + 1])) | 0;
    const before = labels[beforePixel];
    const after = labels[afterPixel];
    const beforeAt = Math.imul(before, CENTER_COLOR + stride);
    const afterAt = Math.imul(after, CENTER_COLOR + stride);
    if (byteChannels) convertBytes(tables, constants, bytes, pixel, color, 0);
    const at = byteChannels ? 0 : pixel * stride;
    const first = colors[at];
    const second = colors[at + 1];
    const third = colors[at + 2];
    const scaledX = Math.imul(x, regionScale);
    let gain =
      (colorGap(regionCenters, afterAt, first, second, third, true) -
        colorGap(regionCenters, beforeAt, first, second, third, true) +
        spaceGap(regionCenters, afterAt, scaledX, scaledY, true) -
        spaceGap(regionCenters, beforeAt, scaledX, scaledY, true)) |
      0;
    if (!reach) gain = (gain + terms[3 * index + 2]) | 0;
    if (channels > 3)
      gain +=
        furtherGap(state, regionCenters, afterAt, ready, at) - furtherGap(state, regionCenters, beforeAt, ready, at);
    if (warm) {
      const was = previous[pixel];
      gain += marginAt(state, x, y) * (any(previous[afterPixel] ^ was) - any(previous[beforePixel] ^ was));
    }
    labels[pixel] = before ^ ((before ^ after) & (gain >> 31));
  }
}
