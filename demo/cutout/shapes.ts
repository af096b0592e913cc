import { type LabelMap, regionAt, regionStats } from 'webgpu-slic';
import type { Point } from '../geometry.js';

export interface Shapes {
  /** Left, top, right and bottom of each region. */
  bounds: Int32Array;
  /** A point inside each region, at or near its middle. */
  points: Point[];
}

const known = new WeakMap<LabelMap, Shapes>();

function measure(result: LabelMap): Shapes {
  const { centroids, bounds } = regionStats(result);
  const points = Array.from({ length: result.count }, (_, region): Point => {
    const [x, y] = [0, 1].map((axis) => Math.round(centroids[2 * region + axis]) + 0.5);
    // A bent region can miss its centroid, but being connected it crosses that row.
    let offset = 0;
    while (Math.abs(offset) < result.width && regionAt(result, x + offset, y) !== region)
      offset = offset > 0 ? -offset : 1 - offset;
    return [x + offset, y];
  });
  return { bounds, points };
}

/** Of connected regions. */
export function shapesOf(result: LabelMap): Shapes {
  const shapes = known.get(result) ?? measure(result);
  known.set(result, shapes);
  return shapes;
}
