import { checkNumber } from '../base/errors.js';
import type { LabelMap } from '../base/types.js';
import { checkLabel } from './check.js';

/** A set of pixels, given as stretches of rows, which may overlap or stray off the picture. */
export class Spans {
  /** For each row, the first and last x of its spans. */
  private readonly rows: ([first: number, last: number][] | undefined)[];

  constructor(readonly result: LabelMap) {
    this.rows = new Array(result.height);
  }

  add(y: number, first: number, last: number): void {
    if (y < 0 || y >= this.result.height || !(first <= last)) return;
    this.rows[y] ??= [];
    const row = this.rows[y];
    const latest = row.at(-1);
    // A brush mostly covers what it just covered.
    if (latest && first <= latest[1] && last >= latest[0]) {
      latest[0] = Math.min(latest[0], first);
      latest[1] = Math.max(latest[1], last);
    } else row.push([first, last]);
  }

  /** How many of the pixels lie in each region that has any. */
  pixelCounts(): Map<number, number> {
    const { labels, width, count } = this.result;
    const counts = new Map<number, number>();
    this.rows.forEach((row = [], y) => {
      let pixel = y * width;
      for (const [first, last] of row.sort((one, other) => one[0] - other[0])) {
        const end = y * width + Math.min(last + 1, width);
        for (pixel = Math.max(pixel, y * width + first); pixel < end; ) {
          const start = pixel;
          const label = labels[start];
          do pixel++;
          while (pixel < end && labels[pixel] === label);
          checkLabel(label, count);
          if (label >= 0) counts.set(label, (counts.get(label) ?? 0) + pixel - start);
        }
      }
    });
    return counts;
  }
}

/** The least and greatest x that some shapes reach in the row from `y` to `y + 1`. */
class RowReach {
  y = 0;
  left = Infinity;
  right = -Infinity;

  moveTo(y: number): void {
    this.y = y;
    this.left = Infinity;
    this.right = -Infinity;
  }

  addDisc(x: number, y: number, radius: number): void {
    const gap = Math.max(this.y - y, y - (this.y + 1), 0);
    if (gap > radius) return;
    const half = Math.sqrt(radius * radius - gap * gap);
    this.add(x - half, x + half);
  }

  addLine(fromX: number, fromY: number, toX: number, toY: number): void {
    const top = Math.max(Math.min(fromY, toY), this.y);
    const bottom = Math.min(Math.max(fromY, toY), this.y + 1);
    if (top > bottom) return;
    const [across, down] = [toX - fromX, toY - fromY];
    if (down === 0) this.add(fromX, toX);
    else this.add(fromX + (across * (top - fromY)) / down, fromX + (across * (bottom - fromY)) / down);
  }

  private add(one: number, other: number): void {
    this.left = Math.min(this.left, one, other);
    this.right = Math.max(this.right, one, other);
  }
}

/** Adds the pixels that a round brush touches along a line through `flat`, a list of x, y. */
export function addStroke(spans: Spans, flat: number[], radius: number): void {
  checkNumber('radius', radius, 0, Infinity);
  const reach = new RowReach();
  for (let at = 0; at < flat.length; at += 2) {
    const [fromX, fromY] = at ? [flat[at - 2], flat[at - 1]] : flat;
    const [toX, toY] = [flat[at], flat[at + 1]];
    // The brush's outline: a disc at each end, and the two sides between them.
    const length = Math.hypot(toX - fromX, toY - fromY) || 1;
    const [sideX, sideY] = [(radius * (toY - fromY)) / length, (radius * (fromX - toX)) / length];
    const lastRow = Math.min(Math.floor(Math.max(fromY, toY) + radius), spans.result.height - 1);
    for (let y = Math.max(Math.floor(Math.min(fromY, toY) - radius), 0); y <= lastRow; y++) {
      reach.moveTo(y);
      reach.addDisc(fromX, fromY, radius);
      reach.addDisc(toX, toY, radius);
      reach.addLine(fromX + sideX, fromY + sideY, toX + sideX, toY + sideY);
      reach.addLine(fromX - sideX, fromY - sideY, toX - sideX, toY - sideY);
      spans.add(y, Math.floor(reach.left), Math.floor(reach.right));
    }
  }
}
