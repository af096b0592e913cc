import {
  CENTER_COLOR,
  CONVERGED,
  COUNT_DISTANCES,
  ENERGY,
  ENERGY_SHIFT,
  MASKED,
  SUM_COLOR,
  SUM_SPREAD,
} from '../../plan/layout.js';
import { moveSample } from '../accumulate.js';
import type { RowsStep, Uses } from '../arrays.js';
import { cellsAround, leadOf } from '../cells.js';
import { colorGap, completeGap, depthGap, furtherGap, spaceGap } from '../distance.js';
import { searchesFourCells, searchFourCells } from '../four-cell-search.js';
import { canPrune, searchRows } from '../pruned-search.js';

function noteSpread(arrays: Uses<'features' | 'centers' | 'sums'>, cluster: number, at: number): void {
  const { centers, features, sums } = arrays;
  const { channels, groups, manhattan } = arrays.constants;
  const center = cluster * (CENTER_COLOR + 4 * groups);
  const gap =
    colorGap(centers, center, features[at], features[at + 1], features[at + 2], manhattan !== 0) +
    furtherGap(arrays, centers, center, features, at);
  const slot = cluster * (SUM_COLOR + channels) + SUM_SPREAD;
  if (gap > sums[slot]) sums[slot] = gap;
}

/** Gives each sample the nearest centre of the cells around it; the first in raster order wins a tie. */
export const assign: RowsStep<'features' | 'clusters' | 'centers' | 'sums' | 'counters' | 'slice' | 'terms'> = (
  arrays,
  pass,
  firstRow,
  endRow,
) => {
  const { counters } = arrays;
  if (counters[CONVERGED]) return;
  if (canPrune(arrays.constants, pass)) return searchRows(arrays, pass, firstRow, endRow);
  if (searchesFourCells(arrays.constants, pass)) return searchFourCells(arrays, pass, firstRow, endRow);
  const { step, reach, accumulate, warm } = pass;
  const { features, clusters, centers, constants } = arrays;
  const { latticeWidth, shift, cellWidth, cellHeight, columns, rows, clusterScaleX, clusterScaleY } = constants;
  const [front, back] = cellsAround(arrays.slice, constants.cellDepth, constants.layers, reach);
  const z = Math.imul(arrays.slice, constants.clusterScaleZ);
  const isDeep = constants.depth > 1;
  const manhattan = constants.manhattan !== 0;
  const adaptive = constants.adaptiveGain !== 0;
  const plain = constants.channels <= 3 && !adaptive;
  const stride = 4 * constants.groups;
  const centerStride = CENTER_COLOR + stride;
  const lead = leadOf(cellWidth, reach);
  let energy = 0;
  let distances = 0;

  for (let row = firstRow * step; row < endRow * step; row += step) {
    const y = Math.imul(row << shift, clusterScaleY);
    const [top, bottom] = cellsAround(row << shift, cellHeight, rows, reach);
    let left = 0;
    let right = 0;
    let spanEnd = 0;
    for (let column = 0; column < latticeWidth; column += step) {
      if (column << shift >= spanEnd) {
        const lastCellColumn = (((column << shift) + lead) / cellWidth) | 0;
        left = Math.max(lastCellColumn - reach + 1, 0);
        right = Math.min(lastCellColumn + 1, columns);
        spanEnd = (lastCellColumn + 1) * cellWidth - lead;
      }
      const sample = row * latticeWidth + column;
      const old = clusters[sample];
      if (old === MASKED || (warm && old >= 0)) continue;
      const at = sample * stride;
      const first = features[at];
      const second = features[at + 1];
      const third = features[at + 2];
      const x = Math.imul(column << shift, clusterScaleX);
      let least = 0x7fffffff;
      let nearest = 0;
      for (let layer = front; layer < back; layer++)
        for (let cellRow = top; cellRow < bottom; cellRow++) {
          const rowStart = Math.imul(Math.imul(layer, rows) + cellRow, columns);
          const end = (rowStart + right) | 0;
          for (let cluster = (rowStart + left) | 0; cluster < end; cluster++) {
            const center = Math.imul(cluster, centerStride);
            let gap = colorGap(centers, center, first, second, third, manhattan);
            if (!plain) gap = completeGap(arrays, gap, center, at);
            const gain =
              (gap + spaceGap(centers, center, x, y, isDeep ? depthGap(centers, center, z) : 0, manhattan) - least) | 0;
            const better = gain >> 31;
            least = (least + (gain & better)) | 0;
            nearest ^= (nearest ^ cluster) & better;
          }
        }
      distances += (back - front) * (bottom - top) * (right - left);
      energy += least >> ENERGY_SHIFT;
      if (adaptive && accumulate) noteSpread(arrays, nearest, at);
      if (nearest === old) continue;
      clusters[sample] = nearest;
      if (accumulate) moveSample(arrays, old, nearest, column, row);
    }
  }
  counters[ENERGY] += energy;
  counters[COUNT_DISTANCES] += distances;
};
