import type { LabelMap } from '../base/types.js';
import type { CheckedImage } from '../input/raw-image.js';
import { checkImageOf, checkLabelMap, type ReadyImage } from './check.js';
import { forEachRun } from './runs.js';

export interface ShapeStats {
  /** In pixels. */
  areas: Int32Array;
  /** x, y per region. The first pixel is at 0, 0. */
  centroids: Float64Array;
  /** Left, top, right, bottom per region; right and bottom are one past the last pixel. */
  bounds: Int32Array;
  /** In pixel edges, those on the image's border and against the mask included. */
  perimeters: Int32Array;
}

export interface RegionStats extends ShapeStats {
  channels: number;
  /** `channels` per region, in the image's own units. */
  means: Float64Array;
  /** Population variances, laid out as `means`. */
  variances: Float64Array;
}

/** Sums each region's samples, and their squares, as offsets from its first pixel: large values then lose no digits. */
class Moments {
  readonly origins: Float64Array;
  readonly sums: Float64Array;
  readonly squares: Float64Array;

  constructor(
    readonly image: CheckedImage,
    count: number,
  ) {
    this.origins = new Float64Array(count * image.channels);
    this.sums = new Float64Array(count * image.channels);
    this.squares = new Float64Array(count * image.channels);
  }

  addRun(label: number, start: number, end: number, isFirst: boolean): void {
    const { data, channels } = this.image;
    const stop = end * channels;
    for (let channel = 0; channel < channels; channel++) {
      const to = label * channels + channel;
      if (isFirst && Number.isFinite(data[start * channels + channel]))
        this.origins[to] = data[start * channels + channel];
      const origin = this.origins[to];
      let sum = 0;
      let square = 0;
      for (let at = start * channels + channel; at < stop; at += channels) {
        const offset = data[at] - origin;
        sum += offset;
        square += offset * offset;
      }
      this.sums[to] += sum;
      this.squares[to] += square;
    }
  }

  finish(areas: Int32Array): Omit<RegionStats, keyof ShapeStats> {
    const { sums, squares, origins } = this;
    const { channels } = this.image;
    for (let at = 0; at < sums.length; at++) {
      const area = areas[Math.floor(at / channels)];
      const offset = sums[at] / area;
      squares[at] = Math.max(squares[at] / area - offset * offset, 0);
      sums[at] = origins[at] + offset;
    }
    return { channels, means: sums, variances: squares };
  }
}

/** Measures every region; with an image of the same size, its samples too. An unused label gets area 0 and NaN. */
export function regionStats(result: LabelMap): ShapeStats;
export function regionStats(result: LabelMap, image: ReadyImage): RegionStats;
export function regionStats(result: LabelMap, image?: ReadyImage): ShapeStats & Partial<RegionStats>;
export function regionStats(result: LabelMap, image?: ReadyImage): ShapeStats & Partial<RegionStats> {
  checkLabelMap(result);
  const { labels, count, width } = result;
  const moments = image === undefined ? undefined : new Moments(checkImageOf(result, image), count);
  const areas = new Int32Array(count);
  const centroids = new Float64Array(2 * count);
  const bounds = new Int32Array(4 * count);
  const perimeters = new Int32Array(count);

  forEachRun(result, (label, start, end, y) => {
    if (label < 0) return;
    const length = end - start;
    const left = start - y * width;
    const box = 4 * label;
    const isFirst = areas[label] === 0;
    if (isFirst) bounds[box + 1] = y;
    if (isFirst || left < bounds[box]) bounds[box] = left;
    if (left + length > bounds[box + 2]) bounds[box + 2] = left + length;
    bounds[box + 3] = y + 1;
    areas[label] += length;
    centroids[2 * label] += length * (left + (length - 1) / 2);
    centroids[2 * label + 1] += length * y;
    // An uncovered top edge is matched by one bottom edge further down.
    let open = y === 0 ? length : 0;
    for (let above = start - width; y > 0 && above < end - width; above++) open += +(labels[above] !== label);
    perimeters[label] += 2 + 2 * open;
    moments?.addRun(label, start, end, isFirst);
  });

  for (let at = 0; at < centroids.length; at++) centroids[at] /= areas[at >> 1];
  return { areas, centroids, bounds, perimeters, ...moments?.finish(areas) };
}
