import { CENTER_COLOR, MASKED, SUBCLUSTERS } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';
import { colorGap, furtherGap, magnitude } from '../distance.js';

/** From 1 to 6, for the channel and direction in which a feature differs most from a centre. The first wins a tie. */
function kindOf({ features, centers, constants }: Uses<'features' | 'centers'>, at: number, center: number): number {
  let largest = 0;
  let kind = 0;
  for (let channel = 0; channel < constants.channels; channel++) {
    const gap = (features[at + channel] - centers[center + CENTER_COLOR + channel]) | 0;
    const isLarger = (largest - magnitude(gap)) >> 31;
    largest ^= (largest ^ magnitude(gap)) & isLarger;
    kind ^= (kind ^ (1 + 2 * (channel % 3) + (gap >>> 31))) & isLarger;
  }
  return kind;
}

type OutlierArrays = 'features' | 'centers' | 'clusters' | 'subclusters';

function splitSamples(arrays: Uses<OutlierArrays>, start: number, end: number): void {
  const { features, centers, clusters, subclusters } = arrays;
  const { channels, groups, outlierGap } = arrays.constants;
  const stride = groups << 2;
  for (let sample = start | 0; sample < end; sample++) {
    const cluster = clusters[sample];
    if (cluster === MASKED) {
      subclusters[sample] = MASKED;
      continue;
    }
    const at = Math.imul(sample, stride);
    const center = Math.imul(cluster, CENTER_COLOR + stride);
    let gap = colorGap(centers, center, features[at], features[at | 1], features[at | 2], true);
    if (channels > 3) gap += furtherGap(arrays, centers, center, features, at);
    subclusters[sample] = Math.imul(cluster, SUBCLUSTERS) | (gap > outlierGap ? kindOf(arrays, at, center) : 0);
  }
}

/**
 * Sets apart the samples that are far from their cluster's colour. A small or thin thing that no seed
 * fell on then gets pieces of its own.
 */
export const outliers: RowsStep<OutlierArrays> = (arrays, _pass, firstRow, endRow) =>
  splitSamples(arrays, firstRow * arrays.constants.latticeWidth, endRow * arrays.constants.latticeWidth);
