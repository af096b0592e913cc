// A sketch is the colour of one pixel in each square of a frame, as bytes. The next frame is matched against it.

import { LIKE_LIMIT, MASKED } from '../plan/layout.js';
import type { Uses } from './arrays.js';

export type ColorArrays = 'bytes' | 'levels' | 'mask';

/** Along an axis of `size` pixels, the pixel of one point of a sketch whose squares are 2^shift wide. */
export const pointAt = (point: number, shift: number, size: number): number =>
  Math.min(((point << shift) + ((1 << shift) >> 1)) | 0, (size - 1) | 0);

export const clamp = (value: number, last: number): number => Math.min(Math.max(value, 0), last);

export const greyOf = (color: number): number => ((color & 255) + ((color >> 8) & 255) + ((color >> 16) & 255)) | 0;

/** Every third channel is averaged into one byte. One channel fills all three. */
function foldLevels({ levels, constants }: Uses<'levels'>, pixel: number): number {
  const { channels, groups, likeLimit } = constants;
  const start = 4 * groups * pixel;
  const divisor = Math.max(likeLimit, 1) * (((channels + 2) / 3) | 0);
  let color = 0;
  for (let lane = 0; lane < 3; lane++) {
    let sum = 0;
    for (let channel = lane < channels ? lane : 0; channel < channels; channel += 3) sum += levels[start + channel];
    color |= Math.min(((sum * LIKE_LIMIT) / divisor) | 0, 255) << (8 * lane);
  }
  return color;
}

/** The nearest pixel of this frame as three bytes, or `MASKED`. */
export const colorAt = (arrays: Uses<ColorArrays>, x: number, y: number): number => {
  const { width, height, masked, byteChannels } = arrays.constants;
  const pixel = (Math.imul(clamp(y, (height - 1) | 0), width) + clamp(x, (width - 1) | 0)) | 0;
  if (masked !== 0 && arrays.mask[pixel] === 0) return MASKED;
  return byteChannels !== 0 ? arrays.bytes.read(pixel) & 0xffffff : foldLevels(arrays, pixel);
};
