import { BORDER_FIELDS, CONTRAST_SHIFT, COUNT_BORDERS, COUNT_PIECES } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';
import { any, contrast } from '../distance.js';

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

export function clearBorders({ counters, bands }: Uses<'counters' | 'bands'>): void {
  for (const { borderTable } of bands) borderTable.reset(counters[COUNT_PIECES]);
}

/** Sums the length and contrast of the border between each pair of pieces. */
export const borders: RowsStep<'features' | 'pieceOf' | 'borderTable' | 'terms'> = (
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

/** Adds the other bands' borders to the first one's, which keeps them in raster order. */
export function gatherBorders({ borderTable, counters, bands }: Uses<'borderTable' | 'counters' | 'bands'>): void {
  for (const other of bands.slice(1)) {
    const { borders, count } = other.borderTable;
    for (let at = 0; at < count * BORDER_FIELDS; at += BORDER_FIELDS)
      borderTable.add(borders[at], borders[at + 1], borders[at + 2], borders[at + 3]);
  }
  counters[COUNT_BORDERS] = borderTable.count;
}
