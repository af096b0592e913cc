import type { SegmentOptions } from '../options.js';
import type { Constants } from './constants.js';
import type { Grid } from './grid.js';
import { TILE } from './layout.js';
import type { Method } from './methods.js';

/** Each has a shader in shaders/ and a twin in src/cpu/ of the same name. */
export type Stage =
  | 'lab'
  | 'seed'
  | 'hold'
  | 'assign'
  | 'fill'
  | 'update'
  | 'converge'
  | 'pieces'
  | 'absorb'
  | 'measure'
  | 'borders'
  | 'paint'
  | 'expand'
  | 'refine'
  | 'number';

/** The integers that differ from pass to pass. Flags are 0 or 1. */
export interface PassSettings {
  /** Distance between the samples visited: in lattice samples before the merge, in pixels after it. */
  step: number;
  /** `assign`: search `reach` x `reach` cells. */
  reach: number;
  /** Keep the clusters' sums in step with the labels. */
  accumulate: number;
  /** Still tiles keep what they had in the last frame. */
  warm: number;
  /** `update`: reseed the clusters that are empty or stray. Unless `warm`, it then zeroes the sums. */
  reseed: number;
  /** The frame's number in its video. */
  frame: number;
  /** `refine`: which quarter of the pixels. `converge`: the iteration. */
  phase: number;
  /** `paint` and `number`: the labels are merged regions, not clusters. */
  merged: number;
}

export interface Pass extends PassSettings {
  stage: Stage;
}

export function pass(stage: Stage, settings: Partial<PassSettings> = {}): Pass {
  return { stage, step: 1, reach: 0, accumulate: 0, warm: 0, reseed: 0, frame: 0, phase: 0, merged: 0, ...settings };
}

/**
 * How a frame relates to the last: not at all; by its centres alone, while most of the picture moves;
 * or by its centres and by all that has not changed.
 */
export type Start = 'cold' | 'moving' | 'held';

/** Tuned iterations run on every second sample each way when a cell is at least this many samples wide. */
const COARSE_CELL_SAMPLES = 2;

/** From pixels to a cluster for every lattice sample. `keepSums` leaves the sums true to the last labels. */
export function clusterPasses(
  constants: Constants,
  options: SegmentOptions,
  method: Method,
  grid: Grid,
  { start, frame, keepSums }: { start: Start; frame: number; keepSums: boolean },
): Pass[] {
  const { tuning } = method;
  // One-pixel cells are their own clusters. VLFeat searches even then, unless every pixel was asked for.
  const reach = grid.cellSize === 1 && !(method.vlfeat && options.connectivity === false) ? 1 : method.reach;
  const sampleStep = grid.sampleStep >> constants.shift;
  const cellSamples = grid.cellSize / grid.sampleStep;
  const lastStep = reach > 1 && cellSamples >= method.subsampleFrom ? 2 * sampleStep : sampleStep;
  const lastSearch = (settings: Partial<PassSettings>): Pass[] => {
    const passes = [pass('assign', { step: lastStep, reach, ...settings })];
    for (let step = lastStep >> 1; step >= 1; step >>= 1) passes.push(pass('fill', { step, ...settings }));
    return passes;
  };

  if (start === 'held') {
    const warm = { warm: 1, accumulate: 1, frame };
    const release = [pass('update', { ...warm, reseed: 1 }), pass('lab', warm), pass('hold', warm), pass('seed', warm)];
    return [...release, ...lastSearch(warm)];
  }
  if (start === 'moving') {
    // Here `hold` only counts the tiles that changed, and a quarter of them will do.
    const passes = [
      pass('lab'),
      pass('hold', { step: 2 }),
      pass('update', { reseed: 1 }),
      ...lastSearch({ accumulate: 1 }),
    ];
    // The published methods need longer to settle.
    return tuning ? passes : [...passes, pass('update'), ...lastSearch({ accumulate: 1 })];
  }

  const step = tuning && cellSamples >= COARSE_CELL_SAMPLES ? 2 * sampleStep : lastStep;
  const passes = [pass('lab'), pass('seed')];
  // A seed may fall on a masked pixel, so masked clusters start from their cell's mean.
  if (constants.masked) passes.push(pass('assign', { step, reach: 1, accumulate: 1 }), pass('update'));
  const iterations = reach === 1 ? 1 : (options.iterations ?? method.iterations);
  for (let iteration = 0; iteration < iterations - 1; iteration++) {
    passes.push(...(tuning ? [pass('assign', { step, reach, accumulate: 1 })] : lastSearch({ accumulate: 1 })));
    passes.push(pass('update'));
    if (method.vlfeat) passes.push(pass('converge', { phase: iteration }));
  }
  return [...passes, ...lastSearch({ accumulate: +keepSums })];
}

/** From clusters to the graph of connected pieces. */
export function graphPasses(constants: Constants): Pass[] {
  return [pass('pieces'), ...(constants.speckArea ? [pass('absorb')] : []), pass('measure'), pass('borders')];
}

/** From the lattice to a final label for every pixel. */
export function labelPasses(constants: Constants, sweeps: number, settings: Partial<PassSettings>): Pass[] {
  const passes = [pass('paint', settings)];
  for (let step = (1 << constants.shift) >> 1; step >= 1; step >>= 1)
    passes.push(pass('expand', { ...settings, step }));
  for (let phase = 0; phase < 4 * sweeps; phase++) passes.push(pass('refine', { ...settings, phase: phase % 4 }));
  return [...passes, pass('number', settings)];
}

/** Columns and rows of the items that a pass visits. */
export function extentOf({ stage, step }: Pass, constants: Constants): [number, number] {
  const { width, height, latticeWidth, latticeHeight } = constants;
  const every = (across: number, down: number, stride: number): [number, number] => [
    Math.ceil(across / stride),
    Math.ceil(down / stride),
  ];
  switch (stage) {
    case 'seed':
    case 'update':
      return [constants.columns, constants.rows];
    case 'converge':
      return [1, 1];
    case 'hold':
      return every(latticeWidth, latticeHeight, TILE * step);
    case 'fill':
      return every(latticeWidth, latticeHeight, 2 * step);
    case 'expand':
    case 'refine':
      return every(width, height, 2 * step);
    case 'number':
      return [width, height];
    default:
      return every(latticeWidth, latticeHeight, step);
  }
}

export function tileCount(constants: Constants): number {
  const [across, down] = extentOf(pass('hold'), constants);
  return across * down;
}
