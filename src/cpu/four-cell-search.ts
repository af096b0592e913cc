// `assign` for `fast` on up to three channels. The four centres stay in variables while their cells last, which
// takes half the time of the general search and gives the same clusters. A volume takes it twice, for two layers.

import type { Constants } from '../plan/constants.js';
import { CENTER_COLOR, CENTER_Z, COUNT_DISTANCES, MASKED, PULL_SHIFT } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { moveSample } from './accumulate.js';
import type { RowsStep, Uses } from './arrays.js';
import { cellsAround, leadOf } from './cells.js';
import { magnitude } from './distance.js';

type SearchArrays = 'features' | 'clusters' | 'centers' | 'sums' | 'counters' | 'slice' | 'terms';

export function searchesFourCells({ manhattan, channels, adaptiveGain }: Constants, { reach, warm }: Pass): boolean {
  return manhattan !== 0 && reach === 2 && channels <= 3 && (adaptiveGain | warm) === 0;
}

const STRIDE = CENTER_COLOR + 4;
/** Which layer a search is of. The front one leaves each sample's distance and cluster in `terms`. */
const ONLY_LAYER = 0;
const FRONT_LAYER = 1;
const BACK_LAYER = 2;

const squaredOffset = (scaled: number, center: number): number => {
  const offset = (scaled - center) >> 16;
  return Math.imul(offset, offset);
};

/** Four times a distance, which is under 2^23. The caller puts the centre's place in the two low bits, so the first wins a tie. */
const keyOf = (first: number, second: number, third: number, squared: number, isGrey: boolean): number =>
  (magnitude(first | 0) + (isGrey ? 0 : magnitude(second | 0) + magnitude(third | 0)) + (squared >>> PULL_SHIFT)) << 2;

const lesser = (one: number, other: number): number => (other + ((one - other) & ((one - other) >> 31))) | 0;

/** Searches the columns from `start` to `end` of a row. Its clusters are `first`, and those `right` and `below` on from it. Counts the samples. */
function searchSpan(
  arrays: Uses<SearchArrays>,
  pass: Pass,
  row: number,
  start: number,
  end: number,
  first: number,
  right: number,
  below: number,
  layer: number,
): number {
  const { features, clusters, centers, terms } = arrays;
  const { latticeWidth, shift, clusterScaleX, clusterScaleY, depth } = arrays.constants;
  const { step, accumulate } = pass;
  const rowStart = Math.imul(row, latticeWidth);
  // A video masks the samples that it carries over, which are most.
  let column = start | 0;
  while (column < end && clusters[(rowStart + column) | 0] === MASKED) column = (column + step) | 0;
  if (column >= end) return 0;
  const a = Math.imul(first, STRIDE);
  const b = Math.imul(first + right, STRIDE);
  const c = Math.imul(first + below, STRIDE);
  const d = Math.imul(first + below + right, STRIDE);
  const y = Math.imul(row << shift, clusterScaleY);
  const aX = centers[a];
  let aDown = squaredOffset(y, centers[a | 1]);
  const aOne = centers[a | CENTER_COLOR];
  const aTwo = centers[a | (CENTER_COLOR + 1)];
  const aThree = centers[a | (CENTER_COLOR + 2)];
  const bX = centers[b];
  let bDown = squaredOffset(y, centers[b | 1]);
  const bOne = centers[b | CENTER_COLOR];
  const bTwo = centers[b | (CENTER_COLOR + 1)];
  const bThree = centers[b | (CENTER_COLOR + 2)];
  const cX = centers[c];
  let cDown = squaredOffset(y, centers[c | 1]);
  const cOne = centers[c | CENTER_COLOR];
  const cTwo = centers[c | (CENTER_COLOR + 1)];
  const cThree = centers[c | (CENTER_COLOR + 2)];
  const dX = centers[d];
  let dDown = squaredOffset(y, centers[d | 1]);
  const dOne = centers[d | CENTER_COLOR];
  const dTwo = centers[d | (CENTER_COLOR + 1)];
  const dThree = centers[d | (CENTER_COLOR + 2)];
  if (depth > 1) {
    const z = Math.imul(arrays.slice, arrays.constants.clusterScaleZ);
    aDown = (aDown + squaredOffset(z, centers[a | CENTER_Z])) | 0;
    bDown = (bDown + squaredOffset(z, centers[b | CENTER_Z])) | 0;
    cDown = (cDown + squaredOffset(z, centers[c | CENTER_Z])) | 0;
    dDown = (dDown + squaredOffset(z, centers[d | CENTER_Z])) | 0;
  }
  const isGrey = arrays.constants.channels === 1;
  let searched = 0;
  for (; column < end; column = (column + step) | 0) {
    const sample = (rowStart + column) | 0;
    if (clusters[sample] === MASKED) continue;
    searched = (searched + 1) | 0;
    const one = features[sample << 2];
    const two = features[(sample << 2) | 1];
    const three = features[(sample << 2) | 2];
    const x = Math.imul(column << shift, clusterScaleX);
    const toA = keyOf(one - aOne, two - aTwo, three - aThree, (squaredOffset(x, aX) + aDown) | 0, isGrey);
    const toB = keyOf(one - bOne, two - bTwo, three - bThree, (squaredOffset(x, bX) + bDown) | 0, isGrey);
    const toC = keyOf(one - cOne, two - cTwo, three - cThree, (squaredOffset(x, cX) + cDown) | 0, isGrey);
    const toD = keyOf(one - dOne, two - dTwo, three - dThree, (squaredOffset(x, dX) + dDown) | 0, isGrey);
    const key = lesser(lesser(toA, toB | 1), lesser(toC | 2, toD | 3));
    let nearest = (first + (right & -(key & 1)) + (below & -((key >> 1) & 1))) | 0;
    if (layer !== ONLY_LAYER) {
      if (layer === FRONT_LAYER) {
        terms[column << 1] = key >> 2;
        terms[(column << 1) | 1] = nearest;
        continue;
      }
      nearest ^= (nearest ^ terms[(column << 1) | 1]) & ~(((key >> 2) - terms[column << 1]) >> 31);
    }
    if (accumulate && nearest !== clusters[sample]) moveSample(arrays, clusters[sample], nearest, column, row);
    clusters[sample] = nearest;
  }
  return searched;
}

export const searchFourCells: RowsStep<SearchArrays> = (arrays, pass, firstRow, endRow) => {
  const { latticeWidth, shift, cellWidth, cellHeight, cellDepth, columns, rows, layers } = arrays.constants;
  const [front, back] = cellsAround(arrays.slice, cellDepth, layers, 2);
  const { step } = pass;
  const lead = leadOf(cellWidth, 2);
  // Pixels from sample to sample, a power of two.
  const pitch = step << shift;
  const pitchBits = 31 - Math.clz32(pitch);
  let distances = 0;
  for (let row = firstRow * step; row < endRow * step; row += step) {
    const [top, bottom] = cellsAround(row << shift, cellHeight, rows, 2);
    const below = (bottom - 1 - top) * columns;
    for (let layer = front; layer < back; layer++) {
      const which = back - front === 1 ? ONLY_LAYER : layer === front ? FRONT_LAYER : BACK_LAYER;
      const first = ((layer * rows + top) * columns) | 0;
      for (let lastCell = 0, start = 0; start < latticeWidth; lastCell++) {
        const end =
          Math.min(((((lastCell + 1) * cellWidth - lead + pitch - 1) | 0) >> pitchBits) * step, latticeWidth) | 0;
        const left = Math.max(lastCell - 1, 0);
        const right = Math.min(lastCell, columns - 1) - left;
        distances += 4 * searchSpan(arrays, pass, row, start, end, first + left, right, below, which);
        start = end;
      }
    }
  }
  arrays.counters[COUNT_DISTANCES] += distances;
};
