// What a move in a volume must know of the 3 x 3 x 3 cells around it.

import { CUBE_LEFT, CUBE_SIDES, CUBE_TOP } from '../plan/layout.js';
import type { Level } from './levels.js';

const MIDDLE = 1 << 13;

/** A bit for each of 3 x 3 cells that is in `region`, in raster order. The steps to the others are as `ringOf` takes them. */
const squareOf = (
  labels: Int32Array,
  cell: number,
  left: number,
  right: number,
  up: number,
  down: number,
  region: number,
): number => {
  const above = (cell - up) | 0;
  const below = (cell + down) | 0;
  return (
    +(labels[(above - left) | 0] === region) |
    (+(labels[above] === region) << 1) |
    (+(labels[(above + right) | 0] === region) << 2) |
    (+(labels[(cell - left) | 0] === region) << 3) |
    (+(labels[cell] === region) << 4) |
    (+(labels[(cell + right) | 0] === region) << 5) |
    (+(labels[(below - left) | 0] === region) << 6) |
    (+(labels[below] === region) << 7) |
    (+(labels[(below + right) | 0] === region) << 8)
  );
};

/**
 * 1 if a cell's region stays in one piece without it: its sides are joined among the cells around. Those of the adjacent
 * slices are read from `beside`, whose cells are twice as wide if `halvings` is 1.
 */
export function staysWhole(to: Level, beside: Level, halvings: number, column: number, row: number): number {
  const { labels, width } = to;
  const cell = (Math.imul(row, width) + column) | 0;
  const region = labels[cell];
  const left = +(column > 0);
  const right = +(column + 1 < width);
  const up = +(row > 0);
  const down = +(row + 1 < to.height);
  let cube = squareOf(labels, cell, left, right, width & -up, width & -down, region) << 9;
  const other = (Math.imul(row >> halvings, beside.width) + (column >> halvings)) | 0;
  // Two cells that share a parent are no step apart.
  const toLeft = left & ~(column & halvings);
  const toRight = right & ~(~column & halvings);
  const toUp = beside.width & -(up & ~(row & halvings));
  const toDown = beside.width & -(down & ~(~row & halvings));
  for (let index = 0; index < beside.adjacent.length; index++)
    cube |= squareOf(beside.adjacent[index], other, toLeft, toRight, toUp, toDown, region) << (18 * index);
  const outside =
    (CUBE_LEFT & (left - 1)) |
    ((CUBE_LEFT << 2) & (right - 1)) |
    (CUBE_TOP & (up - 1)) |
    ((CUBE_TOP << 6) & (down - 1));
  cube &= ~(outside | MIDDLE);

  const sides = cube & CUBE_SIDES;
  let reached = sides & -sides;
  for (let before = 0; reached !== before; ) {
    if ((reached & sides) === sides) return 1;
    before = reached;
    reached |= (((reached << 1) & ~CUBE_LEFT) | ((reached & ~CUBE_LEFT) >> 1)) & cube;
    reached |= (((reached << 3) & ~CUBE_TOP) | ((reached & ~CUBE_TOP) >> 3)) & cube;
    reached |= ((reached << 9) | (reached >> 9)) & cube;
  }
  return 0;
}

/** How many more of the 3 x 3 cells in each adjacent slice are in one region than in another. */
export function adjacentLead(
  { adjacent, width, height }: Level,
  column: number,
  row: number,
  one: number,
  other: number,
): number {
  const cell = (Math.imul(row, width) + column) | 0;
  const left = +(column > 0);
  const right = +(column + 1 < width);
  let lead = 0;
  for (let index = 0; index < adjacent.length; index++) {
    const labels = adjacent[index];
    for (let line = -1; line <= 1; line++) {
      const middle = (row + line) >>> 0 < height ? (cell + Math.imul(line, width)) | 0 : cell;
      const first = labels[(middle - left) | 0];
      const second = labels[middle];
      const third = labels[(middle + right) | 0];
      lead += +(first === one) + +(second === one) + +(third === one);
      lead -= +(first === other) + +(second === other) + +(third === other);
    }
  }
  return lead;
}
