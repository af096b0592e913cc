import { checkInteger } from '../base/errors.js';
import { MAX_CHANNELS } from '../base/options.js';
import { type CheckedImage, newSamples } from '../input/raw-image.js';
import { damaged, unreadable } from './image-file.js';

/** What a band of a file holds. */
export type Role = 'grey' | 'red' | 'green' | 'blue' | 'alpha' | 'data';

export const RGB: readonly Role[] = ['red', 'green', 'blue'];

/** A header that claims more is not believed. */
const MAX_STORED_BANDS = 2 ** 20;

/**
 * The bands of a file that has `channels` planes at each of `times` time points, each plane with the bands `roles`.
 * Time points are no channels of one image unless the caller says so, by choosing `bands`.
 */
export function seriesRoles(
  roles: readonly Role[],
  channels: number,
  times: number,
  bands: readonly number[] | undefined,
): readonly Role[] {
  const each = roles.length * channels;
  if (each * times > MAX_STORED_BANDS) throw damaged(`its header lists ${each * times} bands`);
  if (times > 1 && !bands) {
    throw unreadable(
      `The file is a series of ${times} time points. Choose with bands: ${each > 1 ? `1 to ${each} are` : '1 is'} the first, and several are read as channels.`,
    );
  }
  if (channels * times === 1) return roles;
  const ofPlane = roles.map((role) => (role === 'alpha' ? 'data' : role));
  return Array.from({ length: each * times }, (_, band) => ofPlane[band % roles.length]);
}

/** The bands to read, counted from 0. `bands` counts from 1; the default is all of them, with alpha last. */
export function chooseBands(roles: readonly Role[], bands: readonly number[] | undefined): number[] {
  const chosen =
    bands?.map((band) => checkInteger('each of bands', band, 1, roles.length) - 1) ??
    [...roles.keys()].sort((a, b) => +(roles[a] === 'alpha') - +(roles[b] === 'alpha'));
  if (chosen.length > MAX_CHANNELS)
    throw unreadable(`The image has ${chosen.length} bands, and ${MAX_CHANNELS} is the most. Choose some with bands.`);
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
  const picked = newSamples(data, width * height * chosen.length);
  for (let from = 0, to = 0; to < picked.length; from += channels)
    for (let index = 0; index < chosen.length; index++) picked[to++] = data[from + chosen[index]];
  return { ...image, data: picked, channels: chosen.length };
}
