import { isVolume } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { checkImageOf, checkMapOrVolume, type ReadyImage } from './check.js';
import { Moments } from './moments.js';
import { allRows, type LabelRows, type MapSize, RowCursor } from './rows.js';
import { forEachRun } from './runs.js';

export interface ShapeStats {
  /** In pixels. */
  areas: Int32Array;
  /** x, y per region, and z in a volume. The first pixel is at 0, 0. */
  centroids: Float64Array;
  /** Per region: the lowest x and y (and z in a volume), then one past the highest of each. */
  bounds: Int32Array;
  /** In pixel edges or voxel faces, those on the image's border and against the mask included. */
  perimeters: Int32Array;
}

export interface RegionStats extends ShapeStats {
  channels: number;
  /** `channels` per region, in the image's own units. */
  means: Float64Array;
  /** Population variances, laid out as `means`. */
  variances: Float64Array;
}

function countOthers(labels: Int32Array, start: number, length: number, label: number): number {
  let others = 0;
  for (let pixel = start, end = start + length; pixel < end; pixel++) others += +(labels[pixel] !== label);
  return others;
}

function tooLargeError(label: number): RangeError {
  return new RangeError(`Region ${label} is too large to measure: its area or perimeter reaches ${2 ** 31}`);
}

/** `regionStats` of a map that comes as windows of rows, from the top. */
export class StatsAccumulator {
  private readonly cursor: RowCursor;
  private readonly axes: number;
  private readonly shapes: ShapeStats;
  private moments: Moments | undefined;

  constructor(size: MapSize) {
    const { count } = size;
    this.cursor = new RowCursor(size);
    this.axes = isVolume(size) ? 3 : 2;
    this.shapes = {
      areas: new Int32Array(count),
      centroids: new Float64Array(this.axes * count),
      bounds: new Int32Array(2 * this.axes * count),
      perimeters: new Int32Array(count),
    };
  }

  add(rows: LabelRows): void {
    const window = this.cursor.next(rows);
    const { labels, count, width, height, top, above } = window;
    const image = rows.image === undefined ? undefined : checkImageOf(window, rows.image);
    if (image) this.moments = this.moments?.moveTo(image) ?? new Moments(image, count);
    const { axes, moments } = this;
    const { areas, centroids, bounds, perimeters } = this.shapes;

    forEachRun(window, (label, start, end, row, z) => {
      if (label < 0) return;
      const length = end - start;
      const left = start - (z * height + row) * width;
      const y = top + row;
      const low = 2 * axes * label;
      const high = low + axes;
      const isFirst = areas[label] === 0;
      if (isFirst || left < bounds[low]) bounds[low] = left;
      if (isFirst || y < bounds[low + 1]) bounds[low + 1] = y;
      if (left + length > bounds[high]) bounds[high] = left + length;
      if (y >= bounds[high + 1]) bounds[high + 1] = y + 1;
      areas[label] += length;
      centroids[axes * label] += length * (left + (length - 1) / 2);
      centroids[axes * label + 1] += length * y;
      // An uncovered top edge is matched by one bottom edge further down.
      const open =
        row > 0 ? countOthers(labels, start - width, length, label) : countOthers(above, left, length, label);
      perimeters[label] += 2 + 2 * open;
      if (axes === 3) this.addDepth(window, label, start, length, z);
      if ((areas[label] | perimeters[label]) < 0) throw tooLargeError(label);
      moments?.addRun(label, start, end, isFirst);
    });
  }

  /** What a run adds along z, once its area is counted. An uncovered front face is matched by one back face. */
  private addDepth({ labels, width, height }: LabelMap, label: number, start: number, length: number, z: number): void {
    const { areas, centroids, bounds, perimeters } = this.shapes;
    if (areas[label] === length) bounds[6 * label + 2] = z;
    bounds[6 * label + 5] = z + 1;
    centroids[3 * label + 2] += length * z;
    perimeters[label] += 2 * (z > 0 ? countOthers(labels, start - width * height, length, label) : length);
  }

  /** Once, after the last row. */
  finish(): ShapeStats & Partial<RegionStats> {
    this.cursor.checkDone();
    const { areas, centroids } = this.shapes;
    for (let at = 0; at < centroids.length; at++) centroids[at] /= areas[Math.floor(at / this.axes)];
    return { ...this.shapes, ...this.moments?.finish(areas) };
  }
}

/** Measures every region; with an image of the same size, its samples too. An unused label gets area 0 and NaN. */
export function regionStats(result: LabelMap): ShapeStats;
export function regionStats(result: LabelMap, image: ReadyImage): RegionStats;
export function regionStats(result: LabelMap, image?: ReadyImage): ShapeStats & Partial<RegionStats>;
export function regionStats(result: LabelMap, image?: ReadyImage): ShapeStats & Partial<RegionStats> {
  checkMapOrVolume(result);
  const stats = new StatsAccumulator(result);
  stats.add(allRows(result, image));
  return stats.finish();
}
