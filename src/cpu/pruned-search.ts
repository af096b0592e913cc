// `assign` for squared distances in up to three channels, with the same result from about half of them. A short run
// of samples starts from the clusters that it had, and passes over any centre that is too far away to beat those.

import type { Constants } from '../plan/constants.js';
import { CENTER_COLOR, COUNT_DISTANCES, ENERGY, ENERGY_SHIFT, MASKED } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { moveSample } from './accumulate.js';
import type { RowsStep, Uses } from './arrays.js';
import { cellsAround, leadOf } from './cells.js';
import { depthGap } from './distance.js';

const RUN = 8;

/** For each sample of the run in hand: its least distance so far, and that cluster. */
const run = /* @__PURE__ */ new Int32Array(2 * RUN);

type SearchArrays = 'features' | 'clusters' | 'centers' | 'sums' | 'counters' | 'slice';

const squaredGap = (
  features: Uint16Array,
  sample: number,
  first: number,
  second: number,
  third: number,
  across: number,
): number => {
  const one = (features[sample << 2] - first) | 0;
  const two = (features[(sample << 2) | 1] - second) | 0;
  const three = (features[(sample << 2) | 2] - third) | 0;
  return (Math.imul(one, one) + Math.imul(two, two) + Math.imul(three, three) + Math.imul(across, across)) | 0;
};

function applyRun(
  arrays: Uses<SearchArrays>,
  { step, accumulate }: Pass,
  row: number,
  start: number,
  end: number,
): void {
  const { clusters } = arrays;
  const rowStart = Math.imul(row, arrays.constants.latticeWidth);
  let energy = 0;
  for (let at = 0, column = start | 0; at < end; at += 2, column = (column + step) | 0) {
    const old = clusters[(rowStart + column) | 0];
    if (old === MASKED) continue;
    energy = (energy + (run[at] >> ENERGY_SHIFT)) | 0;
    if (run[at | 1] === old) continue;
    clusters[(rowStart + column) | 0] = run[at | 1];
    if (accumulate) moveSample(arrays, old, run[at | 1], column, row);
  }
  arrays.counters[ENERGY] += energy;
}

/** Searches the samples of `row` from `start` up to `stop`, which share the cells from `left`, `top` up to `right`, `bottom` in each of the layers from `front` up to `back`. */
function searchSpan(
  arrays: Uses<SearchArrays>,
  pass: Pass,
  row: number,
  start: number,
  stop: number,
  left: number,
  top: number,
  right: number,
  bottom: number,
  front: number,
  back: number,
): void {
  const { features, clusters, centers } = arrays;
  const { latticeWidth, clusterScaleX, clusterScaleY, clusterScaleZ, columns, rows, depth, vlfeat } = arrays.constants;
  const z = Math.imul(arrays.slice, clusterScaleZ);
  const isDeep = depth > 1;
  const step = pass.step | 0;
  const y = Math.imul(row, clusterScaleY);
  const xStep = Math.imul(step, clusterScaleX);
  const rowStart = Math.imul(row, latticeWidth);
  const middle =
    (Math.imul(Math.imul((front + back) >> 1, rows) + ((top + bottom) >> 1), columns) + ((left + right) >> 1)) | 0;
  for (let column = start | 0; column < stop; column = (column + RUN * step) | 0) {
    const x = Math.imul(column, clusterScaleX);
    const first = (rowStart + column) | 0;
    const last = (rowStart + Math.min(column + RUN * step, stop)) | 0;
    let end = 0;
    let worst = 0;
    let sample = first;
    let lastX = (x - xStep) | 0;
    // A cluster that holds all of the run is not tried again.
    let stretches = 0;
    let isChanged = false;
    for (; sample < last; stretches++) {
      const old = clusters[sample];
      const cluster = old < 0 ? middle : old;
      const center = cluster << 3;
      const down = (y - centers[center | 1]) >> 16;
      const downSquared = (Math.imul(down, down) + (isDeep ? depthGap(centers, center, z) : 0)) | 0;
      const centerX = centers[center];
      const one = centers[center | CENTER_COLOR];
      const two = centers[center | (CENTER_COLOR + 1)];
      const three = centers[center | (CENTER_COLOR + 2)];
      isChanged ||= old < 0;
      do {
        lastX = (lastX + xStep) | 0;
        const gap = (squaredGap(features, sample, one, two, three, (lastX - centerX) >> 16) + downSquared) | 0;
        run[end] = gap;
        run[end | 1] = cluster;
        worst = (worst + ((gap - worst) & ((worst - gap) >> 31))) | 0;
        end = (end + 2) | 0;
        sample = (sample + step) | 0;
      } while (sample < last && clusters[sample] === old);
    }

    const common = stretches === 1 ? run[1] : -1;
    for (let layer = front | 0; layer < back; layer++)
      for (let cellRow = top | 0; cellRow < bottom; cellRow++) {
        const rowEnd = (Math.imul(Math.imul(layer, rows) + cellRow, columns) + right) | 0;
        for (let cluster = (rowEnd - right + left) | 0; cluster < rowEnd; cluster++) {
          const center = cluster << 3;
          const down = (y - centers[center | 1]) >> 16;
          const downSquared = (Math.imul(down, down) + (isDeep ? depthGap(centers, center, z) : 0)) | 0;
          if (downSquared > worst || cluster === common) continue;
          let offset = (x - centers[center]) | 0;
          const fromLast = (offset + lastX - x) >> 16;
          const across = ((offset >> 16) & ~(offset >> 31)) | (fromLast & (fromLast >> 31));
          if (((Math.imul(across, across) + downSquared) | 0) > worst) continue;
          const one = centers[center | CENTER_COLOR];
          const two = centers[center | (CENTER_COLOR + 1)];
          const three = centers[center | (CENTER_COLOR + 2)];
          for (let at = 0, next = first; at < end; at += 2, next = (next + step) | 0, offset = (offset + xStep) | 0) {
            const gap = (squaredGap(features, next, one, two, three, offset >> 16) + downSquared) | 0;
            // The lower cluster wins a tie.
            if (((gap + ((cluster - run[at | 1]) >> 31)) | 0) >= run[at]) continue;
            run[at] = gap;
            run[at | 1] = cluster;
            isChanged = true;
          }
        }
      }
    if (isChanged || vlfeat) applyRun(arrays, pass, row, column, end);
  }
}

/** Whether `searchRows` can do a pass. It needs every pixel on the lattice, and nothing held. */
export function canPrune(
  { manhattan, adaptiveGain, channels, shift, cellWidth }: Constants,
  { reach, warm, step }: Pass,
): boolean {
  return !manhattan && !adaptiveGain && channels <= 3 && shift === 0 && !warm && reach > 1 && cellWidth >= 3 * step;
}

export const searchRows: RowsStep<SearchArrays> = (arrays, pass, firstRow, endRow) => {
  const { latticeWidth, cellWidth, cellHeight, cellDepth, columns, rows, layers } = arrays.constants;
  const { step, reach } = pass;
  const lead = leadOf(cellWidth, reach);
  const [front, back] = cellsAround(arrays.slice, cellDepth, layers, reach);
  for (let row = firstRow * step; row < endRow * step; row += step) {
    const [top, bottom] = cellsAround(row, cellHeight, rows, reach);
    for (let start = 0; start < latticeWidth; ) {
      const lastColumn = ((start + lead) / cellWidth) | 0;
      const left = Math.max(lastColumn - reach + 1, 0);
      const right = Math.min(lastColumn + 1, columns);
      const stop = Math.min((lastColumn + 1) * cellWidth - lead, latticeWidth);
      searchSpan(arrays, pass, row, start, stop, left, top, right, bottom, front, back);
      const samples = Math.ceil((stop - start) / step);
      arrays.counters[COUNT_DISTANCES] += samples * (back - front) * (bottom - top) * (right - left);
      start += samples * step;
    }
  }
};
