import type { RowsStep } from '../arrays.js';

/** Gives each lattice sample its region, or cluster. */
export const paint: RowsStep<'clusters' | 'pieceOf' | 'regionOf' | 'labels' | 'draft'> = (
  arrays,
  { swapped },
  firstRow,
  endRow,
) => {
  const { clusters, pieceOf, regionOf } = arrays;
  const { latticeWidth, merged } = arrays.constants;
  const labels = swapped ? arrays.draft : arrays.labels;
  const [start, end] = [firstRow * latticeWidth, endRow * latticeWidth];
  if (!merged) return labels.set(clusters.subarray(start, end), start);
  for (let sample = start; sample < end; sample++) {
    const piece = pieceOf[sample];
    labels[sample] = piece >= 0 ? regionOf[piece] : piece;
  }
};
