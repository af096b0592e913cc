import { checkNumber, checkOptions, complaint } from '../base/errors.js';
import type { Ring } from '../base/types.js';
import { type ConnectedMap, checkConnected } from './check.js';
import { forEachRun } from './runs.js';
import { Simplifier } from './simplify.js';

export interface PolygonOptions {
  /** How far, in pixels, a simplified outline may stray. Default 0: the exact pixel edges. */
  tolerance?: number | undefined;
}

/** East, south, west, north; and the pixel ahead on the right of a corner, for each. */
const STEP_X = [1, 0, -1, 0];
const STEP_Y = [0, 1, 0, -1];
const RIGHT_X = [0, -1, -1, 0];
const RIGHT_Y = [0, 0, -1, -1];

/**
 * Walks a ring eastwards from the top left corner of a pixel, with the region on the right, and returns
 * its turns, or every corner. Where the region touches itself diagonally the walk turns left, so the
 * ring never meets itself and the part enclosed becomes a hole, as OGC validity requires.
 */
function walk(
  { labels, width, height }: ConnectedMap,
  startX: number,
  startY: number,
  walked: Uint8Array,
  everyCorner: boolean,
): Ring {
  const label = labels[startY * width + startX];
  const holds = (x: number, y: number): boolean =>
    x >= 0 && y >= 0 && x < width && y < height && labels[y * width + x] === label;
  const ring: Ring = [];
  let x = startX;
  let y = startY;
  let heading = 0;
  do {
    if (heading === 0) walked[y * width + x] = 1;
    x += STEP_X[heading];
    y += STEP_Y[heading];
    const left = (heading + 3) & 3;
    const next = holds(x + RIGHT_X[left], y + RIGHT_Y[left])
      ? left
      : holds(x + RIGHT_X[heading], y + RIGHT_Y[heading])
        ? heading
        : (heading + 1) & 3;
    if (everyCorner || next !== heading) ring.push([x, y]);
    heading = next;
  } while (x !== startX || y !== startY || heading !== 0);
  // The start is always a turn, as the leftmost of a row of top edges.
  ring.unshift([startX, startY]);
  return ring;
}

function isOuter(ring: Ring): boolean {
  let area = 0;
  for (let at = 1; at < ring.length; at++) area += ring[at][0] * (ring[at][1] - ring[at - 1][1]);
  return area > 0;
}

/** For each label its outer ring, then its holes. An unused label has none. */
export function tracePolygons(result: ConnectedMap, options: PolygonOptions): Ring[][] {
  checkConnected(result);
  checkOptions(options, { tolerance: (name, value) => checkNumber(name, value, 0, Infinity) });
  const { tolerance = 0 } = options;
  const { labels, width } = result;
  const polygons = Array.from({ length: result.count }, (): Ring[] => []);
  const walked = new Uint8Array(labels.length);
  const simplifier = tolerance > 0 ? new Simplifier(result, tolerance) : undefined;
  forEachRun(result, (label, start, end, y) => {
    for (let pixel = start; label >= 0 && pixel < end; pixel++) {
      if ((y > 0 && labels[pixel - width] === label) || walked[pixel]) continue;
      const ring = walk(result, pixel - y * width, y, walked, !!simplifier);
      if (polygons[label].length > 0 && isOuter(ring))
        throw new RangeError(complaint('Each label', 'one 4-connected piece', label));
      polygons[label].push(simplifier?.simplify(ring) ?? ring);
    }
  });
  return polygons;
}
