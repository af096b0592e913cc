// Rectangles of an image, and copies of them.

import type { Samples, Window } from '../../base/types.js';
import { newSamples } from '../../input/raw-image.js';

export const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

/** Whole rows, from `top` up to `end`. */
export const rowsOf = (width: number, top: number, end: number): Window => ({ left: 0, top, width, height: end - top });

/** `window` with a margin on each side, within an image of this size. */
export function widened(
  window: Window,
  [across, down]: readonly [number, number],
  size: Pick<Window, 'width' | 'height'>,
): Window {
  const [left, top] = [Math.max(window.left - across, 0), Math.max(window.top - down, 0)];
  return {
    left,
    top,
    width: Math.min(window.left + window.width + across, size.width) - left,
    height: Math.min(window.top + window.height + down, size.height) - top,
  };
}

/** The samples of a window whose corner lies on a lattice of this step. */
export function onLattice({ left, top, width, height }: Window, step: number): Window {
  return { left: left / step, top: top / step, width: Math.ceil(width / step), height: Math.ceil(height / step) };
}

export function moved(window: Window, { left, top }: Pick<Window, 'left' | 'top'>): Window {
  return { ...window, left: window.left + left, top: window.top + top };
}

export function unionOf(one: Window, other: Window): Window {
  const [left, top] = [Math.min(one.left, other.left), Math.min(one.top, other.top)];
  return {
    left,
    top,
    width: Math.max(one.left + one.width, other.left + other.width) - left,
    height: Math.max(one.top + one.height, other.top + other.height) - top,
  };
}

/** Two windows that meet across the longer side, at a multiple of `unit`; or none, if it is too short for that. */
export function halvesOf(window: Window, unit: number): Window[] {
  const [start, side] = window.width >= window.height ? (['left', 'width'] as const) : (['top', 'height'] as const);
  const half = roundUp(window[side] / 2, unit);
  if (half >= window[side]) return [];
  return [
    { ...window, [side]: half },
    { ...window, [start]: window[start] + half, [side]: window[side] - half },
  ];
}

/** The values of a window, row by row. */
export interface Patch<Data extends Samples = Samples> {
  data: Data;
  window: Window;
}

/** Copies `part`, which lies in both patches. */
export function copyPart(part: Window, from: Patch, to: Patch, channels = 1): void {
  const startOf = ({ window }: Patch, y: number): number =>
    ((y - window.top) * window.width + part.left - window.left) * channels;
  for (let y = part.top; y < part.top + part.height; y++) {
    const start = startOf(from, y);
    to.data.set(from.data.subarray(start, start + part.width * channels), startOf(to, y));
  }
}

/** An array that is used again and again, since new memory takes longer to get than to fill. */
export class Scratch<Data extends Samples> {
  constructor(private data: Data) {}

  /** Its old values are undefined. */
  take(length: number): Data {
    // Pages that are never written cost nothing.
    if (this.data.length < length) this.data = newSamples(this.data, Math.ceil(1.25 * length));
    return this.data.subarray(0, length) as Data;
  }

  /** A copy of `part`. */
  crop(part: Window, from: Patch, channels = 1): Data {
    const data = this.take(part.width * part.height * channels);
    copyPart(part, from, { data, window: part }, channels);
    return data;
  }
}
