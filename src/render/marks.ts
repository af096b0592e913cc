// The twin of shaders/render/marks.wgsl. Places are in subpixels of the output.

import type { LabelMap } from '../base/types.js';
import { SUBPIXELS, type View } from './view.js';

/** How much of each output pixel is covered, from 0 to SUBPIXELS. */
class Coverage {
  readonly amounts: Uint8Array;
  private readonly width: number;
  private readonly height: number;

  constructor(
    { columns, rows }: View,
    private readonly reach: number,
    private readonly shift: number,
  ) {
    this.width = columns.size;
    this.height = rows.size;
    this.amounts = new Uint8Array(this.width * this.height);
  }

  /** A stroke with round ends. Where strokes overlap the most coverage wins, so their order does not matter. */
  stroke(fromX: number, fromY: number, toX: number, toY: number): void {
    const { amounts, width, height, reach } = this;
    const middle = SUBPIXELS / 2 + this.shift;
    const alongX = toX - fromX;
    const alongY = toY - fromY;
    const isSlanted = alongX !== 0 && alongY !== 0;
    const squaredLength = alongX * alongX + alongY * alongY;
    const left = Math.max(((Math.min(fromX, toX) - reach - middle + SUBPIXELS) / SUBPIXELS) | 0, 0);
    const top = Math.max(((Math.min(fromY, toY) - reach - middle + SUBPIXELS) / SUBPIXELS) | 0, 0);
    const right = Math.min(((Math.max(fromX, toX) + reach - middle) / SUBPIXELS) | 0, width - 1);
    const bottom = Math.min(((Math.max(fromY, toY) + reach - middle) / SUBPIXELS) | 0, height - 1);
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const pixel = row * width + column;
        if (amounts[pixel] === SUBPIXELS) continue;
        let x = column * SUBPIXELS + middle - fromX;
        let y = row * SUBPIXELS + middle - fromY;
        if (isSlanted) {
          const share = Math.min(Math.max(x * alongX + y * alongY, 0), squaredLength);
          x -= ((alongX * share) / squaredLength) | 0;
          y -= ((alongY * share) / squaredLength) | 0;
        } else {
          x -= Math.min(Math.max(x, Math.min(alongX, 0)), Math.max(alongX, 0));
          y -= Math.min(Math.max(y, Math.min(alongY, 0)), Math.max(alongY, 0));
        }
        const amount = Math.min(reach - (Math.sqrt(x * x + y * y) | 0), SUBPIXELS);
        if (amount > amounts[pixel]) amounts[pixel] = amount;
      }
    }
  }
}

/**
 * Where four pixels meet, a line comes in between each two that differ. Two such lines join straight, which cuts
 * the corner; any others run to the corner itself.
 */
function joinAtCorner(lines: Coverage, view: View, column: number, row: number, arms: number): void {
  const { columns, rows } = view;
  const atX = 2 * (column - columns.first);
  const atY = 2 * (row - rows.first);
  const [west, x, east] = [columns.places[atX], columns.places[atX + 1], columns.places[atX + 2]];
  const [north, y, south] = [rows.places[atY], rows.places[atY + 1], rows.places[atY + 2]];
  const [startX, endX] = [arms & 1 ? west : x, arms & 2 ? east : x];
  const [startY, endY] = [arms & 4 ? north : y, arms & 8 ? south : y];
  const isTurn = (arms & 3) % 3 !== 0 && (arms >> 2) % 3 !== 0;
  if (isTurn && !view.squareCorners) lines.stroke(arms & 1 ? west : east, y, x, arms & 4 ? north : south);
  else {
    if (arms & 3) lines.stroke(startX, y, endX, y);
    if (arms & 12) lines.stroke(x, startY, x, endY);
  }
}

export function markBoundaries({ labels, width }: LabelMap, view: View): Uint8Array {
  const lines = new Coverage(view, view.lineReach, view.lineShift);
  const { first, end } = view.columns;
  const { rows } = view;
  for (let row = rows.first; row <= rows.end; row++) {
    const above = Math.max(row - 1, rows.first) * width;
    const below = Math.min(row, rows.end - 1) * width;
    let northWest = labels[above + first];
    let southWest = labels[below + first];
    for (let column = first; column <= end; column++) {
      const northEast = column < end ? labels[above + column] : northWest;
      const southEast = column < end ? labels[below + column] : southWest;
      if (northEast === northWest && southEast === southWest && northEast === southEast) continue;
      const across = +(northWest !== southWest) + 2 * +(northEast !== southEast);
      joinAtCorner(lines, view, column, row, across + 4 * +(northWest !== northEast) + 8 * +(southWest !== southEast));
      northWest = northEast;
      southWest = southEast;
    }
  }
  return lines.amounts;
}

/** A dot on the pixel nearest to each centroid. An unused label's is NaN. */
export function markCenters(centroids: Float64Array, view: View): Uint8Array {
  const dots = new Coverage(view, view.dotReach, 0);
  for (let at = 0; at < centroids.length; at += 2) {
    const [x, y] = [view.columns, view.rows].map(({ first, end, places }, axis) => {
      const pixel = Math.round(centroids[at + axis]);
      return pixel >= first && pixel < end ? places[2 * (pixel - first) + 2] : undefined;
    });
    if (x !== undefined && y !== undefined) dots.stroke(x, y, x, y);
  }
  return dots.amounts;
}
