// From a user's gestures to the regions that they decide.

import { checkOptions, complaint } from '../../base/errors.js';
import type { LabelMap } from '../../base/types.js';
import { flatten, type Points } from '../pick.js';
import { addStroke, Spans } from '../spans.js';

/** A round brush, drawn along a line through `points`. */
export interface Stroke {
  points: Points;
  radius?: number | undefined;
}

/** Points, each of which marks one pixel, and strokes. */
export type Marks = Points | readonly (readonly number[] | Stroke)[];

export interface ObjectMarks {
  inside?: Marks | undefined;
  outside?: Marks | undefined;
  /** Around the whole object: left, top, right, bottom, or any two opposite corners. */
  box?: Points | undefined;
}

export const INSIDE = 1;
export const OUTSIDE = -1;

const isStroke = (mark: unknown): mark is Stroke => typeof mark === 'object' && mark !== null && 'points' in mark;

function markedPixels(result: LabelMap, name: string, marks: Marks = []): Map<number, number> {
  const spans = new Spans(result);
  const strokes = Array.isArray(marks) ? marks.filter(isStroke) : [];
  for (const stroke of strokes) {
    checkOptions(stroke, { points: null, radius: null });
    addStroke(spans, flatten(stroke.points, 1), stroke.radius ?? 0);
  }
  const points = strokes.length ? (marks as unknown[]).filter((mark) => !isStroke(mark)) : marks;
  const flat = flatten(points as Points, 0, name).map(Math.floor);
  for (let at = 0; at < flat.length; at += 2) spans.add(flat[at + 1], flat[at], flat[at]);
  return spans.pixelCounts();
}

/** INSIDE, OUTSIDE or 0 for each region. Marked both ways, it goes to the side that marks more of it; INSIDE on a tie. */
export function markedSides(result: LabelMap, { inside, outside }: ObjectMarks): Int8Array {
  const sides = new Int8Array(result.count);
  const insidePixels = markedPixels(result, 'inside', inside);
  for (const label of insidePixels.keys()) sides[label] = INSIDE;
  for (const [label, pixels] of markedPixels(result, 'outside', outside))
    if (pixels > (insidePixels.get(label) ?? 0)) sides[label] = OUTSIDE;
  return sides;
}

export type Box = [left: number, top: number, right: number, bottom: number];

/** How far a box may reach past the picture, as a share of its side. */
const MOST_OVERHANG = 0.05;

/** An object is sought near the box's middle, so a box that was dragged far off the picture is cut back. */
export function checkBox(box: Points, { width, height }: LabelMap): Box {
  const flat = flatten(box, 2, 'box');
  if (flat.length !== 4) throw new RangeError(complaint('box', '[left, top, right, bottom]', box));
  const [fromX, fromY, toX, toY] = flat.map((place, at) => {
    const side = at % 2 ? height : width;
    return Math.min(Math.max(place, -MOST_OVERHANG * side), (1 + MOST_OVERHANG) * side);
  });
  return [Math.min(fromX, toX), Math.min(fromY, toY), Math.max(fromX, toX), Math.max(fromY, toY)];
}
