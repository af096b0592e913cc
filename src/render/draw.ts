import type { LabelMap } from '../base/types.js';
import { boundaryMask } from '../regions/boundary.js';
import { checkImageOf, checkLabelMap, type ReadyImage } from '../regions/check.js';
import { type RgbaImage, toRgba } from '../regions/rgba.js';
import { forEachRun } from '../regions/runs.js';
import { regionStats } from '../regions/stats.js';
import { type DrawStyle, resolveStyle } from './style.js';

function blend(data: Uint8ClampedArray, start: number, end: number, paint: number): void {
  const alpha = paint >>> 24;
  for (let channel = 0; alpha > 0 && channel < 3; channel++) {
    const added = ((paint >>> (8 * channel)) & 255) * alpha + 127;
    for (let at = 4 * start + channel; at < 4 * end; at += 4) data[at] = ((data[at] * (255 - alpha) + added) / 255) | 0;
  }
}

/** Draws regions over their picture on the CPU: the twin of `webgpu-slic/render`. Masked pixels get no fill. */
export function drawRegions(
  result: LabelMap & { ids?: Int32Array },
  image: ReadyImage,
  style: DrawStyle = {},
): RgbaImage {
  checkLabelMap(result);
  const { width, height, count } = result;
  const { regions, useMeans, boundary, center } = resolveStyle(result, style);
  const picture = toRgba(checkImageOf(result, image), style, result);
  const { data } = picture;
  const { means, centroids } =
    useMeans || center ? regionStats(result, useMeans ? picture : undefined) : { means: undefined, centroids: [] };

  for (let region = 0; means && region < count; region++) {
    for (let channel = 0; channel < 3; channel++)
      regions[2 * region] |= Math.round(means[4 * region + channel]) << (8 * channel);
  }
  forEachRun(result, (label, start, end) => {
    if (label < 0) return;
    blend(data, start, end, regions[2 * label]);
    blend(data, start, end, regions[2 * label + 1]);
  });

  const blendWhere = (mask: Uint8Array, paint: number): void => {
    for (let pixel = 0; pixel < mask.length; pixel++) if (mask[pixel]) blend(data, pixel, pixel + 1, paint);
  };
  if (boundary) blendWhere(boundaryMask(result), boundary);
  if (center) {
    const dots = new Uint8Array(width * height);
    for (let region = 0; region < count; region++) {
      const x = Math.round(centroids[2 * region]);
      const y = Math.round(centroids[2 * region + 1]);
      for (let row = Math.max(y - 1, 0); row < Math.min(y + 2, height); row++) {
        dots.fill(1, row * width + Math.max(x - 1, 0), row * width + Math.min(x + 2, width));
      }
    }
    blendWhere(dots, center);
  }
  return picture;
}
