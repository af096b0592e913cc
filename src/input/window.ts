import { inSlices, type Work } from '../base/pacer.js';
import type { Samples, Window } from '../base/types.js';

/** The smallest window that holds a mask; one pixel for an empty mask. */
export function* boundsOf(mask: Uint8Array, width: number, height: number): Work<Window> {
  let [left, top, right, bottom] = [width, height, 0, 0];
  yield* inSlices(width, height, (firstRow, endRow) => {
    for (let y = firstRow; y < endRow; y++) {
      let first = 0;
      while (first < width && mask[y * width + first] === 0) first++;
      if (first === width) continue;
      let end = width;
      while (mask[y * width + end - 1] === 0) end--;
      [left, top, right, bottom] = [Math.min(left, first), Math.min(top, y), Math.max(right, end), y + 1];
    }
  });
  return right ? { left, top, width: right - left, height: bottom - top } : { left: 0, top: 0, width: 1, height: 1 };
}

export function* cropTo<Data extends Samples>(
  { left, top, width, height }: Window,
  data: Data,
  frameWidth: number,
  channels: number,
): Work<Data> {
  if (width === frameWidth) return data.subarray(top * width * channels, (top + height) * width * channels) as Data;
  const cropped = new (data.constructor as new (length: number) => Data)(width * height * channels);
  yield* inSlices(width, height, (firstRow, endRow) => {
    for (let y = firstRow; y < endRow; y++) {
      const start = ((top + y) * frameWidth + left) * channels;
      cropped.set(data.subarray(start, start + width * channels), y * width * channels);
    }
  });
  return cropped;
}
