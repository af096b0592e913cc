import { checkLength, checkType, complaint } from '../base/errors.js';
import { isVolume, type Size } from '../base/options.js';
import type { LabelMap, RawImage } from '../base/types.js';
import { checkMapOrVolume, checkSameSize, type ReadyImage, sizeOf } from './check.js';
import { regionPixels } from './pixels.js';
import { splitIntoPieces } from './split.js';
import { type RegionStats, regionStats } from './stats.js';

/** A true segmentation: one value per pixel, bare or as the `labels` or `data` of an image. */
export type Truth = ArrayLike<number> | LabelMap | RawImage;

export interface Scores {
  /** Connected pieces, each of which is scored as a superpixel. */
  count: number;
  /** Share of the true boundary that lies within 2 pixels of a superpixel boundary. */
  boundaryRecall: number;
  /** Neubert and Protzel's: for each overlap, the smaller of the part inside and the part outside. */
  undersegmentationError: number;
  achievableSegmentationAccuracy: number;
  /** Share of the pixels on a boundary. */
  contourDensity: number;
  /** Area-weighted mean of 4 pi area / perimeter^2, with the perimeter in pixel edges. In 3-D, of 36 pi volume^2 / faces^3. */
  compactness: number;
  /** Share of the image's variance that the regions' means explain. Needs the image. */
  explainedVariation: number | undefined;
}

const TOLERANCE = 2;

/** Widens each mark along the axis whose `length` pixels are `step` apart. */
function widen(marks: Uint8Array, step: number, length: number): Uint8Array {
  if (length === 1) return marks;
  const wide = new Uint8Array(marks.length);
  for (let start = 0, end = step * length; start < marks.length; start = end, end += step * length) {
    for (let pixel = start; pixel < end; pixel++) {
      if (!marks[pixel]) continue;
      for (let at = pixel - TOLERANCE * step; at <= pixel + TOLERANCE * step; at += step)
        if (at >= start && at < end) wide[at] = 1;
    }
  }
  return wide;
}

/** Widens each mark to a square, or in a volume a cube. */
function dilate(marks: Uint8Array, { width, height, depth = 1 }: Size): Uint8Array {
  return widen(widen(widen(marks, width, height), 1, width), width * height, depth);
}

/** 1 where the next pixel along any axis has another label, and `result` has masked neither. */
function innerBoundary({ labels }: LabelMap, result: LabelMap): Uint8Array {
  const { width, height } = result;
  const slice = width * height;
  const splits = (pixel: number, neighbor: number): boolean =>
    labels[pixel] !== labels[neighbor] && (result.labels[pixel] | result.labels[neighbor]) >= 0;
  const boundary = new Uint8Array(labels.length);
  for (let start = 0, row = 0; start < labels.length; start += width, row++) {
    const hasBelow = (row + 1) % height > 0;
    const hasBehind = start + slice < labels.length;
    for (let pixel = start; pixel < start + width; pixel++) {
      if (
        (pixel + 1 < start + width && splits(pixel, pixel + 1)) ||
        (hasBelow && splits(pixel, pixel + width)) ||
        (hasBehind && splits(pixel, pixel + slice))
      )
        boundary[pixel] = 1;
    }
  }
  return boundary;
}

/** The isoperimetric quotient, which is 1 for a disc or a ball, times the area. */
function weightedQuotient(area: number, perimeter: number, size: Size): number {
  return isVolume(size) ? 36 * Math.PI * (area / perimeter) ** 3 : 4 * Math.PI * (area / perimeter) ** 2;
}

/** Numbers a truth's values from 0, whatever they are. */
function asLabelMap(truth: Truth, result: LabelMap): LabelMap {
  checkType('A truth', truth, typeof truth === 'object' && truth !== null, 'an array with one value per pixel');
  if ('width' in truth) checkSameSize('A truth', truth, result);
  const values = 'labels' in truth ? truth.labels : 'data' in truth ? truth.data : truth;
  checkLength('A truth', values, result.labels.length, 'one per pixel');
  const numbers = new Map<number, number>();
  const labels = new Int32Array(values.length);
  for (let pixel = 0; pixel < labels.length; pixel++) {
    const known = pixel > 0 && values[pixel] === values[pixel - 1] ? labels[pixel - 1] : numbers.get(values[pixel]);
    labels[pixel] = known ?? numbers.size;
    if (known === undefined) numbers.set(values[pixel], numbers.size);
  }
  return { labels, count: numbers.size, ...sizeOf(result) };
}

function explainedVariation({ areas, channels, means, variances }: RegionStats, size: number): number {
  let between = 0;
  let within = 0;
  for (let channel = 0; channel < channels; channel++) {
    const overall = areas.reduce((sum, area, region) => sum + area * means[region * channels + channel], 0) / size;
    areas.forEach((area, region) => {
      between += area * (means[region * channels + channel] - overall) ** 2;
      within += area * variances[region * channels + channel];
    });
  }
  return between + within === 0 ? 1 : between / (between + within);
}

/** Scores a result against true segmentations, averaging over them. Masked pixels count nowhere. */
export function evaluate(result: LabelMap, truths: readonly Truth[], image?: ReadyImage): Scores {
  checkMapOrVolume(result);
  checkType('truths', truths, Array.isArray(truths) && truths.length > 0, 'an array of one or more true segmentations');
  const pieces = splitIntoPieces(result.labels, result);
  const boundary = innerBoundary(pieces, result);
  const near = dilate(boundary, result);
  const { offsets, pixels } = regionPixels(pieces);
  const size = pixels.length;
  if (size === 0) throw new RangeError(complaint('result.count', 'at least 1, to be scored', 0));

  let recall = 0;
  let leaked = 0;
  let matched = 0;
  for (const truth of truths.map((each) => asLabelMap(each, result))) {
    const edge = innerBoundary(truth, result);
    let length = 0;
    let found = 0;
    for (let pixel = 0; pixel < edge.length; pixel++) {
      length += edge[pixel];
      found += edge[pixel] & near[pixel];
    }
    recall += length ? found / length : 1;

    const overlaps = new Int32Array(truth.count);
    for (let piece = 0; piece < pieces.count; piece++) {
      const area = offsets[piece + 1] - offsets[piece];
      let largest = 0;
      for (let at = offsets[piece]; at < offsets[piece + 1]; at++) overlaps[truth.labels[pixels[at]]]++;
      for (let at = offsets[piece]; at < offsets[piece + 1]; at++) {
        const overlap = overlaps[truth.labels[pixels[at]]];
        overlaps[truth.labels[pixels[at]]] = 0;
        leaked += Math.min(overlap, area - overlap);
        largest = Math.max(largest, overlap);
      }
      matched += largest;
    }
  }

  const stats = regionStats(pieces, image);
  return {
    count: pieces.count,
    boundaryRecall: recall / truths.length,
    undersegmentationError: leaked / size / truths.length,
    achievableSegmentationAccuracy: matched / size / truths.length,
    contourDensity: boundary.reduce((sum, flag) => sum + flag, 0) / size,
    compactness:
      stats.areas.reduce((sum, area, piece) => sum + weightedQuotient(area, stats.perimeters[piece], result), 0) / size,
    explainedVariation: image && explainedVariation(stats as RegionStats, size),
  };
}
