import type { SegmentOptions } from '../base/options.js';
import type { Constants, ImageShape } from './constants.js';
import { type Grid, isPlain, product } from './grid.js';
import { CONTRAST_SHIFT } from './layout.js';
import type { Method } from './methods.js';
import type { Scale } from './scale.js';

/** The squared distance of one pixel along each axis; z is 0 in 2-D. */
export interface Stretch {
  x: number;
  y: number;
  z: number;
  /** Added to the base, times a number from -1 to 1 that goes by the border. Else equal cells would all pair up one way. */
  scatter: number;
}

/** Join the cheapest neighbours until `target` regions are left. Areas are in samples. */
export interface CountRule {
  kind: 'count';
  leastArea: number;
  target: number;
  /** No join goes past this while another is possible. */
  largestArea: number;
  base: number;
  /** Per unit of a border's mean contrast: a join across a sharp edge costs more than one across a slope. */
  contrastWeight: number;
  /** How much cheaper it is to join the bands along a blurred edge. */
  bandDiscount: number;
  /** Cost per squared distance between the centroids. */
  pull: number;
  /** Absent for a 2-D image of square pixels. */
  stretch: Stretch | undefined;
  /** Added to a border's length, which weakens the preference for long borders. */
  slack: number;
  /** Of the differences in texture, in the first channel, and in the others. */
  textureWeight: number;
  lightnessWeight: number;
  chromaWeight: number;
  /** Per step of lightness, and of chroma: a difference counts less between bright regions, and between vivid ones. */
  glare: number;
  saturation: number;
  /** Borders are summed anew each time the count falls to this share; 0 for never. */
  shrink: number;
}

/** A small piece joins the neighbour nearest in colour, or VLFeat's: the one before it in raster order. */
export type MergeRule = CountRule | { kind: 'nearest' | 'raster'; leastArea: number };

/** Joining stops at this many mean areas while any other join is possible. */
const LARGEST_REGION = 4;
/** As a share of the base. */
const SCATTER = 0.15;

/** Borders still move after the merge, so on a coarse lattice it leaves regions room to shrink: by a share, and by a few samples. */
export function leastSamples({ minRegionSize }: SegmentOptions, shift: number): number {
  return minRegionSize ? (1.5 * minRegionSize) / (1 << (2 * shift)) + 6 : 0;
}

export function chooseMerge(
  options: SegmentOptions,
  method: Method,
  grid: Grid,
  scale: Scale,
  shape: ImageShape,
  { shift, faceX }: Constants,
): MergeRule {
  const { tuning } = method;
  const { area, raw, coarse, depth, spacing } = shape;
  const { cell, target, regionSquare } = grid;
  if (!tuning) {
    // A cell can be larger than a thin image, and then a quarter of it would swallow every region.
    const leastArea =
      options.minRegionSize ?? (options.regionSize ? product(cell) : Math.min(product(cell), (2 * area) / target)) / 4;
    return { kind: method.vlfeat ? 'raster' : 'nearest', leastArea };
  }
  const meanArea = area / target;
  const irregularity = scale.costUnit * scale.stiffness;
  const [x, y, z] = spacing.map((side) => side * side);
  // The length of a border that is a quarter of a region across.
  const quarter = Math.sqrt(regionSquare) / 4;
  const shortBorder = ((faceX * quarter) / (spacing[1] * (1 << shift))) * (depth > 1 ? quarter / spacing[2] : 1);
  return {
    kind: 'count',
    leastArea: coarse ? leastSamples(options, shift) : (options.minRegionSize ?? 0),
    target: target - (coarse?.islets ?? 0),
    largestArea: (LARGEST_REGION * meanArea) / (1 << (2 * shift)),
    base: tuning.mergeBase * irregularity,
    contrastWeight: 2 ** CONTRAST_SHIFT / (tuning.mergeContrast * scale.costUnit * Math.max(scale.stiffness, 1)),
    pull: (tuning.mergePull * irregularity) / regionSquare,
    stretch: isPlain(shape)
      ? undefined
      : { x, y, z: depth > 1 ? z : 0, scatter: SCATTER * tuning.mergeBase * irregularity },
    // Under 10 the pulls are too weak to matter, so lower compactness loosens the merge instead.
    slack: Math.min(Math.max(1 / Math.sqrt(scale.stiffness) - 1, 0), 100) * shortBorder,
    // On a finer lattice, a sharp edge spans samples too.
    bandDiscount: shift >= 2 && isPlain(shape) ? tuning.mergeBands : 0,
    textureWeight: tuning.mergeTexture,
    lightnessWeight: raw ? 1 : tuning.mergeLightness,
    chromaWeight: raw ? 1 : tuning.mergeChroma,
    glare: raw ? 0 : 1 / (2 * tuning.mergeGlare * scale.unit),
    saturation: raw ? 0 : 1 / (2 * tuning.mergeSaturation * scale.chromaUnit),
    shrink: tuning.mergeShrink,
  };
}
