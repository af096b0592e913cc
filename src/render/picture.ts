import type { SampleOptions } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { type CheckedImage, isBytes } from '../input/raw-image.js';
import { toRgba } from '../regions/rgba.js';

/** Rows of a picture from `first` up to `end`. */
export interface Rows {
  first: number;
  end: number;
}

function isOpaque(words: Int32Array): boolean {
  let all = -1;
  for (let pixel = 0; pixel < words.length; pixel++) all &= words[pixel];
  return all >>> 24 === 255;
}

/** Some rows as `toRgba` gives them, a word per pixel. They may be the image's own memory. */
export function opaqueRows(
  image: CheckedImage,
  { first, end }: Rows,
  options: SampleOptions,
  result: LabelMap | undefined,
): Int32Array {
  const { width, channels } = image;
  // What other samples mean depends on all of them.
  if (!isBytes(image.data) || channels === 2 || options.range)
    return new Int32Array(toRgba(image, options, result).data.buffer).subarray(first * width, end * width);
  const data = image.data.subarray(first * width * channels, end * width * channels);
  if (channels === 4 && data.byteOffset % 4 === 0) {
    const words = new Int32Array(data.buffer, data.byteOffset, data.length / 4);
    if (isOpaque(words)) return words;
  }
  return new Int32Array(toRgba({ ...image, data, height: end - first, mask: undefined }, options).data.buffer);
}

/** What `toRgba` makes of each level of red, green and blue in RGBA bytes, as 256 RGBA words. */
export function levelTable(options: SampleOptions): Int32Array {
  const data = Uint8Array.from({ length: 4 * 256 }, (_, at) => (at % 4 === 3 ? 255 : at >> 2));
  return new Int32Array(toRgba({ data, width: 256, height: 1, channels: 4 }, options).data.buffer);
}
