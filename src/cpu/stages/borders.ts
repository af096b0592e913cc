import { BORDER_FIELDS, BORDERS_PER_PIECE, CONTRAST_SHIFT, COUNT_BORDERS, COUNT_PIECES } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';
import { any, contrast } from '../distance.js';
import { fragmentsBefore } from './pieces.js';

/** Lists a row's edges between two pieces, as twice the sample, plus 1 for the lower edge. */
function findEdges(pieceOf: Int32Array, edges: Int32Array, start: number, end: number, down: number): number {
  let count = 0;
  let piece = pieceOf[start];
  for (let sample = start | 0; sample < end; sample++) {
    const right = sample + 1 < end ? pieceOf[sample + 1] : piece;
    edges[count] = sample << 1;
    count = (count + any(piece ^ right)) | 0;
    edges[count] = (sample << 1) | 1;
    count = (count + any(piece ^ pieceOf[(sample + down) | 0])) | 0;
    piece = right;
  }
  return count;
}

/** Sums the length and contrast of the border between each pair of pieces. */
export const sumBorders: RowsStep<'features' | 'pieceOf' | 'borderTable' | 'terms'> = (
  arrays,
  _pass,
  firstRow,
  endRow,
) => {
  const { pieceOf, features, borderTable: table, terms: edges } = arrays;
  const { latticeWidth, latticeHeight, channels, groups } = arrays.constants;
  const stride = 4 * groups;
  for (let row = firstRow; row < endRow; row++) {
    const down = row + 1 < latticeHeight ? latticeWidth : 0;
    const count = findEdges(pieceOf, edges, row * latticeWidth, (row + 1) * latticeWidth, down);
    for (let index = 0; index < count; index++) {
      const sample = edges[index] >> 1;
      const neighbor = (sample + 1 + ((latticeWidth - 1) & -(edges[index] & 1))) | 0;
      if ((pieceOf[sample] | pieceOf[neighbor]) < 0) continue;
      const gap = contrast(features, sample * stride, features, neighbor * stride, channels);
      table.add(pieceOf[sample], pieceOf[neighbor], 1, Math.min(gap >> CONTRAST_SHIFT, 255));
    }
  }
};

/** A band's borders are among its own pieces and the next band's, and there are no more of those than fragments. */
function bandStart(arrays: Uses<'fragmentCounts'>, band: number): number {
  return BORDER_FIELDS * BORDERS_PER_PIECE * (fragmentsBefore(arrays, band) + fragmentsBefore(arrays, band + 1));
}

type BandArrays = 'borderTable' | 'bandBorders' | 'borderCounts' | 'fragmentCounts' | 'bands';

/** Lists a band's borders where the calling thread can read them. A lone band's stay in the table. */
export const borders: RowsStep<BandArrays | 'band' | 'features' | 'pieceOf' | 'terms' | 'threads'> = (
  arrays,
  pass,
  firstRow,
  endRow,
) => {
  const { band, borderTable } = arrays;
  if (firstRow === band.firstRow)
    borderTable.reset(Math.min(arrays.fragmentCounts[band.index], arrays.threads[0].counters[COUNT_PIECES]));
  sumBorders(arrays, pass, firstRow, endRow);
  if (endRow < band.endRow || arrays.bands.length === 1) return;
  arrays.borderCounts[band.index] = borderTable.count;
  arrays.bandBorders.set(
    borderTable.borders.subarray(0, BORDER_FIELDS * borderTable.count),
    bandStart(arrays, band.index),
  );
};

/** Sums the bands' lists from the top, which keeps the borders in raster order. */
export function gatherBorders(arrays: Uses<BandArrays | 'counters'>): void {
  const { borderTable, bandBorders, borderCounts, counters, bands } = arrays;
  if (bands.length > 1) borderTable.reset(counters[COUNT_PIECES]);
  for (let band = 0; bands.length > 1 && band < bands.length; band++) {
    const start = bandStart(arrays, band);
    for (let at = start; at < start + BORDER_FIELDS * borderCounts[band]; at += BORDER_FIELDS)
      borderTable.add(bandBorders[at], bandBorders[at + 1], bandBorders[at + 2], bandBorders[at + 3]);
  }
  counters[COUNT_BORDERS] = borderTable.count;
}
