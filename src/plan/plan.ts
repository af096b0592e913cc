import type { MergeRule } from '../connectivity/merge.js';
import type { SegmentOptions } from '../options.js';
import { type Constants, type ImageShape, makeConstants } from './constants.js';
import { chooseGrid, type Grid } from './grid.js';
import { CONTRAST_SHIFT, SUM_COLOR } from './layout.js';
import { METHODS, type Method } from './methods.js';
import { clusterPasses, graphPasses, labelPasses, type Pass, type Start } from './passes.js';
import { chooseScale, type Scale } from './scale.js';

/** Everything that a backend needs to know about a job, but its pixels. */
export interface Plan {
  grid: Grid;
  scale: Scale;
  constants: Constants;
  start: Start;
  /** Up to the graph of pieces; up to the clusters when there is no `merge`. */
  firstPasses: Pass[];
  merge: MergeRule | undefined;
  lastPasses: Pass[];
}

export interface PlanContext {
  /** Each attempt doubles the seeds. */
  attempt?: number;
  start?: Start;
  frame?: number;
  /** Leave the clusters' sums true to the final labels. */
  keepSums?: boolean;
}

/** Cells times fields: 16.7 million cells of colour, which take gigabytes. */
const MOST_SUMS = 2 ** 27;
/** Joining stops at this many mean areas while any other join is possible. */
const LARGEST_REGION = 5;
/** At this lightness a difference counts 0.71 of what it does in black. */
const GLARE_LIGHTNESS = 12;

function chooseMerge(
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

export function makePlan(shape: ImageShape, options: SegmentOptions, context: PlanContext = {}): Plan {
  const { attempt = 0, start = 'cold', frame = 0, keepSums = false } = context;
  const method = METHODS[options.method ?? 'fast'];
  const grid = chooseGrid(shape, options, method, attempt);
  const cells = grid.columns * grid.rows;
  const mostCells = Math.floor(MOST_SUMS / (SUM_COLOR + shape.channels));
  if (cells > mostCells) {
    throw new RangeError(
      `A job may have at most ${mostCells} grid cells; got ${cells} of side ${grid.cellSize}. Ask for fewer superpixels.`,
    );
  }
  const scale = chooseScale(shape, options, method);
  const constants = makeConstants(shape, options, method, grid, scale);
  const merged = options.connectivity !== false;
  // Refinement moves pixels between regions, which could take one under `minRegionSize`.
  const sweeps = merged && !options.minRegionSize ? (method.tuning?.sweeps ?? 0) : 0;
  return {
    grid,
    scale,
    constants,
    start,
    firstPasses: [
      ...clusterPasses(constants, options, method, grid, { start, frame, keepSums }),
      ...(merged ? graphPasses(constants) : []),
    ],
    merge: merged ? chooseMerge(options, method, grid, scale, shape, constants.shift) : undefined,
    lastPasses: labelPasses(constants, sweeps, { warm: +(start === 'held'), frame, merged: +merged }),
  };
}

/** The share of the job that is done after `pass`; short of 1, which is for the finished result. */
export function progressAfter({ firstPasses, lastPasses }: Plan, pass: Pass): number {
  const last = lastPasses.indexOf(pass);
  const index = last < 0 ? firstPasses.indexOf(pass) : firstPasses.length + last;
  return (index + 1) / (firstPasses.length + lastPasses.length + 1);
}
