import type { Work } from '../base/pacer.js';
import { findPixels } from './ranges.js';
import type { CheckedImage } from './raw-image.js';
import type { Survey } from './survey.js';

const DRAWS = 4096;

/**
 * The usual difference between neighbours, as a share of the range: mostly noise. Equal ones, as in padding, do not
 * count. 1 if all are equal.
 */
export function* measureGrain(
  { data, width, height, depth = 1, channels }: CheckedImage,
  { mask, area, bands, ranges }: Survey,
): Work<number> {
  // Multiples of the golden ratio fall evenly, and in step with no pattern. They rank the unmasked pixels, however few.
  const ranks = new Float64Array(area && DRAWS).map((_, draw) =>
    Math.floor(((Math.imul(draw, 0x9e3779b1) >>> 0) / 2 ** 32) * area),
  );
  const distinct = Float64Array.from(new Set(ranks)).sort();
  const gaps: number[] = [];
  for (const pixel of yield* findPixels(distinct, width, height * depth, mask)) {
    if (pixel % width === 0 || mask?.[pixel - 1] === 0) continue;
    let gap = 0;
    for (let band = 0, at = pixel * channels; band < bands; band++, at++) {
      const [low, high] = ranges[band] ?? ranges[0];
      gap += Math.abs(data[at] / 2 - data[at - channels] / 2) / (high / 2 - low / 2) / bands;
    }
    if (gap > 0) gaps.push(gap);
  }
  return Float64Array.from(gaps).sort()[gaps.length >> 1] ?? 1;
}
