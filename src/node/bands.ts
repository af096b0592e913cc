import { checkInteger } from '../base/errors.js';
import { MAX_CHANNELS } from '../base/options.js';
import type { Samples } from '../base/types.js';
import { type CheckedImage, checkSampleCount } from '../input/raw-image.js';
import { unreadable } from './image-file.js';

/** What a band of a file holds. */
export type Role = 'grey' | 'red' | 'green' | 'blue' | 'alpha' | 'data';

export const RGB: readonly Role[] = ['red', 'green', 'blue'];

/** Zeros, in the same kind of array as `data`. */
export function samplesLike<T extends Samples>(data: T, length: number): T {
  return new (data.constructor as new (length: number) => T)(length);
}

/** The bands to read, counted from 0. `bands` counts from 1; the default is all of them, with alpha last. */
export function chooseBands(
  { width, height }: { width: number; height: number },
  roles: readonly Role[],
  bands: readonly number[] | undefined,
): number[] {
  const chosen =
    bands?.map((band) => checkInteger('each of bands', band, 1, roles.length) - 1) ??
    [...roles.keys()].sort((a, b) => +(roles[a] === 'alpha') - +(roles[b] === 'alpha'));
  if (chosen.length > MAX_CHANNELS)
    throw unreadable(`The image has ${chosen.length} bands, and ${MAX_CHANNELS} is the most. Choose some with bands.`);
  checkSampleCount(width, height, chosen.length);
  return chosen;
}

/** Bands are colour only as grey alone or as red, green and blue in that order; alpha may follow. */
export function describeBands(roles: readonly Role[]): { alpha: boolean; colorSpace?: 'raw' } {
  const alpha = roles.length > 1 && roles.at(-1) === 'alpha';
  const colors = (alpha ? roles.slice(0, -1) : roles).join();
  return colors === 'grey' || colors === RGB.join() ? { alpha } : { alpha, colorSpace: 'raw' };
}

/** The channels `chosen`, counted from 0, in that order. */
export function pickChannels(image: CheckedImage, chosen: readonly number[]): CheckedImage {
  const { data, channels, width, height } = image;
  if (chosen.length === channels && chosen.every((channel, index) => channel === index)) return image;
  const picked = samplesLike(data, width * height * chosen.length);
  for (let from = 0, to = 0; to < picked.length; from += channels)
    for (let index = 0; index < chosen.length; index++) picked[to++] = data[from + chosen[index]];
  return { ...image, data: picked, channels: chosen.length };
}
