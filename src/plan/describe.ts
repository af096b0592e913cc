import { checkSegmentOptions, checkSize, checkSpacing, type SegmentOptions, type StepName } from '../base/options.js';
import type { RawImage } from '../base/types.js';
import { rgbaShape } from './constants.js';
import { isPlain } from './grid.js';
import { clusterPasses } from './passes.js';
import { makePlan } from './plan.js';
import { stepsOf } from './steps.js';

export interface PlanSummary {
  /** The grid of clusters. With `connectivity: false`, label `row * columns + column` is a cell. */
  cellSize: number;
  columns: number;
  rows: number;
  /** For a volume or pixels that are not square: a cell's size along each axis, and the grid's layers. */
  cell?: readonly [x: number, y: number, z: number];
  layers?: number;
  /** For each iteration, the distance in pixels between the pixels that get a full search. */
  searchSteps: number[];
  /** In order. Any may be given as `stopAfter`. */
  steps: StepName[];
}

/** How an unmasked image of this size would be searched. */
export function describePlan(
  { width, height, depth, spacing }: Pick<RawImage, 'width' | 'height' | 'depth' | 'spacing'>,
  options: SegmentOptions = {},
): PlanSummary {
  checkSize(width, height, depth);
  if (spacing !== undefined) checkSpacing('image.spacing', spacing);
  checkSegmentOptions(options);
  const plan = makePlan(rgbaShape(width, height, depth, options.spacing ?? spacing), options);
  const { grid, constants } = plan;
  const searchSteps = clusterPasses(plan, false)
    .filter(({ stage }) => stage === 'assign')
    .map(({ step }) => step << constants.shift);
  const { cell, columns, rows, layers } = grid;
  return {
    cellSize: cell[0],
    columns,
    rows,
    ...(!isPlain(plan.shape) && { cell, layers }),
    searchSteps,
    steps: stepsOf(plan),
  };
}
