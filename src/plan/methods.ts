import { isVolume, type MethodName, pixelCount, type Size } from '../base/options.js';

/** What the tuned methods add. Colour amounts are in units of lightness; all are for compactness 10. */
export interface Tuning {
  /** Seeds per region asked for; the merge takes away the surplus. */
  oversampling: number;
  /** Cells narrower than this many pixels cost more time than they save error, so fewer of them are seeded. */
  leastCell: number;
  /** The least samples per region at lattice steps 2, 4 and 8. */
  leastSamples: readonly [number, number, number];
  /** Pixels each way that make up a sample, at least: 2 or 4. They are never more than 2 apart. */
  probes: number;
  /** For data: the difference up to which two of them are alike. Default: a quarter of the range. */
  likeGap?: number;
  /** How much more a and b count than L. */
  chromaWeight: number;
  /** Cost of lying one grid step from a cluster's centre, and one region width from a region's. */
  clusterPull: number;
  regionPull: number;
  /** Samples further than this from their cluster's colour make pieces of their own. */
  outlierGap: number;
  /** Pieces up to this share of the mean region are absorbed before the merge. */
  speckShare: number;
  /** What the merge adds to a difference in mean colour: always, and at one region width between the centroids. */
  mergeBase: number;
  mergePull: number;
  /** Its weights for differences in texture, lightness and chroma, between black regions. */
  mergeTexture: number;
  mergeLightness: number;
  mergeChroma: number;
  /** The lightness, and the chroma, that halve those last two weights. */
  mergeGlare: number;
  mergeSaturation: number;
  /** The contrast along a border that makes a join 1.41 times as dear. */
  mergeContrast: number;
  /** How much cheaper it is to join the bands along a blurred edge. */
  mergeBands: number;
  /** Share of the regions that are left each time the merge sums its borders anew. */
  mergeShrink: number;
  /** Sweeps of `refine`, and its reward for each neighbour that agrees. */
  sweeps: number;
  refineSmoothness: number;
  /** Its sweeps once the lattice has been doubled to pixels, and their reward. */
  pixelSweeps?: number;
  pixelSmoothness?: number;
  /** In a grey volume it passes over a sample that is within this many votes of its region's mean, and a pixel within twice as many. */
  settledVotes?: number;
  /** What all the votes are worth to `expand`. */
  expandSmoothness: number;
  /** With this, the last doubling is by `interpolate`, where colour counts only between regions that differ by more. */
  faintGap?: number;
}

export interface Method {
  /** Searches, the last one included. */
  iterations: number;
  /** A search covers `reach` x `reach` cells. */
  reach: 2 | 3;
  /** A quarter of the samples are searched, and `fill` labels the rest. */
  subsampled: boolean;
  /** VLFeat's seeds, empty clusters, stopping test and merge. */
  vlfeat: boolean;
  tuning?: Tuning;
  /** What differs in a volume. */
  inVolumes?: Partial<Tuning> & { iterations?: number };
}

export const METHODS: Record<MethodName, Method> = {
  fast: {
    iterations: 2,
    reach: 2,
    subsampled: false,
    vlfeat: false,
    tuning: {
      oversampling: 2.4,
      leastCell: 8,
      leastSamples: [5, 9, 25],
      probes: 2,
      chromaWeight: 2,
      clusterPull: 2.7,
      regionPull: 1.1,
      outlierGap: 22,
      speckShare: 0.06,
      mergeBase: 11,
      mergePull: 0.1,
      mergeTexture: 3.5,
      mergeLightness: 3.1,
      mergeChroma: 2.6,
      mergeGlare: 20,
      mergeSaturation: 28,
      mergeContrast: 0.6,
      mergeBands: 0,
      mergeShrink: 0,
      sweeps: 1,
      refineSmoothness: 3.1,
      expandSmoothness: 80,
      faintGap: 31,
    },
    inVolumes: {
      leastCell: 1,
      leastSamples: [20, 250, 2000],
      probes: 4,
      likeGap: 18,
      clusterPull: 3.7,
      regionPull: 3.2,
      outlierGap: 7,
      speckShare: 0.03,
      mergeBase: 35,
      mergePull: 3,
      mergeContrast: 0.25,
      mergeShrink: 0.4,
      refineSmoothness: 1.5,
      pixelSweeps: 1,
      pixelSmoothness: 5.5,
      settledVotes: 3,
      expandSmoothness: 20,
      faintGap: 6,
    },
  },
  precise: {
    iterations: 2,
    reach: 3,
    subsampled: false,
    vlfeat: false,
    tuning: {
      oversampling: 6,
      leastCell: 1,
      leastSamples: [36, 50, 200],
      probes: 4,
      chromaWeight: 1.8,
      clusterPull: 0.6,
      regionPull: 0.7,
      outlierGap: 8,
      speckShare: 0.015,
      mergeBase: 6,
      mergePull: 0.15,
      mergeTexture: 7,
      mergeLightness: 4.5,
      mergeChroma: 4.2,
      mergeGlare: 24,
      mergeSaturation: 13,
      mergeContrast: 0.5,
      mergeBands: 0.4,
      mergeShrink: 0.55,
      sweeps: 3,
      refineSmoothness: 3.1,
      expandSmoothness: 52,
    },
    inVolumes: {
      iterations: 3,
      oversampling: 4,
      leastSamples: [100, 1000, 8000],
      likeGap: 18,
      clusterPull: 6,
      regionPull: 2.5,
      outlierGap: 7,
      mergeBase: 29,
      mergePull: 3,
      mergeContrast: 0.38,
      refineSmoothness: 4.5,
      pixelSweeps: 3,
      pixelSmoothness: 5.9,
      expandSmoothness: 23,
    },
  },
  slic: { iterations: 10, reach: 3, subsampled: false, vlfeat: false },
  subsampled: { iterations: 10, reach: 3, subsampled: true, vlfeat: false },
  vlfeat: { iterations: 100, reach: 2, subsampled: false, vlfeat: true },
};

/** Voxels past which memory comes first: about 400 x 400 x 400. */
const LARGE_VOLUME = 2 ** 26;
/** Such a volume has no second array of labels, and a coarser lattice when its regions are small. */
const IN_LARGE_VOLUMES: Partial<Tuning> = { pixelSweeps: 0, leastSamples: [20, 20, 2000] };

export const isLargeVolume = (size: Size): boolean => isVolume(size) && pixelCount(size) > LARGE_VOLUME;

export function methodFor(name: MethodName, size: Size): Method {
  const method = METHODS[name];
  if (!isVolume(size) || !method.tuning) return method;
  const { iterations = method.iterations, ...changes } = method.inVolumes ?? {};
  return {
    ...method,
    iterations,
    tuning: { ...method.tuning, ...changes, ...(isLargeVolume(size) && IN_LARGE_VOLUMES) },
  };
}
