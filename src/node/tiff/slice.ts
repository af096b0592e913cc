// A window of one slice: its stored samples, as what they stand for.

import type { Window } from '../../base/types.js';
import type { CheckedImage } from '../../input/raw-image.js';
import { describeBands, pickChannels } from '../bands.js';
import { type Plane, readBands, sparseMask } from './blocks.js';
import { fromYCbCr, invertGrey, lookUpPalette, stretchToBytes, toSrgb, unpremultiply } from './colors.js';
import type { Meaning } from './meaning.js';
import { PHOTOMETRIC } from './plain-tiff.js';
import type { RunSource } from './runs.js';

export interface Slice {
  /** One for each channel and time point that is kept as a page. */
  planes: Plane[];
  mask: Plane | undefined;
}

/** What is read of every slice and window. */
export interface Reading {
  source: RunSource;
  meaning: Meaning;
  /** Counted from 0. */
  chosen: number[];
  /** Whether palettes, inks and the like become RGB. Bands that were asked for by number do not. */
  convertsColor: boolean;
}

const FLOAT32_MAX = 3.4028234663852886e38;

/** Programs print the float32 extremes with too few digits, and store either. Both become the extreme, in place. */
function settleNodata({ data }: CheckedImage, nodata: number): number {
  const extreme = Math.sign(nodata) * FLOAT32_MAX;
  if (nodata === extreme || !(Math.abs(nodata / extreme - 1) < 1e-5)) return nodata;
  const rounded = Math.fround(nodata);
  for (let at = 0; at < data.length; at++) if (data[at] === rounded || data[at] === nodata) data[at] = extreme;
  return extreme;
}

async function readMask(source: RunSource, slice: Slice, window: Window): Promise<CheckedImage['mask']> {
  const present = sparseMask(slice.planes, window);
  if (!slice.mask) return present;
  const { data } = await readBands(source, [slice.mask], [0], window);
  const mask = present ?? new Uint8Array(data.length).fill(1);
  for (let pixel = 0; pixel < mask.length; pixel++) if (!data[pixel]) mask[pixel] = 0;
  return mask;
}

/** The chosen bands, with straight alpha, and with what the file says is missing. */
async function readSamples({ source, meaning, chosen }: Reading, slice: Slice, window: Window): Promise<CheckedImage> {
  const { roles, isPremultiplied, nodata } = meaning;
  const [{ layout }] = slice.planes;
  const needsAlpha = isPremultiplied && roles[chosen[chosen.length - 1]] !== 'alpha';
  const bands = needsAlpha ? [...chosen, roles.indexOf('alpha')] : chosen;
  const image = await readBands(source, slice.planes, bands, window, nodata);
  if (nodata !== undefined) image.nodata = settleNodata(image, nodata);
  const mask = await readMask(source, slice, window);
  if (mask) image.mask = mask;
  const channels = [...chosen.keys()];
  const colors = channels.filter((channel) => roles[chosen[channel]] !== 'alpha');
  if (isPremultiplied) unpremultiply(image, colors, layout);
  if (layout.photometric === PHOTOMETRIC.minIsWhite && meaning.isPicture)
    for (const channel of colors) invertGrey(image, channel, layout);
  return pickChannels(image, channels);
}

/** Nothing here depends on the samples that a window happens to hold, so all windows of a file mean the same. */
export async function readSlice(reading: Reading, slice: Slice, window: Window): Promise<CheckedImage> {
  const { meaning, chosen, convertsColor } = reading;
  const [{ layout }] = slice.planes;
  const { alpha, ...asData } = describeBands(chosen.map((band) => meaning.roles[band]));
  const stored = { ...(await readSamples(reading, slice, window)), alpha };
  if (convertsColor && layout.photometric === PHOTOMETRIC.palette)
    return toSrgb(await lookUpPalette(stored, layout), PHOTOMETRIC.rgb, meaning.profile);
  if (convertsColor && layout.photometric === PHOTOMETRIC.yCbCr)
    return toSrgb(fromYCbCr(stored), PHOTOMETRIC.rgb, meaning.profile);
  const image = layout.bits < 8 ? stretchToBytes(stored, layout) : stored;
  if (convertsColor) return toSrgb(image, layout.photometric, meaning.profile);
  if (asData.colorSpace) return { ...image, ...asData };
  const photometric = image.channels < 3 ? PHOTOMETRIC.minIsBlack : PHOTOMETRIC.rgb;
  // A profile describes samples that fill their bytes.
  return layout.bits % 8 ? image : toSrgb(image, photometric, meaning.profile);
}
