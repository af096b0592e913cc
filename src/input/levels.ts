import { inSlices, type Work } from '../base/pacer.js';
import type { Range } from '../base/types.js';
import { LINEAR_ENTRIES, LINEAR_SUBSTEPS } from '../plan/color-tables.js';
import type { Plan } from '../plan/plan.js';
import type { CheckedImage } from './raw-image.js';
import type { Survey } from './survey.js';

const MID_GREY = 128 * LINEAR_SUBSTEPS;

/** Scales one channel of the pixels from `start` to `end` into levels from 0 to `top`. */
function scaleChannel(
  { data, channels }: CheckedImage,
  channel: number,
  [low, high]: Range,
  top: number,
  levels: Uint16Array,
  stride: number,
  start: number,
  end: number,
): void {
  // Halves keep the widest float ranges finite.
  const halfLow = low / 2;
  const gain = top / (high / 2 - halfLow);
  const stop = end * channels;
  for (
    let from = start * channels + channel, to = start * stride + channel;
    from < stop;
    from += channels, to += stride
  ) {
    const level = (data[from] * 0.5 - halfLow) * gain;
    levels[to] = (level > top ? top : Math.max(level, 0)) + 0.5;
  }
}

function spreadGrey(levels: Uint16Array, start: number, end: number): void {
  for (let at = 4 * start; at < 4 * end; at += 4) levels[at + 1] = levels[at + 2] = levels[at];
}

/** Blends `count` levels of each pixel over the level `ground`. */
function blendAlpha(
  { data, channels }: CheckedImage,
  opaque: number,
  ground: number,
  levels: Uint16Array,
  count: number,
  start: number,
  end: number,
): void {
  const stride = 4 * Math.ceil(count / 4);
  for (let pixel = start, at = stride * start; pixel < end; pixel++, at += stride) {
    if (data[(pixel + 1) * channels - 1] >= opaque) continue;
    const alpha = Math.max(data[(pixel + 1) * channels - 1] / opaque, 0);
    for (let to = at; to < at + count; to++) levels[to] = ground + (levels[to] - ground) * alpha + 0.5;
  }
}

/**
 * Makes whole levels of samples that are not plain sRGB bytes. It runs on the host for both backends,
 * because GPUs do not agree on floating point.
 */
export function* toLevels(image: CheckedImage, { raw, bands, ranges, opaque }: Survey, plan: Plan): Work<Uint16Array> {
  const { width, height } = image;
  const { channels, groups } = plan.constants;
  const top = raw ? plan.scale.rawSteps : LINEAR_ENTRIES - 1;
  const levels = new Uint16Array(width * height * 4 * groups);
  yield* inSlices(width * image.channels, height, (firstRow, endRow) => {
    const [start, end] = [firstRow * width, endRow * width];
    for (let band = 0; band < bands; band++)
      scaleChannel(image, band, ranges[band] ?? ranges[0], top, levels, 4 * groups, start, end);
    if (bands < channels) spreadGrey(levels, start, end);
    if (opaque) blendAlpha(image, opaque, raw ? top / 2 : MID_GREY, levels, channels, start, end);
  });
  return levels;
}
