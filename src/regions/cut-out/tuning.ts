/** How one kind of path from the marks counts. */
export interface PathTuning {
  /** Of the log of the ratio between the two sides' path lengths. */
  weight: number;
  /** Added to each length, so that the ratio is finite. */
  floor: number;
  /** The picture's rim counts as this far from an outside mark. */
  fromRim: number;
}

/**
 * Fitted to strokes, boxes and clicks on BSDS500's `train` split. Colour amounts are in units of lightness,
 * and leanings are log odds of being inside.
 */
export const TUNING = {
  /** The differences in colour, and in the log of texture, that make two regions unlike. */
  unlikeColor: 21.6,
  unlikeTexture: 0.35,
  /** A step across this colour gap costs 1, and it grows with the square, so shading is cheap to cross. */
  barrierGap: 10,
  barrierPerDistance: 0.33,
  /** The pull between like neighbours, for a border as long as a mean region's side; and the gap that halves it. */
  bond: 2,
  bondGap: 16,
  sweeps: 12,

  barrierPath: { weight: 1.08, floor: 0.08, fromRim: 5.8 },
  distancePath: { weight: 0.66, floor: 0.0024, fromRim: 1.4 },
  likenessWeight: 0.32,
  /** The likeness of a look that no mark has. */
  leastLikeness: 8e-7,
  /** At most this many regions stand for a side's looks. */
  exemplars: 48,
  /** A region at the rim counts as this much of an outside mark's look. */
  rimShare: 0.04,
  /** This many regions marked outside halve the rim's say. */
  marksToHalveRim: 4.5,

  /** The leaning in a box; after a lone click; and after a long stroke with nothing marked outside. */
  boxLeaning: 1.7,
  clickLeaning: -0.4,
  loneStrokeLeaning: -3.7,
  /** Marks on this many regions are halfway from clicks to strokes. */
  strokeRegions: 4.4,
  /** The most that strokes lean to the side that is nearer to more regions; its slope, and its zero, in that share. */
  largerSideLeaning: 1.3,
  largerSideSlope: 7.6,
  evenShare: 0.53,

  /** Guessing an object in a box: the cost of lying at its side, and of looking like the outside; the cost allowed over the least. */
  offCenterCost: 3,
  outsideLookCost: 0.15,
  guessMargin: 0.3,
} as const;
