import { checkInteger, checkType } from '../base/errors.js';
import type { Window } from '../base/types.js';
import { type CheckedImage, copyOf } from '../input/raw-image.js';
import { windowOf } from '../input/window.js';
import type { LevelSize } from './types.js';

export function checkWindow(window: Window, image: LevelSize): Window {
  checkType('window', window, typeof window === 'object' && window !== null, '{ left, top, width, height }');
  const left = checkInteger('window.left', window.left, 0, image.width - 1);
  const top = checkInteger('window.top', window.top, 0, image.height - 1);
  const width = checkInteger('window.width', window.width, 1, image.width - left);
  return { left, top, width, height: checkInteger('window.height', window.height, 1, image.height - top) };
}

/** A copy of part of a 2-D image. */
export function crop(image: CheckedImage, window: Window): CheckedImage {
  const part = windowOf(image, window);
  if (window.width < image.width) return part;
  return { ...part, data: copyOf(part.data), ...(part.mask && { mask: copyOf(part.mask) }) };
}
