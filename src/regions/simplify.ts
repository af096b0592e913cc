import type { LabelMap } from '../types.js';
import type { Ring } from './polygons.js';

type Point = Ring[number];

/** Twice the signed area of a triangle: the side of the line from `from` to `to` on which x, y lies. */
function side(from: Point, to: Point, x: number, y: number): number {
  return (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
}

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

/** Whether x, y lies on the shortcut from `first` to `last`, or between it and the arc. */
function isSwept(arc: Ring, first: number, last: number, x: number, y: number): boolean {
  const from = arc[first];
  const to = arc[last];
  if (side(from, to, x, y) === 0 && (x - from[0]) * (x - to[0]) + (y - from[1]) * (y - to[1]) < 0) return true;
  let winding = 0;
  for (let at = first; at <= last; at++) {
    const next = at < last ? arc[at + 1] : from;
    const rising = +(next[1] > y) - +(arc[at][1] > y);
    if (rising * side(arc[at], next, x, y) > 0) winding += rising;
  }
  return winding !== 0;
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
    const ends = [arc.length - 1];
    for (let first = 0; ends.length > 0; ) {
      const last = ends[ends.length - 1];
      let farthest = (first + last) >> 1;
      let stray = 0;
      for (let at = first + 1; at < last; at++) {
        const distance = distanceToSegment(arc[first], arc[last], arc[at]);
        if (distance <= stray) continue;
        farthest = at;
        stray = distance;
      }
      if (stray === 0 || (stray <= this.tolerance && this.claim(arc, first, last, base, stray))) {
        kept.push(arc[last]);
        first = ends.pop() as number;
      } else ends.push(farthest);
    }
    this.waiting.set(edgeKey(arc[arc.length - 1], arc[arc.length - 2]), kept);
    return kept;
  }

  /** Takes the shortcut from `first` to `last` if no other outline is in its way or has it already. */
  private claim(arc: Ring, first: number, last: number, base: number, stray: number): boolean {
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

    const reach = Math.floor(stray + 1e-9);
    const halfBand = (stray * Math.sqrt(across * across + down * down)) / Math.abs(down) + 1e-9;
    const bottom = Math.min(Math.max(from[1], to[1]) + reach, this.map.height);
    for (let y = Math.max(Math.min(from[1], to[1]) - reach, 0); y <= bottom; y++) {
      const middle = down ? from[0] + (across * (y - from[1])) / down : 0;
      const right = Math.min(Math.max(from[0], to[0]) + reach, middle + halfBand, this.map.width);
      for (let x = Math.max(Math.min(from[0], to[0]) - reach, Math.ceil(middle - halfBand), 0); x <= right; x++) {
        const index = y * (this.map.width + 1) + x;
        const place = this.stamps[index] - base;
        if ((place >= first && place <= last) || index === start || index === end || this.degree(x, y) === 0) continue;
        if (isSwept(arc, first, last, x, y)) return false;
      }
    }
    if (key) this.shortcuts.add(key);
    return true;
  }
}
