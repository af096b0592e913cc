// What `refine` and `expand` share. Each cell of a level starts in the region of its parent in the draft, and may
// ask for that of one of the parent's 4-neighbours. The stage lists those moves, and this file makes them.

import { MOVE_ROUNDS, SIDE_BITS } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { Band, RowsStep, Uses } from './arrays.js';
import { staysWhole } from './cube.js';
import { any } from './distance.js';
import { type Level, type LevelArrays, type Levels, levelsOf } from './levels.js';

export const countBits = (byte: number): number => {
  const pairs = byte - ((byte >> 1) & 0x55);
  const nibbles = (pairs & 0x33) + ((pairs >> 2) & 0x33);
  return (nibbles + (nibbles >> 4)) & 15;
};

/** Lists the columns of a row whose cell has a 4-neighbour in another region, without a branch, and counts them. */
export function findBorderCells({ labels, width, height }: Level, row: number, columns: Int32Array): number {
  const start = Math.imul(row, width);
  const last = (start + width - 1) | 0;
  const up = row > 0 ? width | 0 : 0;
  const down = row + 1 < height ? width | 0 : 0;
  let count = 0;
  let own = labels[start];
  let toLeft = 0;
  for (let cell = start; cell <= last; cell = (cell + 1) | 0) {
    const right = cell < last ? labels[(cell + 1) | 0] : own;
    const toOthers = (own ^ right) | (own ^ labels[(cell - up) | 0]) | (own ^ labels[(cell + down) | 0]);
    columns[count] = cell - start;
    count = (count + any(toLeft | toOthers)) | 0;
    toLeft = own ^ right;
    own = right;
  }
  return count;
}

/**
 * A bit for each of a cell's eight neighbours that is in `region`, clockwise from the right one. The distances to
 * them are 0 at the image's edge, so the nearest cell stands in.
 */
export const ringOf = (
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
    +(labels[(cell + right) | 0] === region) |
    (+(labels[(below + right) | 0] === region) << 1) |
    (+(labels[below] === region) << 2) |
    (+(labels[(below - left) | 0] === region) << 3) |
    (+(labels[(cell - left) | 0] === region) << 4) |
    (+(labels[(above - left) | 0] === region) << 5) |
    (+(labels[above] === region) << 6) |
    (+(labels[(above + right) | 0] === region) << 7)
  );
};

/** The step in a level's labels to the neighbour on one side. Sides 0 to 3 are right, below, left and above. */
export const sideOffset = (side: number, width: number): number =>
  Math.imul(1 + ((width - 1) & -(side & 1)), 1 - (side & 2));

// A row has two lists in `moves`, for its even columns and its odd ones: a count, then 4 times the column plus the side.

export function clearMoves(moves: Int32Array, row: number, listLength: number): void {
  moves[2 * row * listLength] = moves[(2 * row + 1) * listLength] = 0;
}

/** Lists the move if `wanted` is 1, without a branch. */
export const listMove = (moves: Int32Array, listLength: number, row: number, move: number, wanted: number): void => {
  const list = Math.imul((row << 1) | ((move >> 2) & 1), listLength);
  const count = moves[list];
  moves[(list + count + 1) | 0] = move;
  moves[list] = count + wanted;
};

/** By ring: 1 if the sides in it are joined around the cell, in one arc. */
const IS_ONE_ARC = /* @__PURE__ */ Uint8Array.from({ length: 256 }, (_, ring) => {
  const twice = ring | (ring << 8);
  return +(countBits(ring & SIDE_BITS & ~((twice >> 1) & (twice >> 2))) === 1);
});

/** A cell moves only to a region that it touches, and only if its own stays in one piece. The moves that fail stay listed. */
function tryMoves(moves: Int32Array, row: number, { from, to }: Levels, { stage, phase }: Pass): void {
  const doublings = +(stage === 'expand');
  const isDeep = to.adjacent.length > 0;
  // The odd slices are still as their parents are while the even ones move.
  const beside = phase ? to : from;
  const halvings = phase ? 0 : doublings;
  const { labels } = to;
  const width = to.width | 0;
  const parents = from.labels;
  const parentWidth = from.width | 0;
  const parentRow = Math.imul(row >> doublings, parentWidth);
  const start = Math.imul(row, width);
  const up = row > 0 ? width : 0;
  const down = row + 1 < to.height ? width : 0;
  const insideRow = (up ? 255 : 0x1f) & (down ? 255 : 0xf1);
  for (let parity = 0; parity < 2; parity++) {
    const list = Math.imul((row << 1) | parity, to.listLength);
    const end = (list + moves[list]) | 0;
    let kept = list;
    for (let at = (list + 1) | 0; at <= end; at++) {
      const move = moves[at];
      const column = move >> 2;
      const cell = (start + column) | 0;
      const left = column > 0 ? 1 : 0;
      const right = column + 1 < width ? 1 : 0;
      const rival = parents[(parentRow + (column >> doublings) + sideOffset(move & 3, parentWidth)) | 0];
      const touches =
        +(labels[(cell + right) | 0] === rival) |
        +(labels[(cell + down) | 0] === rival) |
        +(labels[(cell - left) | 0] === rival) |
        +(labels[(cell - up) | 0] === rival);
      const mayLeave = isDeep
        ? touches && staysWhole(to, beside, halvings, column, row)
        : IS_ONE_ARC[
            ringOf(labels, cell, left, right, up, down, labels[cell]) &
              insideRow &
              (left ? 255 : 0xc7) &
              (right ? 255 : 0x7c)
          ];
      if (touches & mayLeave) labels[cell] = rival;
      else moves[++kept] = move;
    }
    moves[list] = kept - list;
  }
}

/** Even rows move in the even turns, and odd rows in the odd ones. No two cells of one list or turn touch, so their order is free. */
export const MOVE_TURNS = 2 * MOVE_ROUNDS;

/** Whether all that a row's turn depends on lies within its band. */
function isInner({ firstRow, endRow }: Band, row: number, turn: number): boolean {
  return row > 2 * firstRow + turn && row < 2 * endRow - 1 - turn;
}

/** Once a pair of rows has its lists, takes the turns that this allows, while the rows are in cache. */
export function takeInnerTurns(arrays: Uses<'moves' | 'band'>, pass: Pass, levels: Levels, pair: number): void {
  for (let turn = 0; turn < MOVE_TURNS; turn++) {
    const row = 2 * pair - turn;
    if (isInner(arrays.band, row, turn)) tryMoves(arrays.moves, row, levels, pass);
  }
}

/** The step that takes one turn for the rows that are left, at the edges of a band. */
export function takeOuterTurn(turn: number): RowsStep<LevelArrays | 'moves' | 'band'> {
  return (arrays, pass, firstRow, endRow) => {
    const levels = levelsOf(arrays, pass);
    for (let row = 2 * firstRow + (turn & 1); row < Math.min(2 * endRow, levels.to.height); row += 2) {
      if (!isInner(arrays.band, row, turn)) tryMoves(arrays.moves, row, levels, pass);
    }
  };
}
