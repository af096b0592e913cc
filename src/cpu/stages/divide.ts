import { MASKED } from '../../plan/layout.js';
import { SUBCLUSTER_HASH } from '../../plan/motion-layout.js';
import type { RowsStep } from '../arrays.js';

/** Cuts the carried regions along the new subclusters. A piece then has one origin, which `measure` finds in `clusters`. */
export const divide: RowsStep<'carried' | 'clusters' | 'subclusters'> = (arrays, _pass, firstRow, endRow) => {
  const { carried, clusters, subclusters } = arrays;
  const { latticeWidth } = arrays.constants;
  const [start, end] = [firstRow * latticeWidth, endRow * latticeWidth];
  clusters.set(carried.subarray(start, end), start);
  for (let sample = start | 0; sample < end; sample++) {
    const origin = carried[sample];
    subclusters[sample] =
      origin === MASKED ? MASKED : (Math.imul(subclusters[sample], SUBCLUSTER_HASH) + origin) & 0x7fffffff;
  }
};
