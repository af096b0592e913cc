import { CENTER_COLOR, CENTER_SHIFT, LOOSE_BITS, MASKED, SIDE_BITS } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import type { RowsStep, Uses } from '../arrays.js';
import { colorGap, depthGap, furtherGap, spaceGap } from '../distance.js';
import { type Level, type LevelArrays, levelsOf } from '../levels.js';
import { clearMoves, countBits, findBorderCells, listMove, ringOf, sideOffset, takeInnerTurns } from '../moves.js';

type RefineArrays = 'features' | 'clusters' | 'regionCenters' | 'moves' | 'blocks' | 'undecided' | 'terms' | 'slice';

/**
 * Lists in `undecided` each border sample's move to the region that holds most of its neighbours, the first
 * side winning a tie, and in `terms` how many more neighbours its own holds. Counts them.
 */
function findRivals(arrays: Uses<RefineArrays>, from: Level, row: number, warm: number): number {
  const { blocks, undecided, terms, regionCenters } = arrays;
  const centerLength = CENTER_COLOR + (arrays.constants.groups << 2);
  const { labels, width } = from;
  const count = findBorderCells(from, row, blocks);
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

function decide(
  arrays: Uses<RefineArrays>,
  { labels, width, listLength, adjacent }: Level,
  row: number,
  count: number,
  { smoothness, margin }: Pass,
) {
  const { features, clusters, regionCenters, moves, undecided, terms } = arrays;
  const { shift, channels, groups, regionScaleX, regionScaleY, regionScaleZ, sliceVotes } = arrays.constants;
  const z = Math.imul(arrays.slice, regionScaleZ);
  const isDeep = adjacent.length > 0;
  const stride = groups << 2;
  const y = Math.imul(row << shift, regionScaleY);
  for (let index = 0; index < count; index++) {
    const move = undecided[index];
    const sample = (Math.imul(row, width) + (move >> 2)) | 0;
    const ownRegion = labels[sample];
    const rivalRegion = labels[(sample + sideOffset(move & 3, width)) | 0];
    const own = Math.imul(ownRegion, CENTER_COLOR + stride);
    const rival = Math.imul(rivalRegion, CENTER_COLOR + stride);
    let votes = terms[index];
    for (let other = 0; other < adjacent.length; other++) {
      const region = adjacent[other][sample];
      votes = (votes + Math.imul(sliceVotes, +(region === ownRegion) - +(region === rivalRegion))) | 0;
    }
    const at = Math.imul(sample, stride);
    const first = features[at];
    const second = features[at | 1];
    const third = features[at | 2];
    const x = Math.imul((move >> 2) << shift, regionScaleX);
    const toRival =
      colorGap(regionCenters, rival, first, second, third, true) +
      spaceGap(regionCenters, rival, x, y, depthGap(regionCenters, rival, z, isDeep), true);
    const toOwn =
      colorGap(regionCenters, own, first, second, third, true) +
      spaceGap(regionCenters, own, x, y, depthGap(regionCenters, own, z, isDeep), true);
    let balance = (Math.imul(votes, smoothness) + toRival - toOwn) | 0;
    if (margin !== 0 && (clusters[sample] & LOOSE_BITS) === 0) balance += margin;
    if (channels > 3)
      balance +=
        furtherGap(arrays, regionCenters, rival, features, at) - furtherGap(arrays, regionCenters, own, features, at);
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
    decide(arrays, from, row, findRivals(arrays, from, row, pass.warm), pass);
    if (row & 1 || row === end - 1) takeInnerTurns(arrays, pass, levels, row >> 1);
  }
};
