import { CENTER_COLOR, COUNT_DISTANCES, MASKED } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import { moveSample } from '../accumulate.js';
import type { RowsStep, Uses } from '../arrays.js';
import { cellAt } from '../cells.js';
import { any, colorGap, completeGap, depthGap, spaceGap } from '../distance.js';

type FillArrays = Uses<
  'features' | 'clusters' | 'centers' | 'sums' | 'counters' | 'blocks' | 'undecided' | 'changes' | 'slice'
>;

/**
 * Lists the left column of each block in which anything differs from the top left corner: the other
 * corners, or the three samples to be filled. The last block is always listed, for it may be cut off.
 */
function findBlocks(
  clusters: Int32Array,
  blocks: Int32Array,
  top: number,
  down: number,
  toBottom: number,
  width: number,
  step: number,
): number {
  const span = step << 1;
  const end = (top + width - span) | 0;
  let count = 0;
  let topLeft = clusters[top];
  let bottomLeft = clusters[top + toBottom];
  let sample = top | 0;
  for (; sample < end; sample = (sample + span) | 0) {
    const topRight = clusters[(sample + span) | 0];
    const bottomRight = clusters[(sample + span + toBottom) | 0];
    const corners = (topLeft ^ topRight) | (topLeft ^ bottomLeft) | (topLeft ^ bottomRight);
    const filled =
      (topLeft ^ clusters[(sample + step) | 0]) |
      (topLeft ^ clusters[(sample + down) | 0]) |
      (topLeft ^ clusters[(sample + down + step) | 0]);
    blocks[count] = sample - top;
    count = (count + any(corners | filled)) | 0;
    topLeft = topRight;
    bottomLeft = bottomRight;
  }
  blocks[count] = sample - top;
  return count + 1;
}

/** Gives the samples listed in `changes` their clusters. With every corner masked, a sample's own cell takes it. */
function commit(arrays: FillArrays, pass: Pass, row: number, count: number): void {
  const { clusters, changes, constants } = arrays;
  const start = Math.imul(row, constants.latticeWidth);
  for (let at = 0; at < count << 1; at += 2) {
    const column = changes[at];
    const old = clusters[(start + column) | 0];
    if (old === MASKED || (pass.warm && old >= 0)) continue;
    const cluster = changes[at | 1] >= 0 ? changes[at | 1] : cellAt(constants, column, row, arrays.slice);
    clusters[(start + column) | 0] = cluster;
    if (pass.accumulate) moveSample(arrays, old, cluster, column, row);
  }
}

/** Keeps in `arrays.undecided` the blocks whose side, from the top left corner to the one at `far`, is not all alike. */
function findSides(arrays: FillArrays, count: number, top: number, near: number, far: number): number {
  const { clusters, blocks, undecided } = arrays;
  let kept = 0;
  for (let index = 0; index < count - 1; index++) {
    const corner = (top + blocks[index]) | 0;
    const cluster = clusters[corner];
    undecided[kept] = blocks[index];
    kept = (kept + any((cluster ^ clusters[(corner + near) | 0]) | (cluster ^ clusters[(corner + far) | 0]))) | 0;
  }
  undecided[kept] = blocks[count - 1];
  return kept + 1;
}

/**
 * Fills one sample in each listed block: the one `right` of and `below` its top left corner, each 0 or
 * the step. It chooses among the corners on either side of it; the first in raster order wins a tie.
 * Lists in `changes` the column and cluster of each that changes, and counts them.
 */
function fillSamples(
  arrays: FillArrays,
  blocks: Int32Array,
  count: number,
  top: number,
  right: number,
  below: number,
): number {
  const { clusters, centers, features, changes, constants } = arrays;
  const { latticeWidth, latticeHeight, shift, clusterScaleX, clusterScaleY } = constants;
  const z = Math.imul(arrays.slice, constants.clusterScaleZ);
  const isDeep = constants.depth > 1;
  const manhattan = constants.manhattan !== 0;
  const plain = constants.channels <= 3 && constants.adaptiveGain === 0;
  const stride = 4 * constants.groups;
  const row = top + below;
  const y = Math.imul(row << shift, clusterScaleY);
  const toBottom = row + below < latticeHeight ? 2 * below * latticeWidth : 0;
  const isMiddle = right > 0 && below > 0;
  let distances = 0;
  let changed = 0;
  for (let index = 0; index < count; index++) {
    const column = (blocks[index] + right) | 0;
    if (column >= latticeWidth) break;
    const corner = (Math.imul(top, latticeWidth) + column - right) | 0;
    const sample = (Math.imul(row, latticeWidth) + column) | 0;
    const toRight = column + right < latticeWidth ? right << 1 : 0;
    let nearest = clusters[corner];
    // Up to three more candidates. One that repeats an earlier corner is passed over.
    const last = clusters[(corner + toRight + toBottom) | 0];
    const second = isMiddle ? clusters[(corner + toRight) | 0] : last;
    const third = isMiddle ? clusters[(corner + toBottom) | 0] : last;
    let pending =
      any(second ^ nearest) |
      ((any(third ^ nearest) & any(third ^ second)) << 1) |
      ((any(last ^ nearest) & any(last ^ second) & any(last ^ third)) << 2);
    if (pending !== 0) {
      const at = Math.imul(sample, stride);
      const one = features[at];
      const two = features[at | 1];
      const three = features[at | 2];
      const x = Math.imul(column << shift, clusterScaleX);
      let least = 0x7fffffff;
      for (let cluster = nearest; ; pending &= pending - 1) {
        if (cluster >= 0) {
          const center = Math.imul(cluster, CENTER_COLOR + stride);
          let gap = colorGap(centers, center, one, two, three, manhattan);
          if (!plain) gap = completeGap(arrays, gap, center, at);
          const gain =
            (gap + spaceGap(centers, center, x, y, isDeep ? depthGap(centers, center, z) : 0, manhattan) - least) | 0;
          least = (least + (gain & (gain >> 31))) | 0;
          nearest ^= (nearest ^ cluster) & (gain >> 31);
          distances++;
        }
        if (pending === 0) break;
        cluster = last ^ ((last ^ third) & -((pending >> 1) & 1));
        cluster ^= (cluster ^ second) & -(pending & 1);
      }
    }
    changes[changed << 1] = column;
    changes[(changed << 1) | 1] = nearest;
    changed = (changed + any(nearest ^ clusters[sample])) | 0;
  }
  arrays.counters[COUNT_DISTANCES] += distances;
  return changed;
}

/** Choi and Oh's second pass: a sample between labelled ones chooses among their clusters. */
export const fill: RowsStep<keyof FillArrays> = (arrays, pass, firstRow, endRow) => {
  const { latticeWidth, latticeHeight } = arrays.constants;
  const { clusters, blocks, undecided } = arrays;
  const { step } = pass;
  for (let top = 2 * step * firstRow; top < 2 * step * endRow; top += 2 * step) {
    const down = top + step < latticeHeight ? step * latticeWidth : 0;
    const toBottom = top + 2 * step < latticeHeight ? 2 * down : 0;
    const start = top * latticeWidth;
    const count = findBlocks(clusters, blocks, start, down, toBottom, latticeWidth, step);
    commit(
      arrays,
      pass,
      top,
      fillSamples(arrays, undecided, findSides(arrays, count, start, step, 2 * step), top, step, 0),
    );
    if (down === 0) break;
    commit(
      arrays,
      pass,
      top + step,
      fillSamples(arrays, undecided, findSides(arrays, count, start, down, toBottom), top, 0, step),
    );
    commit(arrays, pass, top + step, fillSamples(arrays, blocks, count, top, step, step));
  }
};
