import type { Draft } from '../cutout/cutout.js';
import { type Outline, pathOf } from '../cutout/outline.js';
import { INSIDE, type Selection, type Stroke } from '../cutout/selection.js';
import type { Point } from '../geometry.js';
import { showsPixels, strokeEdged } from './layer.js';

/** Blue and orange, which colour-blind eyes tell apart too. */
const colorOf = ({ side }: Stroke): string => (side === INSIDE ? '#3db8ff' : '#ff7a1a');

/** Until pixels are large enough to see, an outline cuts their corners, as the library's lines do. */
function smoothPath(context: CanvasRenderingContext2D, outline: Outline): Path2D {
  if (showsPixels(context)) return pathOf(outline);
  const toward = ([x, y]: Point, [toX, toY]: Point): Point => [x + Math.sign(toX - x) / 2, y + Math.sign(toY - y) / 2];
  return pathOf(
    outline.map((ring) => {
      const points = ring.slice(1).flatMap((end, before) => [toward(ring[before], end), toward(end, ring[before])]);
      return [...points, points[0]];
    }),
  );
}

function paintStroke(context: CanvasRenderingContext2D, unit: number, stroke: Stroke): void {
  const [x, y] = stroke.points[0];
  // Browsers draw nothing for a line of no length.
  const path = pathOf([[[x + unit / 8, y], ...stroke.points]]);
  strokeEdged(context, path, colorOf(stroke), stroke.points.length > 1 ? 4 : 7, unit);
}

export function paintSelection(context: CanvasRenderingContext2D, unit: number, { outline, strokes }: Selection): void {
  strokeEdged(context, smoothPath(context, outline), '#fff', 1.5, unit);
  for (const stroke of strokes) if (!stroke.carried) paintStroke(context, unit, stroke);
}

/** The draft, and what it would change: the pixels in just one of the two outlines. */
export function paintDraft(
  context: CanvasRenderingContext2D,
  unit: number,
  draft: Draft,
  now: Outline,
  next: Outline | undefined,
): void {
  if (next) {
    context.fillStyle = `${colorOf(draft.stroke)}66`;
    context.fill(pathOf([...now, ...next]), 'evenodd');
    strokeEdged(context, smoothPath(context, next), colorOf(draft.stroke), 1.5, unit);
  }
  if (draft.kind === 'stroke') paintStroke(context, unit, draft.stroke);
  if (draft.kind !== 'cursor') return;
  const ring = new Path2D();
  ring.arc(...draft.stroke.points[0], 8 * unit, 0, 2 * Math.PI);
  strokeEdged(context, ring, '#fff', 2, unit);
}
