import { inBands, type Work } from '../pacer.js';
import { LINEAR_ENTRIES, LINEAR_SUBSTEPS } from '../plan/color-tables.js';
import type { Plan } from '../plan/plan.js';
import type { CheckedImage } from './raw-image.js';
import type { Survey } from './survey.js';

const MID_GREY = 128 * LINEAR_SUBSTEPS;

/** Where `value` lies in the range, from 0 to 1. Halves keep the widest float ranges finite. */
function shareOf(value: number, low: number, halfSpan: number): number {
  const share = (value / 2 - low / 2) / halfSpan;
  return share > 0 ? Math.min(share, 1) : 0;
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
  const { data, width, height, channels } = image;
  const { constants } = plan;
  const { rawSteps } = plan.scale;
  const stride = 4 * constants.groups;
  const halfSpan = high / 2 - low / 2;
  const levels = new Uint16Array(width * height * stride);
  const next = channels > 2 ? 1 : 0;
  const level = (value: number, alpha: number): number =>
    (MID_GREY + (shareOf(value, low, halfSpan) * (LINEAR_ENTRIES - 1) - MID_GREY) * alpha + 0.5) | 0;

  yield* inBands(width * channels, height, (firstRow, endRow) => {
    for (let pixel = firstRow * width; pixel < endRow * width; pixel++) {
      const from = pixel * channels;
      const to = pixel * stride;
      if (raw) {
        for (let channel = 0; channel < channels; channel++) {
          levels[to + channel] = shareOf(data[from + channel], low, halfSpan) * rawSteps + 0.5;
        }
      } else {
        const alpha = opaque ? Math.min(Math.max(data[from + channels - 1] / opaque, 0), 1) : 1;
        for (let channel = 0; channel < 3; channel++) levels[to + channel] = level(data[from + channel * next], alpha);
      }
    }
  });
  return levels;
}
