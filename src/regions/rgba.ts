import { overGrey } from '../cpu/color.js';
import { type CheckedImage, isBytes } from '../input/raw-image.js';
import { survey } from '../input/survey.js';
import { runNow } from '../pacer.js';

/** Fits `new ImageData(data, width, height)`, and sharp's raw input. */
export interface RgbaImage {
  data: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  height: number;
  channels: 4;
}

/**
 * Any image as opaque RGBA bytes, for looking at: alpha over mid-grey, deeper samples stretched between
 * their extremes, the first three of more than four channels, and NaN black.
 */
export function toRgba(image: CheckedImage): RgbaImage {
  const { data, width, height, channels } = image;
  const { low, high, opaque } = runNow(survey(image, {}, channels > 4));
  const gain = isBytes(data) ? 1 : 255 / (high - low);
  const next = channels > 2 ? 1 : 0;
  const rgba = new Uint8ClampedArray(4 * width * height);
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    rgba[to] = (data[from] - low) * gain;
    rgba[to + 1] = (data[from + next] - low) * gain;
    rgba[to + 2] = (data[from + 2 * next] - low) * gain;
    rgba[to + 3] = 255;
    if (!opaque || data[from + channels - 1] === opaque) continue;
    const alpha = Math.max(Math.round((255 * data[from + channels - 1]) / opaque), 0);
    for (let at = to; at < to + 3; at++) rgba[at] = overGrey(rgba[at], alpha);
  }
  return { data: rgba, width, height, channels: 4 };
}
