import { findRoot, unite } from '../../base/union-find.js';
import { IntList } from '../int-list.js';
import { inPiecesError, type RegionRuns } from './open-regions.js';

/** Closed rings on pixel corners, with their region on the right when y points down. */
export class Rings {
  /** x, y. A ring's last point repeats its first. */
  readonly points = new IntList();
  /** For each ring, its start and end in `points`. */
  readonly ranges = new IntList();

  get count(): number {
    return this.ranges.length / 2;
  }
}

const WALKED = -1;

/**
 * Joins the sides of a region's runs into rings. Left sides have even indices and lead up; right sides lead down.
 * Where the region touches itself diagonally the ring turns left, so it never meets itself and the part enclosed
 * becomes a hole, as OGC validity requires.
 */
export class RingWalker {
  /** For each side, the next one round its ring. */
  private readonly next = new IntList();
  /** The sides that lead into a top edge, in raster order. */
  private readonly starts = new IntList();
  /** A union-find forest of the runs that share an edge. */
  private readonly parents = new IntList();

  /** Adds the region's outer ring and then its holes, each from the left end of its first top edge. */
  walk(label: number, runs: RegionRuns, { points, ranges }: Rings): void {
    this.link(runs);
    for (let run = 1; run < runs.rows.length; run++)
      if (findRoot(this.parents.values, run) > 0) throw inPiecesError(label);
    const [rows, sides, next, starts] = [runs.rows.values, runs.sides.values, this.next.values, this.starts.values];
    for (let index = 0; index < this.starts.length; index++) {
      const start = starts[index];
      if (next[start] === WALKED) continue;
      const first = points.length;
      for (let side = start; next[side] !== WALKED; ) {
        const following = next[side];
        const x = sides[side];
        if (sides[following] !== x) {
          const y = rows[side >> 1] + (side & 1);
          points.pushPair(x, y);
          points.pushPair(sides[following], y);
        }
        next[side] = WALKED;
        side = following;
      }
      points.pushPair(points.values[first], points.values[first + 1]);
      ranges.pushPair(first, points.length);
    }
  }

  private link(runs: RegionRuns): void {
    const [rows, sides] = [runs.rows.values, runs.sides.values];
    this.next.resize(runs.sides.length);
    this.starts.length = 0;
    const parents = this.parents.resize(runs.rows.length);
    for (let run = 0; run < runs.rows.length; run++) parents[run] = run;
    let upper = 0;
    let lower = 0;
    for (let end = 0; lower < runs.sides.length; lower = end) {
      const y = rows[lower >> 1];
      while (end < runs.sides.length && rows[end >> 1] === y) end += 2;
      // Past an empty row nothing is linked, and the region is found to be in pieces.
      this.linkRows(sides, rows[upper >> 1] < y - 1 ? lower : upper, lower, end);
      upper = lower;
    }
    this.linkRows(sides, upper, lower, lower);
  }

  /** Taken from left to right, the sides that reach the line between two rows pair up: one arrives and one leaves. */
  private linkRows(sides: Int32Array, upperStart: number, lowerStart: number, end: number): void {
    const next = this.next.values;
    let waiting = -1;
    for (let upper = upperStart, lower = lowerStart; upper < lowerStart || lower < end; ) {
      // At the same x, a left side comes first, which makes the left turn.
      const isUpper = lower === end || (upper < lowerStart && sides[upper] + (upper & 1) <= sides[lower]);
      const side = isUpper ? upper++ : lower++;
      // A run that begins before the other row's run has ended shares an edge with it.
      const across = isUpper ? lower : upper;
      if (across & ~side & 1 && sides[across] > sides[side]) unite(this.parents.values, side >> 1, across >> 1);
      if (waiting < 0) {
        waiting = side;
        continue;
      }
      if ((side & 1) === +isUpper) next[side] = waiting;
      else {
        next[waiting] = side;
        if (sides[waiting] < sides[side]) this.starts.push(waiting);
      }
      waiting = -1;
    }
  }
}
