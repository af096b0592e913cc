import type { RowsStep } from '../arrays.js';

/** Writes each lattice sample's region, or cluster, to its pixel. */
export const paint: RowsStep<'clusters' | 'pieceOf' | 'regionOf' | 'labels'> = (arrays, _pass, firstRow, endRow) => {
  const { labels, regionOf } = arrays;
  const { width, shift, latticeWidth, merged } = arrays.constants;
  const source = merged ? arrays.pieceOf : arrays.clusters;
  for (let row = firstRow; row < endRow; row++) {
    for (let column = 0; column < latticeWidth; column++) {
      const label = source[row * latticeWidth + column];
      labels[(row * width + column) << shift] = merged && label >= 0 ? regionOf[label] : label;
    }
  }
};
