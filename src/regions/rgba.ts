import type { SampleOptions } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { LabelMap } from '../base/types.js';
import { overGrey } from '../cpu/color.js';
import { type CheckedImage, isBytes } from '../input/raw-image.js';
import { survey } from '../input/survey.js';
import { unmaskedPixels } from './runs.js';

/** Fits `new ImageData(data, width, height)`, and sharp's raw input. */
export interface RgbaImage {
  data: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  height: number;
  channels: 4;
}

/**
 * Any image as opaque RGBA bytes, scaled as the segmenter scales it: by the pixels that `result` has not masked.
 * Alpha is over mid-grey, two bands are magenta and green, more show their first three, and NaN is black.
 */
export function toRgba(image: CheckedImage, options: SampleOptions, result?: LabelMap): RgbaImage {
  const { data, width, height, channels } = image;
  const mask = result && !isBytes(data) ? unmaskedPixels(result) : undefined;
  const { bands, ranges, opaque } = runNow(survey(image, { ...options, mask }));
  const [red, green, blue] = [0, 1 % bands, 2 % bands].map((band) => {
    const [low, high] = ranges[band] ?? ranges[0];
    return { band, low, gain: 255 / (high - low) };
  });
  const rgba = new Uint8ClampedArray(4 * width * height);
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    rgba[to] = (data[from] - red.low) * red.gain;
    rgba[to + 1] = (data[from + green.band] - green.low) * green.gain;
    rgba[to + 2] = (data[from + blue.band] - blue.low) * blue.gain;
    rgba[to + 3] = 255;
    if (!opaque || data[from + channels - 1] >= opaque) continue;
    const alpha = Math.max(Math.round((255 * data[from + channels - 1]) / opaque), 0);
    for (let at = to; at < to + 3; at++) rgba[at] = overGrey(rgba[at], alpha);
  }
  return { data: rgba, width, height, channels: 4 };
}
