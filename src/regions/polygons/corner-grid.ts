import { grown } from '../int-list.js';
import { OUTSIDE, type RowWindow } from '../rows.js';

const EAST_EDGE = 1;
const SOUTH_EDGE = 2;
const EDGES = 3;

/** What simplifying has made of a corner between two junctions. */
export const UNDECIDED = 0;
export const KEPT = 4;
export const DROPPED = 8;
/** It is part of the stretch whose shortcut is being tried. */
export const ON_TRIAL = 12;

/** East, south, west, north. */
export const STEP_X = [1, 0, -1, 0];
export const STEP_Y = [0, 1, 0, -1];

/** Four bits for each pixel corner of the rows that open regions reach: the outline's edges there, and its state. */
export class CornerGrid {
  private cells = new Uint8Array(0);
  /** The rows of corners in `cells`. */
  private top = 0;
  private end = 0;
  private readonly rowBytes: number;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.rowBytes = (width >> 1) + 1;
  }

  /** Adds the corners along the top of each row, and at last those along the bottom of the image. */
  add({ labels, top, height, above }: RowWindow, firstRowInUse: number): void {
    const { width } = this;
    const isLast = top + height === this.height;
    // A corner's north edge is kept in the row above it.
    this.makeRoom(Math.max(Math.min(firstRowInUse, top) - 1, 0), height + +isLast);
    let upper = above;
    for (let y = 0; y < height; y++) {
      const lower = labels.subarray(y * width, (y + 1) * width);
      this.addRow(upper, lower);
      upper = lower;
    }
    if (isLast) this.addRow(upper, new Int32Array(width).fill(OUTSIDE));
  }

  holdsRow(y: number): boolean {
    return y > this.top || this.top === 0;
  }

  /** A bit for each heading in which an outline leaves the corner. */
  exits(x: number, y: number): number {
    const west = x > 0 ? this.cell(x - 1, y) & EAST_EDGE : 0;
    const north = y > 0 ? this.cell(x, y - 1) & SOUTH_EDGE : 0;
    return (this.cell(x, y) & EDGES) | ((west | north) << 2);
  }

  /** Whether three or four edges meet there, or it is a corner of the image. */
  isJunction(x: number, y: number): boolean {
    const exits = this.exits(x, y);
    const others = exits & (exits - 1);
    return (others & (others - 1)) !== 0 || ((x === 0 || x === this.width) && (y === 0 || y === this.height));
  }

  state(x: number, y: number): number {
    return this.cell(x, y) & ~EDGES;
  }

  setState(x: number, y: number, state: number): void {
    this.cells[(y - this.top) * this.rowBytes + (x >> 1)] ^= (this.state(x, y) ^ state) << (4 * (x & 1));
  }

  private cell(x: number, y: number): number {
    return (this.cells[(y - this.top) * this.rowBytes + (x >> 1)] >> (4 * (x & 1))) & 15;
  }

  private makeRoom(firstRow: number, rows: number): void {
    const { rowBytes } = this;
    if ((this.end + rows - this.top) * rowBytes <= this.cells.length) return;
    const kept = this.cells.subarray((firstRow - this.top) * rowBytes, (this.end - this.top) * rowBytes);
    const needed = kept.length + rows * rowBytes;
    // Headroom keeps the moves rare.
    if (1.25 * needed > this.cells.length) this.cells = grown(kept, needed);
    else this.cells.set(kept);
    this.top = firstRow;
  }

  private addRow(upper: Int32Array, lower: Int32Array): void {
    const { width, rowBytes } = this;
    const start = (this.end++ - this.top) * rowBytes;
    const row = this.cells.subarray(start, start + rowBytes).fill(0);
    let left = OUTSIDE;
    for (let x = 0; x < width; x++) {
      const label = lower[x];
      if (label === left && label === upper[x]) continue;
      row[x >> 1] |= (EAST_EDGE * +(label !== upper[x]) + SOUTH_EDGE * +(label !== left)) << (4 * (x & 1));
      left = label;
    }
    if (left !== OUTSIDE) row[width >> 1] |= SOUTH_EDGE << (4 * (width & 1));
  }
}
