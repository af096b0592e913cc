import { refuseVolume, type SegmentOptions } from '../base/options.js';
import { type Constants, type ImageShape, makeConstants } from './constants.js';
import { blurWeights, conversionConstants, scalingOf } from './conversion.js';
import { cellCount, chooseGrid, type Grid, product } from './grid.js';
import { sumStride } from './layout.js';
import { chooseMerge, type MergeRule } from './merge-rule.js';
import { type Method, methodFor } from './methods.js';
import { chooseScale, type Scale } from './scale.js';
import { chooseSmoothing, type Smoothing } from './smoothing.js';
import { stopAfter } from './steps.js';

/** Everything that is known about a job before its pixels are read. */
export interface Plan extends Smoothing {
  shape: ImageShape;
  options: SegmentOptions;
  /** Each attempt doubles the seeds. */
  attempt: number;
  method: Method;
  grid: Grid;
  scale: Scale;
  /** From samples to levels. */
  scaling: Float64Array;
  /** Of the blur, for each axis. */
  weights: Int32Array[];
  constants: Constants;
  /** The last one included. With none, each sample goes to its own cell. */
  searches: number;
  /** Absent when the caller wants the clusters as they are. */
  merge: MergeRule | undefined;
  /** A window of the lattice whose features are given. Nothing is sized by its pixels. */
  hasNoPixels?: true;
}

const NO_SCALING = /* @__PURE__ */ new Float64Array(0);

/** Cells times fields: 16.7 million cells of colour, which take gigabytes. */
const MOST_SUMS = 2 ** 27;

export function makePlan(shape: ImageShape, options: SegmentOptions, attempt = 0): Plan {
  const method = methodFor(options.method ?? 'fast', shape);
  if (method.vlfeat) refuseVolume(shape, "The method 'vlfeat'");
  const grid = chooseGrid(shape, options, method, attempt);
  const cells = cellCount(grid);
  const mostCells = Math.floor(MOST_SUMS / sumStride(shape.channels));
  if (cells > mostCells) {
    throw new RangeError(
      `A job may have at most ${mostCells} grid cells; got ${cells} of side ${grid.cell[0]}. Ask for fewer superpixels.`,
    );
  }
  const scale = chooseScale(shape, options, method);
  const { conversion, byteChannels, raw } = shape;
  const scaling = conversion ? scalingOf(shape, conversion, byteChannels > 0, scale) : NO_SCALING;
  // Not a spread, which gives each result a hidden class of its own in V8, and so slows every stage.
  const constants = Object.assign(
    makeConstants(shape, options, method, grid, scale),
    conversionConstants(conversion, scaling, raw, options.sigma),
  );
  const merged = options.connectivity !== false;
  const smoothing = chooseSmoothing(options, method.tuning, scale, grid.regionSquare, constants.shift);
  const merge = merged ? chooseMerge(options, method, grid, scale, shape, constants) : undefined;
  // One-pixel cells are their own clusters. VLFeat searches even then, unless every pixel was asked for.
  const searches =
    product(grid.cell) === 1 && !(method.vlfeat && !merge) ? 0 : (options.iterations ?? method.iterations);
  const weights = blurWeights(shape, byteChannels > 0, options.sigma);
  const plan = {
    shape,
    options,
    attempt,
    method,
    grid,
    scale,
    scaling,
    weights,
    constants,
    searches,
    merge,
    ...smoothing,
  };
  return options.stopAfter === undefined ? plan : stopAfter(options.stopAfter, plan);
}

export function withAttempt(plan: Plan, attempt: number): Plan {
  return attempt === plan.attempt ? plan : makePlan(plan.shape, plan.options, attempt);
}
