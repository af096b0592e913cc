import type { Samples, Window } from '../base/types.js';
import { type CheckedImage, newSamples } from '../input/raw-image.js';

/** A copy of part of a 2-D image. */
export function crop(image: CheckedImage, { left, top, width, height }: Window): CheckedImage {
  function cut<T extends Samples>(whole: T, channels: number): T {
    const part = newSamples(whole, width * height * channels);
    for (let row = 0; row < height; row++) {
      const from = ((top + row) * image.width + left) * channels;
      part.set(whole.subarray(from, from + width * channels), row * width * channels);
    }
    return part;
  }
  const { data, channels, mask } = image;
  return { ...image, width, height, data: cut(data, channels), ...(mask && { mask: cut(mask, 1) }) };
}
