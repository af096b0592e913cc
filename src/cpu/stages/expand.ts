import { CENTER_COLOR, FAR_VOTE, NEAR_VOTE, OWN_VOTE, SIDE_BITS, VOTE_SHIFT } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import type { RowsStep, Uses } from '../arrays.js';
import { type DoubtArrays, gapBetween, NO_COLOR, noteDoubt, settle } from '../doubts.js';
import { type Level, type LevelArrays, levelsOf } from '../levels.js';
import { clearMoves, countBits, findBorderCells, listMove, ringOf, sideOffset, takeInnerTurns } from '../moves.js';

// A parent's children are numbered 0 to 3 in raster order. A doubt's two spare bits hold the side of its rival.

/** By ring of neighbours and by child: the votes that those neighbours cast. */
const VOTES = /* @__PURE__ */ Int16Array.from({ length: 4 * 256 }, (_, index) => {
  const weightOf = (offset: number, isLater: number): number =>
    offset === 0 ? OWN_VOTE : offset === 2 * isLater - 1 ? NEAR_VOTE : FAR_VOTE;
  const offsets = [1, 1, 0, -1, -1, -1, 0, 1];
  let votes = 0;
  for (let neighbor = 0; neighbor < 8; neighbor++) {
    const weight = weightOf(offsets[neighbor], index & 1) * weightOf(offsets[(neighbor + 6) & 7], (index >> 1) & 1);
    votes += weight * ((index >> (2 + neighbor)) & 1);
  }
  return votes;
});

const ALL_VOTES = 1 << VOTE_SHIFT;
const PARENT_VOTES = OWN_VOTE * OWN_VOTE;
const sideAcross = (child: number): number => 2 - ((child & 1) << 1);
const sideDown = (child: number): number => 3 - (child & 2);
const doubtOf = (child: number, side: number): number => ((child & 1) << 3) | (side << 1) | (child >> 1);

/**
 * Where only two regions meet, by the ring of the parent's own and by child: 16 times the lead in votes, plus the
 * doubt's low bits. The least lead comes first, and children that face no border come last, as `NO_RIVAL`.
 */
const NO_RIVAL = 1 << 30;
const LEADS = /* @__PURE__ */ Int32Array.from({ length: 8 * 256 }, (_, index) => {
  const own = index >> 3;
  const leads = [0, 1, 2, 3].flatMap((child) => {
    const side = [sideAcross(child), sideDown(child)].find((faced) => !((own >> (2 * faced)) & 1));
    const lead = 2 * (VOTES[(own << 2) | child] + PARENT_VOTES) - ALL_VOTES;
    return side === undefined ? [] : [(lead << 4) | doubtOf(child, side)];
  });
  return leads.sort((one, other) => one - other)[index & 7] ?? NO_RIVAL;
});

type Lists = 'regionCenters' | 'doubts' | 'blocks';

/** Lists the doubts of a parent where three or more regions meet. Returns the new count. */
function listAtJunction(
  arrays: Uses<Lists>,
  from: Level,
  row: number,
  column: number,
  own: number,
  { smoothness, warm }: Pass,
  listed: number,
): number {
  const { regionCenters, doubts } = arrays;
  const { channels, groups } = arrays.constants;
  const { labels, width } = from;
  const parent = (Math.imul(row, width) + column) | 0;
  const left = column > 0 ? 1 : 0;
  const right = column + 1 < width ? 1 : 0;
  const up = row > 0 ? width : 0;
  const down = row + 1 < from.height ? width : 0;
  // A byte for each side, with the ring of the region there, unless it is the parent's own.
  let sideRings = 0;
  for (let open = ~own & SIDE_BITS; open !== 0; ) {
    const rival = labels[(parent + sideOffset((31 - Math.clz32(open)) >> 1, width)) | 0];
    const ring = ringOf(labels, parent, left, right, up, down, rival);
    sideRings |= Math.imul(ring, (ring & 1) | ((ring & 4) << 6) | ((ring & 16) << 12) | ((ring & 64) << 18));
    open &= ~ring;
  }
  let count = listed | 0;
  for (let child = 0; child < 4; child++) {
    const across = VOTES[(((sideRings >> (sideAcross(child) << 3)) & 255) << 2) | child];
    const down = VOTES[(((sideRings >> (sideDown(child) << 3)) & 255) << 2) | child];
    if ((across | down) === 0) continue;
    const goesDown = (across - down) >> 31;
    const side = sideAcross(child) ^ ((sideAcross(child) ^ sideDown(child)) & goesDown);
    const votes = VOTES[(own << 2) | child] + PARENT_VOTES - (across ^ ((across ^ down) & goesDown));
    const lead = Math.imul(votes, smoothness) >> VOTE_SHIFT;
    const rival = labels[(parent + sideOffset(side, width)) | 0];
    const gap = gapBetween(regionCenters, CENTER_COLOR + (groups << 2), channels, labels[parent], rival);
    noteDoubt(doubts, count, (column << 4) | doubtOf(child, side), labels[parent], rival, lead < gap ? lead : NO_COLOR);
    count = (count + (((lead - gap) >>> 31) | warm)) | 0;
  }
  return count;
}

/** Lists the children of a row of parents that face a region to which some colour could move them. Counts them. */
function findDoubts(arrays: Uses<Lists>, from: Level, row: number, parents: number, pass: Pass): number {
  const { smoothness, warm } = pass;
  const { regionCenters, doubts, blocks } = arrays;
  const { channels, groups } = arrays.constants;
  const { labels } = from;
  const width = from.width | 0;
  const stride = (CENTER_COLOR + (groups << 2)) | 0;
  const start = Math.imul(row, width);
  const up = row > 0 ? width : 0;
  const down = row + 1 < from.height ? width : 0;
  let count = 0;
  for (let index = 0; index < parents; index++) {
    const column = blocks[index];
    const parent = (start + column) | 0;
    const left = column > 0 ? (parent - 1) | 0 : parent;
    const right = column + 1 < width ? (parent + 1) | 0 : parent;
    const region = labels[parent];
    const east = labels[right] ^ region;
    const southEast = labels[(right + down) | 0] ^ region;
    const south = labels[(parent + down) | 0] ^ region;
    const southWest = labels[(left + down) | 0] ^ region;
    const west = labels[left] ^ region;
    const northWest = labels[(left - up) | 0] ^ region;
    const north = labels[(parent - up) | 0] ^ region;
    const northEast = labels[(right - up) | 0] ^ region;
    const own =
      +(east === 0) |
      (+(southEast === 0) << 1) |
      (+(south === 0) << 2) |
      (+(southWest === 0) << 3) |
      (+(west === 0) << 4) |
      (+(northWest === 0) << 5) |
      (+(north === 0) << 6) |
      (+(northEast === 0) << 7);
    // The differences add up to their union times their count only if they are all the same. Labels are under 2^28,
    // but a mask's is negative.
    const union = east | southEast | south | southWest | west | northWest | north | northEast;
    const sum = (east + southEast + south + southWest + west + northWest + north + northEast) | 0;
    if (union < 0 || sum !== Math.imul(union, countBits(own ^ 255))) {
      count = listAtJunction(arrays, from, row, column, own, pass, count) | 0;
      continue;
    }
    const gap = gapBetween(regionCenters, stride, channels, region, region ^ union);
    for (let at = own << 3; LEADS[at] !== NO_RIVAL; at++) {
      const lead = Math.imul(LEADS[at] >> 4, smoothness) >> VOTE_SHIFT;
      if (lead >= gap && warm === 0) break;
      noteDoubt(
        doubts,
        count++,
        (column << 4) | (LEADS[at] & 15),
        region,
        region ^ union,
        lead < gap ? lead : NO_COLOR,
      );
    }
  }
  return count;
}

/** Gives the children of a row their parents' regions. */
function copyParents(from: Level, { labels, width, height }: Level, row: number): void {
  const parents = from.labels;
  const start = Math.imul(row << 1, width);
  const last = (start + width - 1) | 0;
  let parent = Math.imul(row, from.width);
  for (let cell = start; cell < last; cell = (cell + 2) | 0, parent = (parent + 1) | 0)
    labels[cell] = labels[(cell + 1) | 0] = parents[parent];
  if (width & 1) labels[last] = parents[parent];
  if (2 * row + 1 < height) labels.copyWithin(last + 1, start, last + 1);
}

/**
 * Doubles the resolution. A new cell that faces another region weighs it against its own, by its middle pixel's
 * colour and by a vote of the 3 x 3 parents around it. The vote alone draws smooth curves.
 */
export const expand: RowsStep<DoubtArrays | LevelArrays | 'blocks' | 'moves' | 'band'> = (
  arrays,
  pass,
  firstRow,
  endRow,
) => {
  const { moves, changes } = arrays;
  const levels = levelsOf(arrays, pass);
  const { from, to } = levels;
  for (let row = firstRow; row < endRow; row++) {
    copyParents(from, to, row);
    for (let child = 2 * row; child < Math.min(2 * row + 2, to.height); child++)
      clearMoves(moves, child, to.listLength);
    const parents = findBorderCells(from, row, arrays.blocks);
    const changed = settle(arrays, pass, row, findDoubts(arrays, from, row, parents, pass));
    for (let index = 0; index < changed; index++) {
      const cell = changes[index << 1];
      const childRow = (row << 1) | (cell & 1);
      if (cell >> 3 < to.width && childRow < to.height) listMove(moves, to.listLength, childRow, cell >> 1, 1);
    }
    takeInnerTurns(arrays, pass, levels, row);
  }
};
