import { checkInteger, checkType } from '../base/errors.js';
import type { Samples, Window } from '../base/types.js';
import { type CheckedImage, newSamples } from '../input/raw-image.js';
import type { LevelSize } from './types.js';

export function checkWindow(window: Window, image: LevelSize): Window {
  checkType('window', window, typeof window === 'object' && window !== null, '{ left, top, width, height }');
  const left = checkInteger('window.left', window.left, 0, image.width - 1);
  const top = checkInteger('window.top', window.top, 0, image.height - 1);
  const width = checkInteger('window.width', window.width, 1, image.width - left);
  return { left, top, width, height: checkInteger('window.height', window.height, 1, image.height - top) };
}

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
