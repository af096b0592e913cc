import { type LabelMap, regionsAlongStroke, type Segmentation, selectObject } from 'webgpu-slic';
import type { Frame } from '../frame.js';
import type { Point } from '../geometry.js';
import type { Outline } from './outline.js';
import { shapesOf } from './shapes.js';

export const INSIDE = 1;
export const OUTSIDE = -1;
export type Side = typeof INSIDE | typeof OUTSIDE;

export interface Stroke {
  side: Side;
  points: Point[];
  /** It stands for a stroke on an earlier frame, and is not shown. */
  carried?: boolean;
}

/** In the picture's own pixels, so that it outlasts any change of the superpixels. */
export interface Selection {
  readonly strokes: Stroke[];
  readonly outline: Outline;
}

export interface Segmented {
  frame: Frame;
  result: Segmentation;
}

export const NOTHING: Selection = { strokes: [], outline: [] };

/** A side, or 0, for each region. A later stroke overrules an earlier one, so that a correction always takes. */
export function markRegions(result: LabelMap, strokes: Stroke[]): Int8Array {
  const marks = new Int8Array(result.count);
  for (const { side, points } of strokes) for (const region of regionsAlongStroke(result, points)) marks[region] = side;
  return marks;
}

export function findObject(result: LabelMap, frame: Frame, marks: Int8Array): Int32Array {
  const { points } = shapesOf(result);
  const [inside, outside] = [INSIDE, OUTSIDE].map((side) => points.filter((_, region) => marks[region] === side));
  return selectObject(result, frame.image, { inside, outside });
}
