import { BORDER_FIELDS, BORDERS_PER_PIECE, CONTRAST_SHIFT, COUNT_BORDERS, COUNT_PIECES } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import type { RowsStep, Uses } from '../arrays.js';
import { any, contrast } from '../distance.js';
import { fragmentsBefore } from './pieces.js';

/** Lists a row's edges between two pieces, as four times the sample plus the axis. `down` and `deep` are 0 at the last row and slice. */
function findEdges(
  pieceOf: Int32Array,
  edges: Int32Array,
  start: number,
  end: number,
  down: number,
  deep: number,
): number {
  let count = 0;
  let piece = pieceOf[start];
  for (let sample = start | 0; sample < end; sample++) {
    const right = sample + 1 < end ? pieceOf[sample + 1] : piece;
    edges[count] = sample << 2;
    count = (count + any(piece ^ right)) | 0;
    edges[count] = (sample << 2) | 1;
    count = (count + any(piece ^ pieceOf[(sample + down) | 0])) | 0;
    if (deep !== 0) {
      edges[count] = (sample << 2) | 2;
      count = (count + any(piece ^ pieceOf[(sample + deep) | 0])) | 0;
    }
    piece = right;
  }
  return count;
}

/** For each axis: the step to the next sample, and what it adds to a border's length. */
const steps = /* @__PURE__ */ new Int32Array(6);

/** Sums the length and contrast of the border between each pair of pieces. */
export const sumBorders: RowsStep<'features' | 'pieceOf' | 'borderTable' | 'terms'> = (
  arrays,
  _pass,
  firstRow,
  endRow,
) => {
  const { pieceOf, features, borderTable: table, terms: edges } = arrays;
  const { latticeWidth, latticeHeight, depth, channels, groups, faceX, faceY, faceZ } = arrays.constants;
  const plane = Math.imul(latticeWidth, latticeHeight);
  steps.set([1, faceX, latticeWidth, faceY, plane, faceZ]);
  const stride = 4 * groups;
  for (let row = firstRow; row < endRow; row++) {
    const down = (row + 1) % latticeHeight ? latticeWidth : 0;
    const deep = row + latticeHeight < latticeHeight * depth ? plane : 0;
    const count = findEdges(pieceOf, edges, row * latticeWidth, (row + 1) * latticeWidth, down, deep);
    for (let index = 0; index < count; index++) {
      const sample = edges[index] >> 2;
      const at = (edges[index] & 3) << 1;
      const neighbor = (sample + steps[at]) | 0;
      if ((pieceOf[sample] | pieceOf[neighbor]) < 0) continue;
      const gap = contrast(features, sample * stride, features, neighbor * stride, channels);
      table.add(
        pieceOf[sample],
        pieceOf[neighbor],
        steps[at | 1],
        Math.imul(steps[at | 1], Math.min(gap >> CONTRAST_SHIFT, 255)),
      );
    }
  }
};

/** In a plane, a band's borders are among its own pieces and the next band's, and there are no more of those than fragments. */
function bandStart(arrays: Uses<'fragmentCounts' | 'bands'>, band: number): number {
  const next = Math.min(band + 1, arrays.bands.length);
  return BORDER_FIELDS * BORDERS_PER_PIECE * (fragmentsBefore(arrays, band) + fragmentsBefore(arrays, next));
}

/** A volume's band can have more. The calling thread then sums them again itself. */
const NO_ROOM = -1;

type BandArrays =
  'features' | 'pieceOf' | 'terms' | 'borderTable' | 'bandBorders' | 'borderCounts' | 'fragmentCounts' | 'bands';

/** Lists a band's borders where the calling thread can read them. A lone band's stay in the table. */
export const borders: RowsStep<BandArrays | 'band' | 'threads'> = (arrays, pass, firstRow, endRow) => {
  const { band, borderTable } = arrays;
  if (firstRow === band.firstRow)
    borderTable.reset(
      Math.min(arrays.fragmentCounts[band.index], arrays.threads[0].counters[COUNT_PIECES]),
      arrays.constants.depth > 1,
    );
  sumBorders(arrays, pass, firstRow, endRow);
  if (endRow < band.endRow || arrays.bands.length === 1) return;
  const list = borderTable.borders.subarray(0, BORDER_FIELDS * borderTable.count);
  const start = bandStart(arrays, band.index);
  const fits = start + list.length <= bandStart(arrays, band.index + 1);
  arrays.borderCounts[band.index] = fits ? borderTable.count : NO_ROOM;
  if (fits) arrays.bandBorders.set(list, start);
};

/** Sums the bands' lists from the top, which keeps the borders in raster order. */
export function gatherBorders(arrays: Uses<BandArrays | 'counters'>, pass: Pass): void {
  const { borderTable, bandBorders, borderCounts, counters, bands } = arrays;
  if (bands.length > 1) borderTable.reset(counters[COUNT_PIECES], arrays.constants.depth > 1);
  for (let band = 0; bands.length > 1 && band < bands.length; band++) {
    if (borderCounts[band] === NO_ROOM) sumBorders(arrays, pass, bands[band].firstRow, bands[band].endRow);
    const start = bandStart(arrays, band);
    for (let at = start; at < start + BORDER_FIELDS * borderCounts[band]; at += BORDER_FIELDS)
      borderTable.add(bandBorders[at], bandBorders[at + 1], bandBorders[at + 2], bandBorders[at + 3]);
  }
  counters[COUNT_BORDERS] = borderTable.count;
}
