import { LOOSE_BITS, MASKED } from '../../plan/layout.js';
import { CARRIED_SHIFT, MOTION_FIELDS, MOTION_STATE, UNDER_REVIEW } from '../../plan/motion-layout.js';
import type { RowsStep } from '../arrays.js';
import { findOrigins, type OriginArrays } from '../origins.js';

/** Moves the last frame's regions onto the lattice. Samples that need no new cluster are masked until `divide`. */
export const carry: RowsStep<OriginArrays | 'carried' | 'clusters'> = (arrays, pass, firstRow, endRow) => {
  const { carried, clusters, motions, blocks: origins } = arrays;
  const { latticeWidth } = arrays.constants;
  const before = (pass.firstRecord - 1) | 0;
  for (let row = firstRow; row < endRow; row++) {
    const start = Math.imul(row, latticeWidth);
    findOrigins(arrays, pass, row, latticeWidth);
    for (let column = 0, sample = start; column < latticeWidth; column++, sample = (sample + 1) | 0) {
      const origin = origins[column];
      const state = motions[Math.imul(before + (origin >> CARRIED_SHIFT), MOTION_FIELDS) | MOTION_STATE];
      carried[sample] = clusters[sample] === MASKED ? MASKED : origin;
      if (((origin & LOOSE_BITS) | (state & UNDER_REVIEW)) === 0) clusters[sample] = MASKED;
    }
  }
};
