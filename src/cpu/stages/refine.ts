import {
  CENTER_COLOR,
  CENTER_SHIFT,
  CLOSE_VOTES,
  LOOSE_BITS,
  MASKED,
  NEVER,
  SIDE_BITS,
  SLICE_SHIFT,
} from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import type { RowsStep, Uses } from '../arrays.js';
import { adjacentLead } from '../cube.js';
import { colorGap, depthGap, furtherGap, magnitude, spaceGap } from '../distance.js';
import { type DoubtArrays, loadColors } from '../doubts.js';
import { type Level, type LevelArrays, levelsOf } from '../levels.js';
import { clearMoves, countBits, findBorderCells, listMove, ringOf, sideOffset, takeInnerTurns } from '../moves.js';

type RefineArrays = DoubtArrays | 'features' | 'clusters' | 'moves' | 'blocks' | 'undecided' | 'terms' | 'slice';

/** In a grey volume, keeps in `blocks` only the cells that differ from their region by over `faintGap`. Counts them. */
function keepUnlike(
  arrays: Uses<RefineArrays>,
  { labels, width }: Level,
  row: number,
  count: number,
  { step, faintGap }: Pass,
): number {
  const { blocks, regionCenters } = arrays;
  const isFine = step < 1 << arrays.constants.shift;
  const greys = isFine ? arrays.levels : arrays.features;
  const laneBits = isFine ? 0 : 2;
  const start = Math.imul(row, width);
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const cell = (start + blocks[index]) | 0;
    const region = labels[cell];
    const gap = magnitude(
      (greys[cell << laneBits] - regionCenters[((region & ~(region >> 31)) << 3) | CENTER_COLOR]) | 0,
    );
    blocks[kept] = blocks[index];
    kept = (kept + ((faintGap - gap) >>> 31)) | 0;
  }
  return kept;
}

/**
 * Lists in `undecided` each border sample's move to the region that holds most of its neighbours, the first
 * side winning a tie, and in `terms` how many more neighbours its own holds. Counts them.
 */
function findRivals(arrays: Uses<RefineArrays>, from: Level, row: number, pass: Pass): number {
  const { warm } = pass;
  const { blocks, undecided, terms, regionCenters } = arrays;
  const centerLength = CENTER_COLOR + (arrays.constants.groups << 2);
  const { labels, width } = from;
  const found = findBorderCells(from, row, blocks);
  const count = pass.faintGap && arrays.constants.levelLanes === 1 ? keepUnlike(arrays, from, row, found, pass) : found;
  const up = row > 0 ? width | 0 : 0;
  const down = row + 1 < from.height ? width | 0 : 0;
  let listed = 0;
  for (let index = 0; index < count; index++) {
    const column = blocks[index];
    const sample = (Math.imul(row, width) + column) | 0;
    if (labels[sample] === MASKED) continue;
    // A firm region keeps its samples.
    if (warm !== 0 && regionCenters[Math.imul(labels[sample], centerLength) | CENTER_SHIFT] & 1) continue;
    const left = column > 0 ? 1 : 0;
    const right = column + 1 < width ? 1 : 0;
    const own = ringOf(labels, sample, left, right, up, down, labels[sample]);
    let most = 0;
    let chosen = 0;
    for (let open = ~own & SIDE_BITS; open !== 0; ) {
      const side = (31 - Math.clz32(open & -open)) >> 1;
      const rival = labels[(sample + sideOffset(side, width)) | 0];
      const rivals = ringOf(labels, sample, left, right, up, down, rival);
      const votes = countBits(rivals) & ~(rival >> 31);
      const isBetter = (most - votes) >> 31;
      most ^= (most ^ votes) & isBetter;
      chosen ^= (chosen ^ side) & isBetter;
      open &= ~rivals;
    }
    undecided[listed] = (column << 2) | chosen;
    terms[listed] = countBits(own) - most;
    listed = (listed + (-most >>> 31)) | 0;
  }
  return listed;
}

/** On a level finer than the lattice, gives `colors` the first three channels of each listed move's pixel. */
function loadPixels(arrays: Uses<RefineArrays>, row: number, count: number): void {
  const { doubts, undecided } = arrays;
  for (let index = 0; index < count; index++) doubts[index << 2] = (undecided[index] << 1) | (row & 1);
  loadColors(arrays, 1, row >> 1, count);
}

function decide(
  arrays: Uses<RefineArrays>,
  from: Level,
  row: number,
  count: number,
  { step, smoothness, margin }: Pass,
) {
  const { labels, width, listLength } = from;
  const { clusters, regionCenters, moves, undecided, terms } = arrays;
  const { shift, channels, groups, regionScaleX, regionScaleY, regionScaleZ, sliceWeight } = arrays.constants;
  const stride = groups << 2;
  const isDeep = from.adjacent.length > 0;
  const isFine = step < 1 << shift;
  if (isFine) loadPixels(arrays, row, count);
  const colors = isFine ? arrays.colors : arrays.features;
  const further = isFine ? arrays.levels : arrays.features;
  const y = Math.imul(Math.imul(row, step), regionScaleY);
  const z = Math.imul(arrays.slice, regionScaleZ);
  const xStep = Math.imul(step, regionScaleX);
  const close = isDeep ? Math.imul(smoothness, CLOSE_VOTES) : NEVER;
  for (let index = 0; index < count; index++) {
    const move = undecided[index];
    const sample = (Math.imul(row, width) + (move >> 2)) | 0;
    const ownRegion = labels[sample];
    const rivalRegion = labels[(sample + sideOffset(move & 3, width)) | 0];
    const own = Math.imul(ownRegion, CENTER_COLOR + stride);
    const rival = Math.imul(rivalRegion, CENTER_COLOR + stride);
    const at = isFine ? index << 2 : Math.imul(sample, stride);
    const first = colors[at];
    const second = colors[at | 1];
    const third = colors[at | 2];
    const x = Math.imul(move >> 2, xStep);
    const toRival =
      colorGap(regionCenters, rival, first, second, third, true) +
      spaceGap(regionCenters, rival, x, y, isDeep ? depthGap(regionCenters, rival, z) : 0, true);
    const toOwn =
      colorGap(regionCenters, own, first, second, third, true) +
      spaceGap(regionCenters, own, x, y, isDeep ? depthGap(regionCenters, own, z) : 0, true);
    let balance = (Math.imul(terms[index], smoothness) + toRival - toOwn) | 0;
    if (margin !== 0 && (clusters[sample] & LOOSE_BITS) === 0) balance += margin;
    if (channels > 3) {
      const start = Math.imul(sample, stride);
      balance +=
        furtherGap(arrays, regionCenters, rival, further, start) -
        furtherGap(arrays, regionCenters, own, further, start);
    }
    if (balance < close) {
      const lead = adjacentLead(from, move >> 2, row, ownRegion, rivalRegion);
      balance = (balance + (Math.imul(Math.imul(lead, sliceWeight), smoothness) >> SLICE_SHIFT)) | 0;
    }
    listMove(moves, listLength, row, move, balance >>> 31);
  }
}

/** Each sample on a border weighs its region against the one that holds most of its neighbours. */
export const refine: RowsStep<RefineArrays | LevelArrays | 'band'> = (arrays, pass, firstRow, endRow) => {
  const levels = levelsOf(arrays, pass);
  const { from, to } = levels;
  const end = Math.min(2 * endRow, to.height);
  to.labels.set(from.labels.subarray(2 * firstRow * to.width, end * to.width), 2 * firstRow * to.width);
  for (let row = 2 * firstRow; row < end; row++) {
    clearMoves(arrays.moves, row, to.listLength);
    decide(arrays, from, row, findRivals(arrays, from, row, pass), pass);
    if (row & 1 || row === end - 1) takeInnerTurns(arrays, pass, levels, row >> 1);
  }
};
