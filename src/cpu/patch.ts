// Points of the last frame's sketch, and how well they match this frame under a vector.

import { MASKED } from '../plan/layout.js';
import { MOST_MISMATCH, MOST_POINTS, SUBPIXEL_SHIFT, SUBPIXELS } from '../plan/motion-layout.js';
import type { Pass } from '../plan/passes.js';
import type { Uses } from './arrays.js';
import { magnitude } from './distance.js';
import { type ColorArrays, colorAt, greyOf, pointAt } from './sketch.js';

const MOST = MOST_POINTS * MOST_POINTS;
/** Each point's place in this frame's window, as x and y and as a pixel, and its grey. One patch is in hand at a time. */
const xs = /* @__PURE__ */ new Int32Array(MOST);
const ys = /* @__PURE__ */ new Int32Array(MOST);
const pixels = /* @__PURE__ */ new Int32Array(MOST);
const greys = /* @__PURE__ */ new Int32Array(MOST);
/** The sketch's columns that the patch spans. */
const columns = /* @__PURE__ */ new Int32Array(MOST_POINTS);

export const rounded = (subpixels: number): number => (subpixels + (SUBPIXELS >> 1)) >> SUBPIXEL_SHIFT;

export class Patch {
  /** The rectangle that the points are spread over, in the last frame's window. */
  left = 0;
  top = 0;
  width = 0;
  height = 0;
  count = 0;
  /** From `fit`: the sums of the points' greys in the two frames. */
  greyBefore = 0;
  greyAfter = 0;
  /** The bounds of the points in this frame's window. */
  private leastX = 0;
  private leastY = 0;
  private mostX = 0;
  private mostY = 0;

  /** Takes the points that stay in view under a vector; with `region` 0 or more, only those in that region. */
  gather(arrays: Uses<'lastSketch' | 'previous' | 'mask'>, pass: Pass, region: number, dx: number, dy: number): void {
    const { lastSketch, previous, mask } = arrays;
    const { width, height, masked } = arrays.constants;
    const { points, lastShift, lastWidth, lastHeight, lastLeft, lastTop } = pass;
    const sketchColumns = ((lastWidth - 1) >> lastShift) + 1;
    let across = 0;
    for (let index = 0, last = -1; index < points; index++) {
      const column = (this.left + ((((2 * index + 1) * this.width) / (2 * points)) | 0)) >> lastShift;
      const x = pointAt(column, lastShift, lastWidth) + lastLeft + dx;
      if (column !== last && column >= 0 && column < sketchColumns && x >= 0 && x < width) columns[across++] = column;
      last = column;
    }
    let count = 0;
    for (let index = 0, last = -1; index < points; index++) {
      const row = (this.top + ((((2 * index + 1) * this.height) / (2 * points)) | 0)) >> lastShift;
      const lastY = pointAt(row, lastShift, lastHeight);
      const y = (lastY + lastTop) | 0;
      const isUsed = row !== last && row >= 0 && row << lastShift < lastHeight && y + dy >= 0 && y + dy < height;
      last = row;
      for (let at = 0; isUsed && at < across; at++) {
        const lastX = pointAt(columns[at], lastShift, lastWidth);
        const color = lastSketch[(Math.imul(row, sketchColumns) + columns[at]) | 0];
        const x = (lastX + lastLeft) | 0;
        if (color === MASKED || (masked !== 0 && mask[(y + dy) * width + x + dx] === 0)) continue;
        xs[count] = x;
        ys[count] = y;
        pixels[count] = Math.imul(y, width) + x;
        greys[count] = greyOf(color);
        const isTaken = region < 0 ? 1 : +(previous[(Math.imul(lastY, lastWidth) + lastX) | 0] === region);
        count = (count + isTaken) | 0;
      }
    }
    this.count = count;
    if (count === 0) return;
    this.leastX = pointAt(columns[0], lastShift, lastWidth) + lastLeft;
    this.mostX = pointAt(columns[across - 1], lastShift, lastWidth) + lastLeft;
    this.leastY = ys[0];
    this.mostY = ys[count - 1];
  }

  /** The sum of the points' mismatches, or some sum of at least `limit`. */
  mismatch(arrays: Uses<ColorArrays>, dx: number, dy: number, limit: number): number {
    const { count } = this;
    let sum = 0;
    if (this.readsBytes(arrays, dx, dy, 0)) {
      const { bytes } = arrays;
      const offset = (Math.imul(dy, arrays.constants.width) + dx) | 0;
      for (let at = 0; at < count && sum < limit; at++) {
        const over = (magnitude((greyOf(bytes.read((pixels[at] + offset) | 0)) - greys[at]) | 0) - MOST_MISMATCH) | 0;
        sum = (sum + MOST_MISMATCH + (over & (over >> 31))) | 0;
      }
      return sum;
    }
    for (let at = 0; at < count && sum < limit; at++) {
      const color = colorAt(arrays, (xs[at] + dx) | 0, (ys[at] + dy) | 0);
      sum += color === MASKED ? MOST_MISMATCH >> 2 : Math.min(magnitude(greyOf(color) - greys[at]), MOST_MISMATCH);
    }
    return sum;
  }

  /**
   * One step of Lucas and Kanade, along each axis, for the part of a pixel beyond `vector`, which it updates.
   * `damping` holds a flat patch to the fraction that it has. Sums stay under 2^29.
   */
  fit(arrays: Uses<ColorArrays>, vector: { x: number; y: number }, damping: number): void {
    const dx = rounded(vector.x);
    const dy = rounded(vector.y);
    const { bytes } = arrays;
    const { width } = arrays.constants;
    const isPlain = this.readsBytes(arrays, dx, dy, 1);
    let pullX = 0;
    let pullY = 0;
    let energyX = 0;
    let energyY = 0;
    let shear = 0;
    let greyBefore = 0;
    let greyAfter = 0;
    for (let at = 0; at < this.count; at++) {
      const x = (xs[at] + dx) | 0;
      const y = (ys[at] + dy) | 0;
      const pixel = (Math.imul(y, width) + x) | 0;
      const middle = isPlain ? bytes.read(pixel) : colorAt(arrays, x, y);
      const left = isPlain ? bytes.read((pixel - 1) | 0) : colorAt(arrays, x - 1, y);
      const right = isPlain ? bytes.read((pixel + 1) | 0) : colorAt(arrays, x + 1, y);
      const above = isPlain ? bytes.read((pixel - width) | 0) : colorAt(arrays, x, y - 1);
      const below = isPlain ? bytes.read((pixel + width) | 0) : colorAt(arrays, x, y + 1);
      const error = (greys[at] - greyOf(middle)) | 0;
      greyBefore = (greyBefore + greys[at]) | 0;
      greyAfter = (greyAfter + (isPlain || middle >= 0 ? greyOf(middle) : greys[at])) | 0;
      if (magnitude(error) >= MOST_MISMATCH || (!isPlain && (middle | left | right | above | below) < 0)) continue;
      const slopeX = (greyOf(right) - greyOf(left)) | 0;
      const slopeY = (greyOf(below) - greyOf(above)) | 0;
      pullX = (pullX + Math.imul(error, slopeX)) | 0;
      pullY = (pullY + Math.imul(error, slopeY)) | 0;
      energyX = (energyX + Math.imul(slopeX, slopeX)) | 0;
      energyY = (energyY + Math.imul(slopeY, slopeY)) | 0;
      shear = (shear + Math.imul(slopeX, slopeY)) | 0;
    }
    const base = magnitude(shear) + damping;
    vector.x = refined(vector.x, pullX, energyX + base, damping);
    vector.y = refined(vector.y, pullY, energyY + base, damping);
    this.greyBefore = greyBefore;
    this.greyAfter = greyAfter;
  }

  /** Whether the moved points, and `rim` pixels around them, are all unmasked bytes within the window. */
  private readsBytes({ constants }: Uses, dx: number, dy: number, rim: number): boolean {
    const { width, height, masked, byteChannels } = constants;
    const isInside = this.leastX + dx >= rim && this.mostX + dx + rim < width;
    return masked === 0 && byteChannels !== 0 && isInside && this.leastY + dy >= rim && this.mostY + dy + rim < height;
  }
}

/** One axis of a vector after the step, which is rounded away from zero at halves and kept within 3/4 of a pixel. */
function refined(subpixels: number, errors: number, energy: number, damping: number): number {
  const whole = rounded(subpixels) << SUBPIXEL_SHIFT;
  const pull = (2 * SUBPIXELS * errors + Math.imul(damping, subpixels - whole)) | 0;
  const size = Math.min(((magnitude(pull) + (energy >> 1)) / energy) | 0, (3 * SUBPIXELS) >> 2);
  return (pull < 0 ? whole - size : whole + size) | 0;
}
