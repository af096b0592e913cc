import { type LabelMap, regionAt } from 'webgpu-slic';
import type { Point } from '../geometry.js';
import { shapesOf } from './shapes.js';

/**
 * The middle of the next region in a direction. Left and right go through all the regions as through lines of text,
 * so none is out of reach. Up and down take the nearest region that way.
 */
export function moveCursor(result: LabelMap, from: Point, [across, down]: Point): Point {
  const { points } = shapesOf(result);
  const here = points[regionAt(result, ...from)];
  if (across) {
    const lineHeight = Math.sqrt((result.width * result.height) / result.count);
    const placeOf = ([x, y]: Point): number => Math.floor(y / lineHeight) * result.width + x;
    const inOrder = points.toSorted((one, other) => placeOf(one) - placeOf(other));
    return inOrder[(inOrder.indexOf(here) + across + inOrder.length) % inOrder.length];
  }
  const costOf = ([x, y]: Point): number => {
    const ahead = (y - here[1]) * down;
    return ahead > 0 ? ahead + (2 * (x - here[0]) ** 2) / ahead : Infinity;
  };
  return points.reduce((best, point) => (costOf(point) < costOf(best) ? point : best), here);
}
