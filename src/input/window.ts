import { inSlices, runNow, type Work } from '../base/pacer.js';
import type { Samples, Window } from '../base/types.js';
import { type CheckedImage, newSamples } from './raw-image.js';

/** A window through some slices. */
export interface Box extends Window {
  front: number;
  depth: number;
}

/** The smallest box that holds a mask; one pixel for an empty mask. */
export function* boundsOf(mask: Uint8Array, width: number, height: number, depth = 1): Work<Box> {
  let [left, top, front, right, bottom, back] = [width, height, depth, 0, 0, 0];
  yield* inSlices(width, height * depth, (firstRow, endRow) => {
    for (let row = firstRow; row < endRow; row++) {
      let first = 0;
      while (first < width && mask[row * width + first] === 0) first++;
      if (first === width) continue;
      let end = width;
      while (mask[row * width + end - 1] === 0) end--;
      const [y, z] = [row % height, Math.floor(row / height)];
      [left, top, front] = [Math.min(left, first), Math.min(top, y), Math.min(front, z)];
      [right, bottom, back] = [Math.max(right, end), Math.max(bottom, y + 1), z + 1];
    }
  });
  if (!right) return { left: 0, top: 0, front: 0, width: 1, height: 1, depth: 1 };
  return { left, top, front, width: right - left, height: bottom - top, depth: back - front };
}

/** `frameHeight` is needed only for a volume. */
export function* cropTo<Data extends Samples>(
  { left, top, front = 0, width, height, depth = 1 }: Window & Partial<Box>,
  data: Data,
  frameWidth: number,
  channels: number,
  frameHeight = 0,
): Work<Data> {
  const startOf = (row: number): number =>
    (((front + Math.floor(row / height)) * frameHeight + top + (row % height)) * frameWidth + left) * channels;
  const length = width * height * depth * channels;
  if (width === frameWidth && (depth === 1 || height === frameHeight))
    return data.subarray(startOf(0), startOf(0) + length) as Data;
  const cropped = newSamples(data, length);
  yield* inSlices(width, height * depth, (firstRow, endRow) => {
    for (let row = firstRow; row < endRow; row++)
      cropped.set(data.subarray(startOf(row), startOf(row) + width * channels), row * width * channels);
  });
  return cropped;
}

/** Part of a 2-D image. Whole rows share its memory. */
export function windowOf(image: CheckedImage, window: Window): CheckedImage {
  const { data, width, channels, mask } = image;
  const part = { width: window.width, height: window.height, data: runNow(cropTo(window, data, width, channels)) };
  return { ...image, ...part, ...(mask && { mask: runNow(cropTo(window, mask, width, 1)) }) };
}
