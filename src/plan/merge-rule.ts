import type { SegmentOptions } from '../base/options.js';
import type { ImageShape } from './constants.js';
import type { Grid } from './grid.js';
import { CONTRAST_SHIFT } from './layout.js';
import type { Method } from './methods.js';
import type { Scale } from './scale.js';

/** Join the cheapest neighbours until `target` regions are left. Areas are in samples. */
export interface CountRule {
  kind: 'count';
  leastArea: number;
  target: number;
  largestArea: number;
  base: number;
  contrastWeight: number;
  /** Cost per squared pixel between the centroids. */
  pull: number;
  /** Added to a border's length, which weakens the preference for long borders. */
  slack: number;
  /** Per step of lightness: a difference between bright regions counts less. 0 for raw data. */
  glare: number;
  /** Borders are summed anew each time the count falls to this share; 0 for never. */
  shrink: number;
}

/** A small piece joins the neighbour nearest in colour, or VLFeat's: the one before it in raster order. */
export type MergeRule = CountRule | { kind: 'nearest' | 'raster'; leastArea: number };

/** Joining stops at this many mean areas while any other join is possible. */
const LARGEST_REGION = 5;
/** At this lightness a difference counts 0.71 of what it does in black. */
const GLARE_LIGHTNESS = 12;

export function chooseMerge(
  options: SegmentOptions,
  method: Method,
  grid: Grid,
  scale: Scale,
  { area, raw }: ImageShape,
  shift: number,
): MergeRule {
  const { tuning } = method;
  const { cellSize, target } = grid;
  if (!tuning) {
    // A cell can be larger than a thin image, and then a quarter of it would swallow every region.
    const leastArea =
      options.minRegionSize ??
      (options.regionSize ? cellSize * cellSize : Math.min(cellSize * cellSize, (2 * area) / target)) / 4;
    return { kind: method.vlfeat ? 'raster' : 'nearest', leastArea };
  }
  const meanArea = area / target;
  const irregularity = scale.costUnit * scale.stiffness;
  return {
    kind: 'count',
    leastArea: options.minRegionSize ?? 0,
    target,
    largestArea: (LARGEST_REGION * meanArea) / (1 << (2 * shift)),
    base: tuning.mergeBase * irregularity,
    contrastWeight: tuning.mergeContrast * 2 ** CONTRAST_SHIFT,
    pull: (tuning.mergePull * irregularity) / meanArea,
    // Under 10 the pulls are too weak to matter, so lower compactness loosens the merge instead.
    slack: Math.min(Math.max(1 / Math.sqrt(scale.stiffness) - 1, 0), 100) * (Math.sqrt(meanArea) / (4 << shift)),
    glare: raw ? 0 : 1 / (2 * GLARE_LIGHTNESS * scale.unit),
    shrink: tuning.mergeShrink,
  };
}
