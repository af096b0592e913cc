// `assign` for squared distances in up to three channels, with the same result from about half of them. A short run
// of samples starts from the clusters that it had, and passes over any centre that is too far away to beat those.

import type { Constants } from '../plan/constants.js';
import { CENTER_COLOR, COUNT_DISTANCES, ENERGY, ENERGY_SHIFT, MASKED } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { moveSample } from './accumulate.js';
import type { RowsStep, Uses } from './arrays.js';
import { any, colorGap, spaceGap } from './distance.js';

const RUN = 8;

/** For each sample of the run in hand: its three channels, least distance and nearest cluster. */
const FIELDS = 8;
const run = /* @__PURE__ */ new Int32Array(RUN * FIELDS);

type SearchArrays = 'features' | 'clusters' | 'centers' | 'sums' | 'counters';

/** Lets one centre compete for the run, whose first sample is at `x`. The lower cluster wins a tie. */
const compete = (
  centers: Int32Array,
  cluster: number,
  end: number,
  x: number,
  xStep: number,
  downSquared: number,
): void => {
  const center = cluster << 3;
  const first = centers[center | CENTER_COLOR];
  const second = centers[center | (CENTER_COLOR + 1)];
  const third = centers[center | (CENTER_COLOR + 2)];
  for (let at = 0, offset = (x - centers[center]) | 0; at < end; at += FIELDS, offset = (offset + xStep) | 0) {
    const one = (run[at] - first) | 0;
    const two = (run[at | 1] - second) | 0;
    const three = (run[at | 2] - third) | 0;
    const across = offset >> 16;
    const least = run[at | 3];
    const nearest = run[at | 4];
    const gain =
      (Math.imul(one, one) +
        Math.imul(two, two) +
        Math.imul(three, three) +
        Math.imul(across, across) +
        downSquared -
        least) |
      0;
    const better = (gain + ((cluster - nearest) >> 31)) >> 31;
    run[at | 3] = least + (gain & better);
    run[at | 4] = nearest ^ ((nearest ^ cluster) & better);
  }
};

/** Searches the samples of `row` from `start` up to `stop`, which share the cells from `left`, `top` up to `right`, `bottom`. */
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
): void {
  const { features, clusters, centers } = arrays;
  const { latticeWidth, clusterScale, columns } = arrays.constants;
  const step = pass.step | 0;
  const y = Math.imul(row, clusterScale);
  const xStep = Math.imul(step, clusterScale);
  const rowStart = Math.imul(row, latticeWidth);
  const middle = (Math.imul((top + bottom) >> 1, columns) + ((left + right) >> 1)) | 0;
  let energy = 0;
  for (let column = start | 0; column < stop; column = (column + RUN * step) | 0) {
    const x = Math.imul(column, clusterScale);
    const last = Math.min(column + RUN * step, stop) | 0;
    let end = 0;
    let worst = 0;
    let lastX = (x - xStep) | 0;
    // The cluster that all of the run starts from, or -1.
    let common = clusters[(rowStart + column) | 0];
    for (let sample = (rowStart + column) | 0; sample < rowStart + last; sample = (sample + step) | 0, end += FIELDS) {
      const old = clusters[sample];
      const cluster = old < 0 ? middle : old;
      const first = features[sample << 2];
      const second = features[(sample << 2) | 1];
      const third = features[(sample << 2) | 2];
      lastX = (lastX + xStep) | 0;
      const gap =
        (colorGap(centers, cluster << 3, first, second, third, false) +
          spaceGap(centers, cluster << 3, lastX, y, false)) |
        0;
      run[end] = first;
      run[end | 1] = second;
      run[end | 2] = third;
      run[end | 3] = gap;
      run[end | 4] = cluster;
      worst = (worst + ((gap - worst) & ((worst - gap) >> 31))) | 0;
      common |= -any(common ^ old);
    }

    for (let cellRow = top | 0; cellRow < bottom; cellRow++) {
      const rowEnd = (Math.imul(cellRow, columns) + right) | 0;
      for (let cluster = (rowEnd - right + left) | 0; cluster < rowEnd; cluster++) {
        const down = (y - centers[(cluster << 3) | 1]) >> 16;
        const fromFirst = (x - centers[cluster << 3]) >> 16;
        const fromLast = (lastX - centers[cluster << 3]) >> 16;
        const across = (fromFirst & ~(fromFirst >> 31)) | (fromLast & (fromLast >> 31));
        const downSquared = Math.imul(down, down);
        if (((Math.imul(across, across) + downSquared) | 0) <= worst && cluster !== common)
          compete(centers, cluster, end, x, xStep, downSquared);
      }
    }

    for (let at = 0, sample = (rowStart + column) | 0; at < end; at += FIELDS, sample = (sample + step) | 0) {
      const old = clusters[sample];
      if (old === MASKED) continue;
      energy += run[at | 3] >> ENERGY_SHIFT;
      if (run[at | 4] === old) continue;
      clusters[sample] = run[at | 4];
      if (pass.accumulate) moveSample(arrays, old, run[at | 4], sample - rowStart, row);
    }
  }
  arrays.counters[ENERGY] += energy;
}

/** Whether `searchRows` can do a pass. It needs every pixel on the lattice, and nothing held. */
export function canPrune(
  { manhattan, adaptiveGain, channels, shift, cellSize }: Constants,
  { reach, warm, step }: Pass,
): boolean {
  return !manhattan && !adaptiveGain && channels <= 3 && shift === 0 && !warm && reach > 1 && cellSize >= 3 * step;
}

export const searchRows: RowsStep<SearchArrays> = (arrays, pass, firstRow, endRow) => {
  const { latticeWidth, cellSize, columns, rows } = arrays.constants;
  const { step, reach } = pass;
  const lead = (cellSize * (reach - 1)) >> 1;
  for (let row = firstRow * step; row < endRow * step; row += step) {
    const lastRow = ((row + lead) / cellSize) | 0;
    const top = Math.max(lastRow - reach + 1, 0);
    const bottom = Math.min(lastRow + 1, rows);
    for (let start = 0; start < latticeWidth; ) {
      const lastColumn = ((start + lead) / cellSize) | 0;
      const left = Math.max(lastColumn - reach + 1, 0);
      const right = Math.min(lastColumn + 1, columns);
      const stop = Math.min((lastColumn + 1) * cellSize - lead, latticeWidth);
      searchSpan(arrays, pass, row, start, stop, left, top, right, bottom);
      const samples = Math.ceil((stop - start) / step);
      arrays.counters[COUNT_DISTANCES] += samples * (bottom - top) * (right - left);
      start += samples * step;
    }
  }
};
