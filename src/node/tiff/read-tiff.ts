// Loaded only when a TIFF is met.

import { checkSize } from '../../base/options.js';
import type { CheckedImage } from '../../input/raw-image.js';
import { chooseBands, describeBands, pickChannels } from '../bands.js';
import { type OpenFile, throwDamaged } from '../image-file.js';
import { readPicture, readPictureHeader } from '../read-picture.js';
import type { ImageHeader } from '../types.js';
import { readBands } from './blocks.js';
import { codecOf } from './codecs.js';
import { fromYCbCr, invertGrey, lookUpPalette, stretchToBytes, toSrgb, unpremultiply } from './colors.js';
import { findImage } from './directories.js';
import { checkBlocks, type Layout, readLayout } from './layout.js';
import { type Meaning, readMeaning } from './meaning.js';
import { turnUpright, uprightSize } from './orient.js';
import { PHOTOMETRIC } from './single-strip.js';

interface Tiff {
  layout: Layout;
  maskLayout: Layout | undefined;
  meaning: Meaning;
}

const FLOAT32_MAX = 3.4028234663852886e38;

async function readTags(file: OpenFile): Promise<Tiff> {
  const { image, mask } = await findImage(file);
  const layout = await readLayout(image);
  return { layout, maskLayout: mask && (await readLayout(mask)), meaning: await readMeaning(layout) };
}

/** All that can be known, and refused, without decoding. */
async function openTiff(file: OpenFile, bands: readonly number[] | undefined): Promise<Tiff & { chosen: number[] }> {
  const tiff = await readTags(file).catch(throwDamaged);
  const { layout, maskLayout, meaning } = tiff;
  checkSize(layout.width, layout.height);
  const chosen = chooseBands(layout, meaning.roles, bands);
  for (const part of maskLayout ? [layout, maskLayout] : [layout]) {
    codecOf(part);
    checkBlocks(part, file.size);
  }
  return { ...tiff, chosen };
}

/** Programs print the float32 extremes with too few digits to read back. */
function storedNodata({ data }: CheckedImage, nodata: number): number {
  const extreme = Math.sign(nodata) * FLOAT32_MAX;
  return Math.abs(nodata / extreme - 1) < 1e-5 && data.includes(extreme) ? extreme : nodata;
}

/** The chosen bands, with straight alpha, and with what the file says is missing. */
async function readSamples(
  file: OpenFile,
  { layout, maskLayout, meaning }: Tiff,
  chosen: number[],
): Promise<CheckedImage> {
  const { roles, isPremultiplied, nodata } = meaning;
  const needsAlpha = isPremultiplied && roles[chosen[chosen.length - 1]] !== 'alpha';
  const image = await readBands(file, layout, needsAlpha ? [...chosen, roles.indexOf('alpha')] : chosen, nodata);
  if (nodata !== undefined) image.nodata = storedNodata(image, nodata);
  if (maskLayout) {
    const { data } = await readBands(file, maskLayout, [0]);
    const mask = image.mask ?? new Uint8Array(data.length).fill(1);
    for (let pixel = 0; pixel < mask.length; pixel++) if (!data[pixel]) mask[pixel] = 0;
    image.mask = mask;
  }
  const channels = [...chosen.keys()];
  const colors = channels.filter((channel) => roles[chosen[channel]] !== 'alpha');
  if (isPremultiplied) unpremultiply(image, colors, layout);
  if (layout.photometric === PHOTOMETRIC.minIsWhite && meaning.isPicture)
    for (const channel of colors) invertGrey(image, channel, layout);
  return pickChannels(image, channels);
}

async function decode(file: OpenFile, tiff: Tiff, chosen: number[], isWhole: boolean): Promise<CheckedImage> {
  const { layout, meaning } = tiff;
  const { alpha, ...asData } = describeBands(chosen.map((band) => meaning.roles[band]));
  const convertsColor = isWhole && meaning.isOtherColor;
  const stored = { ...(await readSamples(file, tiff, chosen)), alpha };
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

export async function readTiffHeader(file: OpenFile, bands: readonly number[] | undefined): Promise<ImageHeader> {
  const { layout, meaning, chosen } = await openTiff(file, bands);
  if (layout.isSubsampled) return readPictureHeader(await file.read(0, file.size), bands);
  const size = uprightSize(layout, meaning.orientation);
  return { ...size, depth: 1, bands: chosen.length, format: 'tiff', levels: [size], readsByWindows: true };
}

export async function readTiff(file: OpenFile, bands: readonly number[] | undefined): Promise<CheckedImage> {
  const { chosen, ...tiff } = await openTiff(file, bands);
  // Only sharp takes these groups apart.
  if (tiff.layout.isSubsampled) return readPicture(await file.read(0, file.size), bands);
  return turnUpright(await decode(file, tiff, chosen, !bands).catch(throwDamaged), tiff.meaning.orientation);
}
