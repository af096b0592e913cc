// Stored samples, as the colours that they stand for.
import { rgb } from 'geotiff';
import { asBytes, type CheckedImage } from '../../input/raw-image.js';
import { damaged } from '../image-file.js';
import { readPicture } from '../read-picture.js';
import { numbersOf } from './directories.js';
import type { Layout } from './layout.js';
import { EXTRA_SAMPLE, PHOTOMETRIC, plainTiff } from './plain-tiff.js';

function topOf({ kind, bits }: Layout): number {
  return kind === 'float' ? 1 : 2 ** (kind === 'signed' ? bits - 1 : bits) - 1;
}

/** Divides by the alpha in the last channel, in place. `colors` are the channels that were multiplied by it. */
export function unpremultiply(
  { data, channels, nodata }: CheckedImage,
  colors: readonly number[],
  layout: Layout,
): void {
  const opaque = topOf(layout);
  const isFloat = layout.kind === 'float';
  for (let at = 0; at < data.length; at += channels) {
    const alpha = data[at + channels - 1];
    if (!(alpha > 0 && alpha < opaque)) continue;
    for (const channel of colors) {
      if (data[at + channel] === nodata) continue;
      const straight = (data[at + channel] * opaque) / alpha;
      data[at + channel] = isFloat ? straight : Math.min(Math.round(straight), opaque);
    }
  }
}

/** Turns min-is-white into min-is-black, in place. */
export function invertGrey({ data, channels }: CheckedImage, channel: number, layout: Layout): void {
  const white = topOf(layout);
  for (let at = channel; at < data.length; at += channels) data[at] = white - data[at];
}

/** Stretches samples of under 8 bits, in place, to the 0 to 255 that bytes are taken to have. */
export function stretchToBytes(image: CheckedImage, layout: Layout): CheckedImage {
  const { data, nodata } = image;
  const gain = 255 / topOf(layout);
  for (let at = 0; at < data.length; at++) data[at] = data[at] * gain + 0.5;
  return nodata === undefined ? image : { ...image, nodata: Math.round(nodata * gain) };
}

/** The nodata value is an index, so it becomes a mask. */
export async function lookUpPalette({ nodata, ...image }: CheckedImage, layout: Layout): Promise<CheckedImage> {
  const { data: stored, width, height, alpha } = image;
  const entries = 2 ** layout.bits;
  const colorMap = await numbersOf(layout.directory, 'ColorMap');
  if (colorMap.length < 3 * entries) throw damaged('its palette is incomplete');
  // Some writers fill the 16-bit entries with bytes.
  const shift = colorMap.some((level) => level > 255) ? 8 : 0;
  const palette = Uint8Array.from(colorMap, (level) => level >> shift);
  const channels = alpha ? 4 : 3;
  const data = new Uint8Array(width * height * channels);
  const mask = nodata === undefined ? undefined : (image.mask ?? new Uint8Array(width * height).fill(1));
  for (let pixel = 0, to = 0; to < data.length; pixel++) {
    const index = stored[pixel * image.channels];
    for (let color = 0; color < 3; color++) data[to++] = palette[color * entries + index];
    if (alpha) data[to++] = (255 * stored[2 * pixel + 1]) / (entries - 1);
    if (mask && index === nodata) mask[pixel] = 0;
  }
  return { ...image, data, channels, ...(mask && { mask }) };
}

export function fromYCbCr(image: CheckedImage): CheckedImage {
  const { data, width, height } = image;
  return { ...image, data: asBytes(rgb.fromYCbCr(Object.assign(asBytes(data), { width, height }))) };
}

/** Converts CMYK, CIELAB, and grey or RGB under a profile. */
export async function toSrgb(
  image: CheckedImage,
  photometric: number,
  profile: Uint8Array | undefined,
): Promise<CheckedImage> {
  const { data, width, height, channels: bands, alpha, mask } = image;
  const bits = 8 * data.BYTES_PER_ELEMENT;
  if (photometric === PHOTOMETRIC.rgb && !profile) return image;
  if (photometric === PHOTOMETRIC.minIsBlack && (!profile || bits > 8)) return image;
  const strip = { width, height, bands, bits, photometric, profile, extraSamples: alpha ? [EXTRA_SAMPLE.alpha] : [] };
  return { ...(await readPicture(plainTiff(strip, [asBytes(data)]))), ...(mask && { mask }) };
}
