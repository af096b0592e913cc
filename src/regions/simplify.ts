import type { LabelMap, Ring } from '../base/types.js';

type Point = Ring[number];

/**
 * Splits outside the middle half of a span that may follow one another, before one inside it is forced.
 * On a zigzag the farthest corner is always next to an end, which unchecked makes the work quadratic.
 */
const MAX_UNEVEN_SPLITS = 8;

// Points are indexed, not destructured, which in these loops would take most of the time.

function distanceToSegment(from: Point, to: Point, point: Point): number {
  const across = to[0] - from[0];
  const down = to[1] - from[1];
  const x = point[0];
  const y = point[1];
  const along = Math.min(
    Math.max(((x - from[0]) * across + (y - from[1]) * down) / (across * across + down * down || 1), 0),
    1,
  );
  return Math.sqrt((from[0] + along * across - x) ** 2 + (from[1] + along * down - y) ** 2);
}

/** The turn from `low` to `high` that is farthest from the segment; halfway if the arc runs straight there. */
function farthestTurn(arc: Ring, low: number, high: number, from: Point, to: Point): number {
  let farthest = (low + high) >> 1;
  let stray = -1;
  for (let at = low; at <= high; at++) {
    if (arc[at - 1][0] === arc[at + 1][0] || arc[at - 1][1] === arc[at + 1][1]) continue;
    const distance = distanceToSegment(from, to, arc[at]);
    if (distance <= stray) continue;
    farthest = at;
    stray = distance;
  }
  return farthest;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/**
 * Douglas-Peucker on the arcs between junctions. Both neighbours get the same arc, so no gap opens,
 * and a shortcut that would pass over any other outline is refused, so every polygon stays valid.
 */
export class Simplifier {
  /** Arcs that one side has simplified, by the first edge of the other side's walk. */
  private readonly waiting = new Map<number, Ring>();
  private readonly shortcuts = new Set<string>();
  /** For each corner, its running number among all the arcs' corners. */
  private readonly stamps: Int32Array;
  private stamped = 1;
  /** Where edges cross rows: twice the index of the first corner at or past each, plus 1 if it runs downwards. */
  private crossings = new Uint32Array(0);

  constructor(
    private readonly map: LabelMap,
    private readonly tolerance: number,
  ) {
    this.stamps = new Int32Array((map.width + 1) * (map.height + 1));
  }

  /** `ring` holds every corner along the way. */
  simplify(ring: Ring): Ring {
    const corners = ring.slice(1);
    let start = corners.findIndex((corner) => this.isJunction(corner));
    // Without a junction, both sides must still agree on where the arc begins.
    if (start < 0)
      start = corners.reduce((best, corner, at) => (this.indexOf(corner) < this.indexOf(corners[best]) ? at : best), 0);
    const simplified: Ring = [[corners[start][0], corners[start][1]]];
    let arc: Ring = [corners[start]];
    for (let step = 1; step <= corners.length; step++) {
      const corner = corners[(start + step) % corners.length];
      arc.push(corner);
      if (step < corners.length && !this.isJunction(corner)) continue;
      const kept = this.simplifyArc(arc);
      for (let at = 1; at < kept.length; at++) simplified.push([kept[at][0], kept[at][1]]);
      arc = [corner];
    }
    return simplified;
  }

  private indexOf(point: Point): number {
    return point[1] * (this.map.width + 1) + point[0];
  }

  private labelAt(x: number, y: number): number {
    const { labels, width, height } = this.map;
    return x < 0 || y < 0 || x >= width || y >= height ? -2 : labels[y * width + x];
  }

  /** How many outline edges meet at a corner. */
  private degree(x: number, y: number): number {
    const topLeft = this.labelAt(x - 1, y - 1);
    const topRight = this.labelAt(x, y - 1);
    const bottomLeft = this.labelAt(x - 1, y);
    const bottomRight = this.labelAt(x, y);
    return (
      +(topLeft !== topRight) + +(topRight !== bottomRight) + +(bottomRight !== bottomLeft) + +(bottomLeft !== topLeft)
    );
  }

  private isJunction(point: Point): boolean {
    return this.degree(point[0], point[1]) > 2 || (point[0] % this.map.width === 0 && point[1] % this.map.height === 0);
  }

  private simplifyArc(arc: Ring): Ring {
    const edgeKey = (from: Point, to: Point): number =>
      8 * this.indexOf(from) + 3 + (to[0] - from[0]) + 2 * (to[1] - from[1]);
    const known = this.waiting.get(edgeKey(arc[0], arc[1]));
    if (known) return known.reverse();

    const base = this.stamped;
    for (const corner of arc) this.stamps[this.indexOf(corner)] = this.stamped++;
    const kept: Ring = [arc[0]];
    const spans = [{ last: arc.length - 1, unevenSplits: 0 }];
    for (let first = 0; spans.length > 0; ) {
      const span = spans[spans.length - 1];
      const { last } = span;
      const from = arc[first];
      const to = arc[last];
      // The ends of a straight run are as far apart as the run is long.
      const across = Math.abs(to[0] - from[0]);
      const down = Math.abs(to[1] - from[1]);
      const isStraight = Math.max(across, down) === last - first;
      let split = isStraight ? last : farthestTurn(arc, first + 1, last - 1, from, to);
      if (
        isStraight ||
        (distanceToSegment(from, to, arc[split]) <= this.tolerance && this.claim(arc, first, last, base))
      ) {
        kept.push(to);
        first = last;
        spans.pop();
        continue;
      }
      const quarter = (last - first) >> 2;
      span.unevenSplits = split < first + quarter || split > last - quarter ? span.unevenSplits + 1 : 0;
      if (span.unevenSplits > MAX_UNEVEN_SPLITS) {
        split = farthestTurn(arc, first + quarter, last - quarter, from, to);
        span.unevenSplits = 0;
      }
      spans.push({ last: split, unevenSplits: span.unevenSplits });
    }
    this.waiting.set(edgeKey(arc[arc.length - 1], arc[arc.length - 2]), kept);
    return kept;
  }

  /** Takes the shortcut from `first` to `last` if no other outline is in its way or has it already. */
  private claim(arc: Ring, first: number, last: number, base: number): boolean {
    const from = arc[first];
    const to = arc[last];
    const across = to[0] - from[0];
    const down = to[1] - from[1];
    // A shortcut of one edge could lie on another arc with no corner between its ends to tell.
    if (Math.abs(across) + Math.abs(down) < 2) return false;
    const start = this.indexOf(from);
    const end = this.indexOf(to);
    // Arcs meet only at their ends, so two shortcuts can coincide only over whole arcs, or within a loop.
    const isLoop = this.indexOf(arc[0]) === this.indexOf(arc[arc.length - 1]);
    const key = isLoop || last - first === arc.length - 1 ? `${Math.min(start, end)} ${Math.max(start, end)}` : '';
    if (key && this.shortcuts.has(key)) return false;

    const isObstacle = (index: number): boolean => {
      const place = this.stamps[index] - base;
      if ((place >= first && place <= last) || index === start || index === end) return false;
      const y = Math.floor(index / (this.map.width + 1));
      return this.degree(index - y * (this.map.width + 1), y) > 0;
    };
    const stride = (end - start) / greatestCommonDivisor(Math.abs(across), Math.abs(down));
    for (let index = start + stride; index !== end; index += stride) if (isObstacle(index)) return false;
    if (this.sweepsOver(arc, first, last, isObstacle)) return false;
    if (key) this.shortcuts.add(key);
    return true;
  }

  /** Whether an obstacle lies between the arc and its shortcut, by a scanline fill that visits no other corner. */
  private sweepsOver(arc: Ring, first: number, last: number, isObstacle: (index: number) => boolean): boolean {
    // The shortcut crosses no more rows than the arc.
    if (this.crossings.length < 2 * (last - first)) this.crossings = new Uint32Array(2 * arc.length);
    const { crossings } = this;
    let count = 0;
    for (let at = first; at <= last; at++) {
      const from = arc[at];
      const to = arc[at < last ? at + 1 : first];
      const down = to[1] - from[1];
      for (let y = Math.min(from[1], to[1]); y < Math.max(from[1], to[1]); y++) {
        const x = from[0] + Math.ceil(((to[0] - from[0]) * (y - from[1])) / down);
        crossings[count++] = 2 * (y * (this.map.width + 1) + x) + +(down > 0);
      }
    }
    crossings.subarray(0, count).sort();
    // The winding number is back at zero at the end of each row.
    for (let at = 0, winding = 0; at < count; at++) {
      winding += crossings[at] & 1 ? 1 : -1;
      if (winding === 0) continue;
      for (let index = crossings[at] >>> 1; index < crossings[at + 1] >>> 1; index++)
        if (isObstacle(index)) return true;
    }
    return false;
  }
}
