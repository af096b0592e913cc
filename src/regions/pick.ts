// Positions are in image coordinates, as the polygons' are: pixel (x, y) covers x to x + 1 and y to y + 1.

import { checkLength, checkNumber, checkType, complaint } from '../base/errors.js';
import { checkMask, isVolume } from '../base/options.js';
import type { LabelMap, Mask } from '../base/types.js';
import { checkLabel, checkLabelMap, checkMapOrVolume } from './check.js';
import { forEachRun } from './runs.js';
import { addStroke, Spans } from './spans.js';
import { regionStats } from './stats.js';

/** `[x, y]` pairs, or the same numbers in one flat list. */
export type Points = ArrayLike<number> | readonly (readonly number[])[];

export function flatten(points: Points, least: number, name = 'points'): number[] {
  const allowed = `${least} or more points, each a finite x and y`;
  checkType(name, points, typeof points === 'object' && typeof points?.length === 'number', allowed);
  const items = Array.from(points as ArrayLike<number | number[]>);
  const flat = items.flat();
  // Two points with a z or a pressure would pass for three without.
  const hasOddItem = items.some((item) => Array.isArray(item) && item.length !== 2);
  if (hasOddItem || flat.length % 2 || flat.length < 2 * least || !flat.every(Number.isFinite))
    throw new RangeError(complaint(name, allowed, points));
  return flat;
}

/** Those of the counted regions with at least the share `coverage` of their pixels counted, in rising order. */
function covered(result: LabelMap, pixelCounts: Map<number, number>, coverage: number): Int32Array {
  const labels = Int32Array.from(pixelCounts.keys()).sort();
  if (coverage === 0) return labels;
  const { areas } = regionStats(result);
  return labels.filter((label) => (pixelCounts.get(label) ?? 0) >= coverage * areas[label]);
}

/** The region under a point; -1 outside the image or the mask. A volume needs `z`. */
export function regionAt(result: LabelMap, x: number, y: number, z?: number): number {
  checkMapOrVolume(result);
  const { width, height, depth = 1 } = result;
  const [column, row] = flatten([x, y], 1).map(Math.floor);
  checkType('z', z, Number.isFinite(z) || (z === undefined && !isVolume(result)), 'a finite number for a volume');
  const slice = Math.floor(z ?? 0);
  if (column < 0 || row < 0 || slice < 0 || column >= width || row >= height || slice >= depth) return -1;
  const label = result.labels[(slice * height + row) * width + column];
  checkLabel(label, result.count);
  return label;
}

/** The regions that a round brush touches along a line through `points`, in rising order. */
export function regionsAlongStroke(result: LabelMap, points: Points, radius = 0): Int32Array {
  checkLabelMap(result, 'regionsAlongStroke');
  const spans = new Spans(result);
  addStroke(spans, flatten(points, 1), radius);
  return covered(result, spans.pixelCounts(), 0);
}

/** The regions with a pixel centre inside a polygon, and at least the share `coverage` of their pixels. */
export function regionsInPolygon(result: LabelMap, points: Points, coverage = 0): Int32Array {
  checkLabelMap(result, 'regionsInPolygon');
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
  const spans = new Spans(result);
  for (const [y, row] of crossings) {
    row.sort((one, other) => one - other);
    for (let at = 0; at < row.length; at += 2) spans.add(y, Math.ceil(row[at] - 0.5), Math.ceil(row[at + 1] - 0.5) - 1);
  }
  return covered(result, spans.pixelCounts(), coverage);
}

/** The regions with a pixel where `mask` is not 0, and at least the share `coverage` of their pixels. */
export function regionsInMask(result: LabelMap, mask: Mask, coverage = 0): Int32Array {
  checkMapOrVolume(result);
  checkMask('mask', mask);
  checkLength('mask', mask, result.labels.length, 'one per pixel');
  checkNumber('coverage', coverage, 0, 1);
  const pixelCounts = new Map<number, number>();
  forEachRun(result, (label, start, end) => {
    let pixels = 0;
    for (let pixel = start; pixel < end; pixel++) pixels += +(mask[pixel] !== 0);
    if (label >= 0 && pixels > 0) pixelCounts.set(label, (pixelCounts.get(label) ?? 0) + pixels);
  });
  return covered(result, pixelCounts, coverage);
}
