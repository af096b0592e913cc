import { CENTER_COLOR, MASKED } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { moveSample } from './accumulate.js';
import { colorGap, completeGap, spaceGap } from './distance.js';
import type { State } from './state.js';

function distanceTo(state: State, cluster: number, at: number, x: number, y: number): number {
  const { centers, features, constants } = state;
  const manhattan = constants.manhattan !== 0;
  const center = Math.imul(cluster, CENTER_COLOR + 4 * constants.groups);
  let gap = colorGap(centers, center, features[at], features[at + 1], features[at + 2], manhattan);
  if (constants.channels > 3 || constants.adaptiveGain !== 0) gap = completeGap(state, gap, center, at);
  state.distances++;
  return (gap + spaceGap(centers, center, x, y, manhattan)) | 0;
}

/** Labels one sample from up to four corners; the first wins a tie. */
function settle(
  state: State,
  pass: Pass,
  column: number,
  row: number,
  one: number,
  two: number,
  three: number,
  four: number,
): void {
  const { clusters, constants } = state;
  const { shift, clusterScale, cellSize } = constants;
  const sample = row * constants.latticeWidth + column;
  const old = clusters[sample];
  if (old === MASKED || (pass.warm && old >= 0)) return;
  let nearest = one;
  if (one !== two || one !== three || one !== four) {
    const at = sample * 4 * constants.groups;
    const x = Math.imul(column << shift, clusterScale);
    const y = Math.imul(row << shift, clusterScale);
    let least = 0x7fffffff;
    for (let corner = 0; corner < 4; corner++) {
      const cluster = corner === 0 ? one : corner === 1 ? two : corner === 2 ? three : four;
      const seen =
        (corner > 0 && cluster === one) || (corner > 1 && cluster === two) || (corner > 2 && cluster === three);
      if (seen || cluster < 0) continue;
      const gain = (distanceTo(state, cluster, at, x, y) - least) | 0;
      least = (least + (gain & (gain >> 31))) | 0;
      nearest ^= (nearest ^ cluster) & (gain >> 31);
    }
  }
  // With every corner masked, the sample's own cell takes it.
  if (nearest < 0)
    nearest = (((row << shift) / cellSize) | 0) * constants.columns + (((column << shift) / cellSize) | 0);
  if (nearest === old) return;
  clusters[sample] = nearest;
  if (pass.accumulate) moveSample(state, old, nearest, column, row);
}

/** Choi and Oh's second pass: a sample between labelled ones chooses among their clusters. */
export function fill(state: State, pass: Pass, firstRow: number, endRow: number): void {
  if (state.converged) return;
  const { clusters } = state;
  const { latticeWidth, latticeHeight } = state.constants;
  const { step } = pass;
  const span = 2 * step;
  const down = step * latticeWidth;
  for (let row = firstRow * span; row < endRow * span; row += span) {
    const toBottom = row + span < latticeHeight ? 2 * down : 0;
    const hasBelow = row + step < latticeHeight;
    for (let column = 0; column < latticeWidth; column += span) {
      const sample = row * latticeWidth + column;
      const toRight = column + span < latticeWidth ? span : 0;
      const hasRight = column + step < latticeWidth;
      const topLeft = clusters[sample];
      const topRight = clusters[sample + toRight];
      const bottomLeft = clusters[sample + toBottom];
      const bottomRight = clusters[sample + toBottom + toRight];
      // Most samples agree with all their corners already, and need no call.
      if (hasRight && (topLeft ^ topRight) | (topLeft ^ clusters[sample + step])) {
        settle(state, pass, column + step, row, topLeft, topRight, topLeft, topLeft);
      }
      if (!hasBelow) continue;
      if ((topLeft ^ bottomLeft) | (topLeft ^ clusters[sample + down])) {
        settle(state, pass, column, row + step, topLeft, bottomLeft, topLeft, topLeft);
      }
      if (
        hasRight &&
        (topLeft ^ topRight) |
          (topLeft ^ bottomLeft) |
          (topLeft ^ bottomRight) |
          (topLeft ^ clusters[sample + down + step])
      ) {
        settle(state, pass, column + step, row + step, topLeft, topRight, bottomLeft, bottomRight);
      }
    }
  }
}
