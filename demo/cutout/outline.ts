import { type LabelMap, selectionToPolygons } from 'webgpu-slic';
import type { Point, Rectangle, Size } from '../geometry.js';
import { shapesOf } from './shapes.js';

/** Rings along the edges of the selected pixels, holes included. It owes nothing to the regions that it came from. */
export type Outline = Point[][];

/** A preview is traced from at most this many pixels, to keep up with the pointer. */
const PREVIEW_PIXELS = 2 ** 18;

/** With `visible`, it is a quick one of that part only. */
export function outlineOf(
  result: LabelMap,
  regions: ArrayLike<number> & Iterable<number>,
  visible?: Rectangle,
): Outline {
  const { bounds } = shapesOf(result);
  let [left, top, right, bottom] = [result.width, result.height, 0, 0];
  for (const region of regions) {
    [left, top] = [Math.min(left, bounds[4 * region]), Math.min(top, bounds[4 * region + 1])];
    [right, bottom] = [Math.max(right, bounds[4 * region + 2]), Math.max(bottom, bounds[4 * region + 3])];
  }
  if (visible) {
    [left, top] = [Math.max(left, Math.floor(visible.x) - 2), Math.max(top, Math.floor(visible.y) - 2)];
    right = Math.min(right, Math.ceil(visible.x + visible.width) + 2);
    bottom = Math.min(bottom, Math.ceil(visible.y + visible.height) + 2);
  }
  if (left >= right || top >= bottom) return [];

  const step = visible ? Math.ceil(Math.sqrt(((right - left) * (bottom - top)) / PREVIEW_PIXELS)) : 1;
  const [width, height] = [Math.ceil((right - left) / step), Math.ceil((bottom - top) / step)];
  const labels = new Int32Array(width * height);
  for (let y = 0; y < height; y++) {
    const start = (top + y * step) * result.width + left;
    if (step === 1) labels.set(result.labels.subarray(start, start + width), y * width);
    else for (let x = 0; x < width; x++) labels[y * width + x] = result.labels[start + x * step];
  }
  const { coordinates } = selectionToPolygons({ labels, width, height, count: result.count }, regions);
  return coordinates.flat().map((ring) => ring.map(([x, y]) => [left + x * step, top + y * step]));
}

/** To be filled by the even-odd rule. */
export function pathOf(lines: Point[][]): Path2D {
  const path = new Path2D();
  for (const line of lines) {
    path.moveTo(...line[0]);
    for (const point of line) path.lineTo(...point);
  }
  return path;
}

/** In pixels. Holes run the other way round. */
export function areaOf(outline: Outline): number {
  const twice = (ring: Point[]): number =>
    ring.slice(1).reduce((sum, [x, y], before) => sum + ring[before][0] * y - x * ring[before][1], 0);
  return Math.abs(outline.reduce((sum, ring) => sum + twice(ring), 0)) / 2;
}

/** White on the selected pixels, and transparent elsewhere. */
export function paintOutline(outline: Outline, { width, height }: Size): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  context.fillStyle = '#fff';
  context.fill(pathOf(outline), 'evenodd');
  return context;
}
