import { checkSegmentOptions, checkSize, type SegmentOptions, type StepName } from '../base/options.js';
import { rgbaShape } from './constants.js';
import { clusterPasses } from './passes.js';
import { makePlan } from './plan.js';
import { stepsOf } from './steps.js';

export interface PlanSummary {
  /** The grid of clusters. With `connectivity: false`, label `row * columns + column` is a cell. */
  cellSize: number;
  columns: number;
  rows: number;
  /** For each iteration, the distance in pixels between the pixels that get a full search. */
  searchSteps: number[];
  /** In order. Any may be given as `stopAfter`. */
  steps: StepName[];
}

/** How an unmasked image of this size would be searched. */
export function describePlan(
  { width, height }: { width: number; height: number },
  options: SegmentOptions = {},
): PlanSummary {
  checkSize(width, height);
  checkSegmentOptions(options);
  const plan = makePlan(rgbaShape(width, height), options);
  const { grid, constants } = plan;
  const searchSteps = clusterPasses(plan, false)
    .filter(({ stage }) => stage === 'assign')
    .map(({ step }) => step << constants.shift);
  return { cellSize: grid.cellSize, columns: grid.columns, rows: grid.rows, searchSteps, steps: stepsOf(plan) };
}
