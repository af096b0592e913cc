import { identity } from '../../base/union-find.js';
import { IntList } from '../int-list.js';
import { type CornerGrid, DROPPED, KEPT, ON_TRIAL, UNDECIDED } from './corner-grid.js';
import { Rings } from './rings.js';
import { type Path, Shortcuts } from './shortcuts.js';

/**
 * Splits outside the middle half of a span that may follow one another, before one inside it is forced.
 * On a zigzag the farthest corner is always next to an end, which unchecked makes the work quadratic.
 */
const MAX_UNEVEN_SPLITS = 8;

function distanceToSegment({ xs, ys }: Path, from: number, to: number, point: number): number {
  const across = xs[to] - xs[from];
  const down = ys[to] - ys[from];
  const x = xs[point];
  const y = ys[point];
  const along = Math.min(
    Math.max(((x - xs[from]) * across + (y - ys[from]) * down) / (across * across + down * down || 1), 0),
    1,
  );
  return Math.sqrt((xs[from] + along * across - x) ** 2 + (ys[from] + along * down - y) ** 2);
}

/** The turn from `low` to `high` that is farthest from the segment; halfway if the path runs straight there. */
function farthestTurn(path: Path, low: number, high: number, from: number, to: number): number {
  const { xs, ys } = path;
  let farthest = (low + high) >> 1;
  let stray = -1;
  for (let at = low; at <= high; at++) {
    if (xs[at - 1] === xs[at + 1] || ys[at - 1] === ys[at + 1]) continue;
    const distance = distanceToSegment(path, from, to, at);
    if (distance <= stray) continue;
    farthest = at;
    stray = distance;
  }
  return farthest;
}

/**
 * Douglas-Peucker on the arcs between junctions. The grid keeps what was decided for an arc's other side, so no gap
 * opens, and a shortcut that would pass over any other outline is refused, so every polygon stays valid.
 */
export class Simplifier {
  private readonly shortcuts: Shortcuts;
  private readonly xs = new IntList();
  private readonly ys = new IntList();

  constructor(
    readonly grid: CornerGrid,
    private readonly tolerance: number,
  ) {
    this.shortcuts = new Shortcuts(grid);
  }

  simplify(rings: Rings): Rings {
    const [points, ranges] = [rings.points.values, rings.ranges.values];
    // The side that comes first breaks an arc's ties. In raster order, the labels' numbering has no say in that.
    const order = identity(rings.count).sort(
      (one, other) =>
        points[ranges[2 * one] + 1] - points[ranges[2 * other] + 1] ||
        points[ranges[2 * one]] - points[ranges[2 * other]],
    );
    const simplified = new Rings();
    const newRanges = simplified.ranges.resize(rings.ranges.length);
    for (const ring of order) {
      newRanges[2 * ring] = simplified.points.length;
      this.simplifyRing(points, ranges[2 * ring], ranges[2 * ring + 1], simplified.points);
      newRanges[2 * ring + 1] = simplified.points.length;
    }
    return simplified;
  }

  private simplifyRing(points: Int32Array, start: number, end: number, out: IntList): void {
    const { grid } = this;
    const origin = this.unroll(points, start, end);
    const path = { xs: this.xs.values, ys: this.ys.values };
    const { xs, ys } = path;
    const final = this.xs.length - 1;
    out.pushPair(xs[origin], ys[origin]);
    for (let first = origin, last = first; first < final; first = last) {
      do last++;
      while (last < final && !grid.isJunction(xs[last], ys[last]));
      if (last > first + 1 && grid.state(xs[first + 1], ys[first + 1]) === UNDECIDED) this.decide(path, first, last);
      for (let at = first + 1; at < last; at++) if (grid.state(xs[at], ys[at]) === KEPT) out.pushPair(xs[at], ys[at]);
      out.pushPair(xs[last], ys[last]);
    }
  }

  /** Lists a ring's every corner, going on round to the one where its arcs begin. Returns where that first comes. */
  private unroll(points: Int32Array, start: number, end: number): number {
    let length = 0;
    for (let at = start + 2; at < end; at++) length += Math.abs(points[at] - points[at - 2]);
    const xs = this.xs.resize(2 * length);
    const ys = this.ys.resize(2 * length);
    for (let at = start + 2, to = 0, x = points[start], y = points[start + 1]; at < end; at += 2) {
      const stepX = Math.sign(points[at] - x);
      const stepY = Math.sign(points[at + 1] - y);
      for (; x !== points[at] || y !== points[at + 1]; to++) {
        x += stepX;
        y += stepY;
        xs[to] = x;
        ys[to] = y;
      }
    }
    let origin = 0;
    for (let at = 0; at < length; at++) {
      const isJunction = this.grid.isJunction(xs[at], ys[at]);
      // Without a junction, both sides must still agree on where the arc begins.
      if (isJunction || (ys[at] - ys[origin] || xs[at] - xs[origin]) < 0) origin = at;
      if (isJunction) break;
    }
    this.xs.resize(length + origin + 1).copyWithin(length, 0, origin + 1);
    this.ys.resize(length + origin + 1).copyWithin(length, 0, origin + 1);
    return origin;
  }

  /** Marks each corner inside an arc as kept or dropped. */
  private decide(path: Path, start: number, end: number): void {
    const { xs, ys } = path;
    const isLoop = xs[start] === xs[end] && ys[start] === ys[end];
    const spans = [{ last: end, unevenSplits: 0 }];
    for (let first = start, edges = 0; spans.length > 0; ) {
      const span = spans[spans.length - 1];
      const { last } = span;
      // The ends of a straight run are as far apart as the run is long.
      const isStraight = Math.max(Math.abs(xs[last] - xs[first]), Math.abs(ys[last] - ys[first])) === last - first;
      let split = isStraight ? last : farthestTurn(path, first + 1, last - 1, first, last);
      const wouldFold = isLoop && edges === 1 && last === end;
      if (
        isStraight ||
        (!wouldFold &&
          distanceToSegment(path, first, last, split) <= this.tolerance &&
          this.canCut(path, first, last, last - first === end - start))
      ) {
        this.mark(path, first + 1, last, DROPPED);
        if (last < end) this.mark(path, last, last + 1, KEPT);
        first = last;
        edges++;
        spans.pop();
        continue;
      }
      const quarter = (last - first) >> 2;
      span.unevenSplits = split < first + quarter || split > last - quarter ? span.unevenSplits + 1 : 0;
      if (span.unevenSplits > MAX_UNEVEN_SPLITS) {
        split = farthestTurn(path, first + quarter, last - quarter, first, last);
        span.unevenSplits = 0;
      }
      spans.push({ last: split, unevenSplits: span.unevenSplits });
    }
  }

  private canCut(path: Path, first: number, last: number, isWholeArc: boolean): boolean {
    const { xs, ys } = path;
    // A shortcut of one edge could lie on another arc with no corner between its ends to tell.
    if (Math.abs(xs[last] - xs[first]) + Math.abs(ys[last] - ys[first]) < 2) return false;
    // Arcs meet only at their ends, so the shortcuts of two can coincide only over whole arcs.
    if (isWholeArc && this.shortcuts.isTaken(path, first, last)) return false;
    this.mark(path, first + 1, last, ON_TRIAL);
    const isBlocked = this.shortcuts.isBlocked(path, first, last);
    if (isBlocked) this.mark(path, first + 1, last, UNDECIDED);
    return !isBlocked;
  }

  private mark({ xs, ys }: Path, start: number, end: number, state: number): void {
    for (let at = start; at < end; at++) this.grid.setState(xs[at], ys[at], state);
  }
}
