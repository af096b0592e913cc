import type { MethodName } from '../base/options.js';

/** What the tuned methods add. Colour amounts are in units of lightness; all are for compactness 10. */
export interface Tuning {
  /** Seeds per region asked for; the merge takes away the surplus. */
  oversampling: number;
  /** The least samples per region at lattice steps 2, 4 and 8. */
  leastSamples: readonly [number, number, number];
  /** How much more a and b count than L. */
  chromaWeight: number;
  /** Cost of lying one grid step from a cluster's centre, and one region width from a region's. */
  clusterPull: number;
  regionPull: number;
  /** Pieces up to this share of the mean region are absorbed before the merge. */
  speckShare: number;
  /** Terms of the merge cost, beside the difference in mean colour. */
  mergeBase: number;
  mergeContrast: number;
  mergePull: number;
  /** Share of the regions that are left each time the merge sums its borders anew. */
  mergeShrink: number;
  /** Reward for each neighbour that agrees, in `refine`. */
  smoothness: number;
  /** Sweeps of `refine` at full resolution. */
  sweeps: number;
}

export interface Method {
  /** Searches, the last one included. */
  iterations: number;
  /** A search covers `reach` x `reach` cells. */
  reach: 2 | 3;
  /** In cells at least this many samples wide, a quarter of the samples are searched and `fill` labels the rest. */
  subsampleFrom: number;
  /** VLFeat's seeds, empty clusters, stopping test and merge. */
  vlfeat: boolean;
  tuning?: Tuning;
}

export const METHODS: Record<MethodName, Method> = {
  fast: {
    iterations: 2,
    reach: 2,
    subsampleFrom: Infinity,
    vlfeat: false,
    tuning: {
      oversampling: 1.5,
      leastSamples: [5, 7, 25],
      chromaWeight: 2.2,
      clusterPull: 2,
      regionPull: 1.7,
      speckShare: 0.07,
      mergeBase: 1.5,
      mergeContrast: 1,
      mergePull: 0.5,
      mergeShrink: 0,
      smoothness: 0,
      sweeps: 0,
    },
  },
  precise: {
    iterations: 2,
    reach: 3,
    subsampleFrom: 4,
    vlfeat: false,
    tuning: {
      oversampling: 3.5,
      leastSamples: [7, 45, 200],
      chromaWeight: 1.8,
      clusterPull: 0.5,
      regionPull: 0.5,
      speckShare: 0.02,
      mergeBase: 0.3,
      mergeContrast: 0.5,
      mergePull: 0.1,
      mergeShrink: 0.45,
      smoothness: 3,
      sweeps: 1,
    },
  },
  slic: { iterations: 10, reach: 3, subsampleFrom: Infinity, vlfeat: false },
  subsampled: { iterations: 10, reach: 3, subsampleFrom: 0, vlfeat: false },
  vlfeat: { iterations: 100, reach: 2, subsampleFrom: Infinity, vlfeat: true },
};
