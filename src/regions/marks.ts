// From a user's gestures to the regions that they decide.

import { checkOptions, complaint } from '../base/errors.js';
import type { LabelMap } from '../base/types.js';
import { flatten, Hits, hitStroke, type Points } from './pick.js';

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

function hitsOf(result: LabelMap, name: string, marks: Marks = []): Map<number, number> {
  const hits = new Hits(result);
  const strokes = Array.isArray(marks) ? marks.filter(isStroke) : [];
  for (const stroke of strokes) {
    checkOptions(stroke, { points: null, radius: null });
    hitStroke(hits, stroke.points, stroke.radius ?? 0);
  }
  const points = strokes.length ? (marks as unknown[]).filter((mark) => !isStroke(mark)) : marks;
  const flat = flatten(points as Points, 0, name).map(Math.floor);
  for (let at = 0; at < flat.length; at += 2) hits.addSpan(flat[at + 1], flat[at], flat[at]);
  return hits.counts;
}

/** INSIDE, OUTSIDE or 0 for each region. Marked both ways, it goes to the side that marks more of it; INSIDE on a tie. */
export function markedSides(result: LabelMap, { inside, outside }: ObjectMarks): Int8Array {
  const sides = new Int8Array(result.count);
  const insideHits = hitsOf(result, 'inside', inside);
  for (const label of insideHits.keys()) sides[label] = INSIDE;
  for (const [label, pixels] of hitsOf(result, 'outside', outside))
    if (pixels > (insideHits.get(label) ?? 0)) sides[label] = OUTSIDE;
  return sides;
}

export type Box = [left: number, top: number, right: number, bottom: number];

export function checkBox(box: Points): Box {
  const flat = flatten(box, 2, 'box');
  if (flat.length !== 4) throw new RangeError(complaint('box', '[left, top, right, bottom]', box));
  const [fromX, fromY, toX, toY] = flat;
  return [Math.min(fromX, toX), Math.min(fromY, toY), Math.max(fromX, toX), Math.max(fromY, toY)];
}
