// Positions are in image coordinates, as the polygons' are: pixel (x, y) covers x to x + 1 and y to y + 1.

import { checkLength, checkNumber, checkType, complaint } from '../base/errors.js';
import { checkMask } from '../base/options.js';
import type { LabelMap, Mask } from '../base/types.js';
import { checkLabel, checkLabelMap } from './check.js';
import { forEachRun } from './runs.js';
import { regionStats } from './stats.js';

/** `[x, y]` pairs, or the same numbers in one flat list. */
export type Points = ArrayLike<number> | readonly (readonly number[])[];

export function flatten(points: Points, least: number, name = 'points'): number[] {
  const allowed = `${least} or more points with finite x and y`;
  checkType(name, points, typeof points === 'object' && typeof points?.length === 'number', allowed);
  const flat = Array.from(points as ArrayLike<number | number[]>).flat();
  if (flat.length % 2 || flat.length < 2 * least || !flat.every(Number.isFinite))
    throw new RangeError(complaint(name, allowed, points));
  return flat;
}

/** Counts the pixels of each region that lie in the spans given to it. */
export class Hits {
  readonly counts = new Map<number, number>();

  constructor(readonly result: LabelMap) {}

  add(label: number, pixels: number): void {
    checkLabel(label, this.result.count);
    if (label >= 0 && pixels > 0) this.counts.set(label, (this.counts.get(label) ?? 0) + pixels);
  }

  addSpan(y: number, first: number, last: number): void {
    const { labels, width, height } = this.result;
    if (y < 0 || y >= height) return;
    const stop = y * width + Math.min(last + 1, width);
    for (let start = y * width + Math.max(first, 0), end = start; start < stop; start = end) {
      do end++;
      while (end < stop && labels[end] === labels[start]);
      this.add(labels[start], end - start);
    }
  }

  /** Those with at least the share `coverage` of their pixels hit, in rising order. */
  labels(coverage = 0): Int32Array {
    const labels = Int32Array.from(this.counts.keys()).sort();
    if (coverage === 0) return labels;
    const { areas } = regionStats(this.result);
    return labels.filter((label) => (this.counts.get(label) ?? 0) >= coverage * areas[label]);
  }
}

/** The region under a point; -1 outside the image or the mask. */
export function regionAt(result: LabelMap, x: number, y: number): number {
  checkLabelMap(result);
  const [column, row] = flatten([x, y], 1).map(Math.floor);
  if (column < 0 || row < 0 || column >= result.width || row >= result.height) return -1;
  const label = result.labels[row * result.width + column];
  checkLabel(label, result.count);
  return label;
}

/** The regions that a round brush touches along a line through `points`, in rising order. */
export function regionsAlongStroke(result: LabelMap, points: Points, radius = 0): Int32Array {
  checkLabelMap(result);
  const hits = new Hits(result);
  hitStroke(hits, points, radius);
  return hits.labels();
}

export function hitStroke(hits: Hits, points: Points, radius: number): void {
  checkNumber('radius', radius, 0, Infinity);
  const flat = flatten(points, 1);
  for (let at = 0; at < flat.length; at += 2) {
    const [fromX, fromY] = at ? [flat[at - 2], flat[at - 1]] : flat;
    const [toX, toY] = [flat[at], flat[at + 1]];
    // The brush's outline: a disc at each end, and the two sides between them.
    const length = Math.hypot(toX - fromX, toY - fromY) || 1;
    const [sideX, sideY] = [(radius * (toY - fromY)) / length, (radius * (fromX - toX)) / length];
    const lastRow = Math.min(Math.floor(Math.max(fromY, toY) + radius), hits.result.height - 1);
    for (let y = Math.max(Math.floor(Math.min(fromY, toY) - radius), 0); y <= lastRow; y++) {
      const reached = [...discInRow(fromX, fromY, radius, y), ...discInRow(toX, toY, radius, y)];
      for (const side of [1, -1]) {
        reached.push(
          ...lineInRow(fromX + side * sideX, fromY + side * sideY, toX + side * sideX, toY + side * sideY, y),
        );
      }
      hits.addSpan(y, Math.floor(Math.min(...reached)), Math.floor(Math.max(...reached)));
    }
  }
}

/** The ends in x of what a disc covers of row `y`. */
function discInRow(x: number, centerY: number, radius: number, y: number): number[] {
  const gap = Math.max(y - centerY, centerY - (y + 1), 0);
  if (gap > radius) return [];
  const half = Math.sqrt(radius * radius - gap * gap);
  return [x - half, x + half];
}

/** The ends in x of the part of a line that lies in row `y`. */
function lineInRow(fromX: number, fromY: number, toX: number, toY: number, y: number): number[] {
  const top = Math.max(Math.min(fromY, toY), y);
  const bottom = Math.min(Math.max(fromY, toY), y + 1);
  if (top > bottom) return [];
  if (fromY === toY) return [fromX, toX];
  return [top, bottom].map((level) => fromX + ((toX - fromX) * (level - fromY)) / (toY - fromY));
}

/** The regions with a pixel centre inside a polygon, and at least the share `coverage` of their pixels. */
export function regionsInPolygon(result: LabelMap, points: Points, coverage = 0): Int32Array {
  checkLabelMap(result);
  checkNumber('coverage', coverage, 0, 1);
  const flat = flatten(points, 3);
  const crossings = new Map<number, number[]>();
  for (let at = 0; at < flat.length; at += 2) {
    const [fromX, fromY, toX, toY] = [0, 1, 2, 3].map((offset) => flat[(at + offset) % flat.length]);
    const end = Math.min(Math.ceil(Math.max(fromY, toY) - 0.5), result.height);
    for (let y = Math.max(Math.ceil(Math.min(fromY, toY) - 0.5), 0); y < end; y++) {
      const row = crossings.get(y) ?? [];
      row.push(fromX + ((toX - fromX) * (y + 0.5 - fromY)) / (toY - fromY));
      crossings.set(y, row);
    }
  }
  const hits = new Hits(result);
  for (const [y, row] of crossings) {
    row.sort((one, other) => one - other);
    for (let at = 0; at < row.length; at += 2)
      hits.addSpan(y, Math.ceil(row[at] - 0.5), Math.ceil(row[at + 1] - 0.5) - 1);
  }
  return hits.labels(coverage);
}

/** The regions with a pixel where `mask` is not 0, and at least the share `coverage` of their pixels. */
export function regionsInMask(result: LabelMap, mask: Mask, coverage = 0): Int32Array {
  checkLabelMap(result);
  checkMask('mask', mask);
  checkLength('mask', mask, result.labels.length, 'one per pixel');
  checkNumber('coverage', coverage, 0, 1);
  const hits = new Hits(result);
  forEachRun(result, (label, start, end) => {
    let covered = 0;
    for (let pixel = start; pixel < end; pixel++) covered += +(mask[pixel] !== 0);
    hits.add(label, covered);
  });
  return hits.labels(coverage);
}
