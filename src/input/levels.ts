import { inBands, type Work } from '../pacer.js';
import { LINEAR_ENTRIES, LINEAR_SUBSTEPS } from '../plan/color-tables.js';
import type { Plan } from '../plan/plan.js';
import type { CheckedImage } from './raw-image.js';
import type { Survey } from './survey.js';

const MID_GREY = 128 * LINEAR_SUBSTEPS;

/** How samples become levels from 0 to `top`. */
interface Scaling {
  /** Halves keep the widest float ranges finite. */
  halfLow: number;
  gain: number;
  top: number;
}

function scaleSamples(
  { data, channels }: CheckedImage,
  { halfLow, gain, top }: Scaling,
  levels: Uint16Array,
  start: number,
  end: number,
): void {
  const stride = 4 * Math.ceil(channels / 4);
  for (let pixel = start; pixel < end; pixel++) {
    for (let from = pixel * channels, to = pixel * stride, stop = from + channels; from < stop; from++, to++) {
      const level = (data[from] * 0.5 - halfLow) * gain;
      levels[to] = (level > top ? top : Math.max(level, 0)) + 0.5;
    }
  }
}

/** Turns scaled grey or sRGB, with or without alpha, into opaque sRGB. */
function flatten(
  { data, channels }: CheckedImage,
  opaque: number,
  levels: Uint16Array,
  start: number,
  end: number,
): void {
  for (let pixel = start, at = 4 * start; pixel < end; pixel++, at += 4) {
    if (channels < 3) levels[at + 1] = levels[at + 2] = levels[at];
    levels[at + 3] = 0;
    if (!opaque || data[(pixel + 1) * channels - 1] >= opaque) continue;
    const alpha = Math.max(data[(pixel + 1) * channels - 1] / opaque, 0);
    for (let to = at; to < at + 3; to++) levels[to] = MID_GREY + (levels[to] - MID_GREY) * alpha + 0.5;
  }
}

/**
 * Makes whole levels of samples that are not plain sRGB bytes. It runs on the host for both backends,
 * because GPUs do not agree on floating point.
 */
export function* toLevels(
  image: CheckedImage,
  { low, high, opaque }: Survey,
  raw: boolean,
  plan: Plan,
): Work<Uint16Array> {
  const { width, height, channels } = image;
  const top = raw ? plan.scale.rawSteps : LINEAR_ENTRIES - 1;
  const scaling = { halfLow: low / 2, gain: top / (high / 2 - low / 2), top };
  const levels = new Uint16Array(width * height * 4 * plan.constants.groups);
  yield* inBands(width * channels, height, (firstRow, endRow) => {
    scaleSamples(image, scaling, levels, firstRow * width, endRow * width);
    if (!raw && channels !== 3) flatten(image, opaque, levels, firstRow * width, endRow * width);
  });
  return levels;
}
