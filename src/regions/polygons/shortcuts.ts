import { type CornerGrid, DROPPED, ON_TRIAL, STEP_X, STEP_Y } from './corner-grid.js';

/** Every corner of a stretch of outline, in order. */
export interface Path {
  xs: Int32Array;
  ys: Int32Array;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** Tells whether a straight edge may stand in for the corners between two of a path. */
export class Shortcuts {
  /** Where edges cross rows: twice the index of the first corner at or past each, plus 1 if it runs downwards. */
  private crossings = new Float64Array(0);

  constructor(private readonly grid: CornerGrid) {}

  /** Whether another arc between the same two junctions has become that one edge. */
  isTaken({ xs, ys }: Path, first: number, last: number): boolean {
    const { grid } = this;
    for (let start = 0; start < 4; start++) {
      if (!(grid.exits(xs[first], ys[first]) & (1 << start))) continue;
      let heading = start;
      let x = xs[first] + STEP_X[heading];
      let y = ys[first] + STEP_Y[heading];
      // An arc that leaves the rows kept lies beyond masked pixels, which may close up without harm.
      while (grid.holdsRow(y) && grid.state(x, y) === DROPPED) {
        heading = 31 - Math.clz32(grid.exits(x, y) & ~(1 << (heading ^ 2)));
        x += STEP_X[heading];
        y += STEP_Y[heading];
      }
      if (x === xs[last] && y === ys[last]) return true;
    }
    return false;
  }

  /** Whether the shortcut touches or passes over an outline, other than the corners on trial and its own ends. */
  isBlocked(path: Path, first: number, last: number): boolean {
    const { xs, ys } = path;
    const across = xs[last] - xs[first];
    const down = ys[last] - ys[first];
    const steps = greatestCommonDivisor(Math.abs(across), Math.abs(down));
    for (let step = 1; step < steps; step++)
      if (this.isObstacle(xs[first] + (across / steps) * step, ys[first] + (down / steps) * step)) return true;

    // A scanline fill, which visits no corner but those between the path and the shortcut.
    const stride = this.grid.width + 1;
    const crossings = this.findCrossings(path, first, last, stride);
    // The winding number is back at zero at the end of each row.
    for (let at = 0, winding = 0; at < crossings.length; at++) {
      const index = Math.floor(crossings[at] / 2);
      winding += crossings[at] > 2 * index ? 1 : -1;
      if (winding === 0) continue;
      const y = Math.floor(index / stride);
      const end = Math.floor(crossings[at + 1] / 2) - y * stride;
      for (let x = index - y * stride; x < end; x++) {
        const isEnd = (x === xs[first] && y === ys[first]) || (x === xs[last] && y === ys[last]);
        if (!isEnd && this.isObstacle(x, y)) return true;
      }
    }
    return false;
  }

  private isObstacle(x: number, y: number): boolean {
    return this.grid.state(x, y) !== ON_TRIAL && this.grid.exits(x, y) !== 0;
  }

  private findCrossings({ xs, ys }: Path, first: number, last: number, stride: number): Float64Array {
    // The shortcut crosses no more rows than the path.
    if (this.crossings.length < 2 * (last - first)) this.crossings = new Float64Array(4 * (last - first));
    const { crossings } = this;
    let count = 0;
    for (let from = first; from <= last; from++) {
      const to = from < last ? from + 1 : first;
      const down = ys[to] - ys[from];
      for (let y = Math.min(ys[from], ys[to]); y < Math.max(ys[from], ys[to]); y++) {
        const x = xs[from] + Math.ceil(((xs[to] - xs[from]) * (y - ys[from])) / down);
        crossings[count++] = 2 * (y * stride + x) + +(down > 0);
      }
    }
    return crossings.subarray(0, count).sort();
  }
}
