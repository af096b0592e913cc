import { CENTER_COLOR, ENERGY_SHIFT, MASKED, SUM_COLOR, SUM_SPREAD } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { moveSample } from './accumulate.js';
import { colorGap, completeGap, furtherGap, spaceGap } from './distance.js';
import type { State } from './state.js';

function noteSpread(state: State, cluster: number, at: number): void {
  const { centers, features, sums } = state;
  const { channels, groups, manhattan } = state.constants;
  const center = cluster * (CENTER_COLOR + 4 * groups);
  const gap =
    colorGap(centers, center, features[at], features[at + 1], features[at + 2], manhattan !== 0) +
    furtherGap(state, centers, center, features, at);
  const slot = cluster * (SUM_COLOR + channels) + SUM_SPREAD;
  if (gap > sums[slot]) sums[slot] = gap;
}

/** Gives each sample the nearest centre of the cells around it; the first in raster order wins a tie. */
export function assign(state: State, { step, reach, accumulate, warm }: Pass, firstRow: number, endRow: number): void {
  if (state.converged) return;
  const { features, clusters, centers, constants } = state;
  const { latticeWidth, shift, cellSize, columns, rows, clusterScale } = constants;
  const manhattan = constants.manhattan !== 0;
  const adaptive = constants.adaptiveGain !== 0;
  const plain = constants.channels <= 3 && !adaptive;
  const stride = 4 * constants.groups;
  const centerStride = CENTER_COLOR + stride;
  // The cells around a pixel end with the one that holds the pixel this far ahead.
  const lead = (cellSize * (reach - 1)) >> 1;
  let energy = 0;
  let distances = 0;

  for (let row = firstRow * step; row < endRow * step; row += step) {
    const y = Math.imul(row << shift, clusterScale);
    const lastCellRow = (((row << shift) + lead) / cellSize) | 0;
    const top = Math.max(lastCellRow - reach + 1, 0);
    const bottom = Math.min(lastCellRow + 1, rows);
    let left = 0;
    let right = 0;
    let spanEnd = 0;
    for (let column = 0; column < latticeWidth; column += step) {
      if (column << shift >= spanEnd) {
        const lastCellColumn = (((column << shift) + lead) / cellSize) | 0;
        left = Math.max(lastCellColumn - reach + 1, 0);
        right = Math.min(lastCellColumn + 1, columns);
        spanEnd = (lastCellColumn + 1) * cellSize - lead;
      }
      const sample = row * latticeWidth + column;
      const old = clusters[sample];
      if (old === MASKED || (warm && old >= 0)) continue;
      const at = sample * stride;
      const first = features[at];
      const second = features[at + 1];
      const third = features[at + 2];
      const x = Math.imul(column << shift, clusterScale);
      let least = 0x7fffffff;
      let nearest = 0;
      for (let cellRow = top; cellRow < bottom; cellRow++) {
        const rowStart = Math.imul(cellRow, columns);
        const end = (rowStart + right) | 0;
        for (let cluster = (rowStart + left) | 0; cluster < end; cluster++) {
          const center = Math.imul(cluster, centerStride);
          let gap = colorGap(centers, center, first, second, third, manhattan);
          if (!plain) gap = completeGap(state, gap, center, at);
          const gain = (gap + spaceGap(centers, center, x, y, manhattan) - least) | 0;
          const better = gain >> 31;
          least = (least + (gain & better)) | 0;
          nearest ^= (nearest ^ cluster) & better;
        }
      }
      distances += (bottom - top) * (right - left);
      energy += least >> ENERGY_SHIFT;
      if (adaptive && accumulate) noteSpread(state, nearest, at);
      if (nearest === old) continue;
      clusters[sample] = nearest;
      if (accumulate) moveSample(state, old, nearest, column, row);
    }
  }
  state.energy += energy;
  state.distances += distances;
}
