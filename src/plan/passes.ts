import type { Constants } from './constants.js';
import { TILE } from './layout.js';
import type { Plan } from './plan.js';

/** Each has a shader in shaders/ and a twin in src/cpu/stages/ of the same name. */
export type Stage =
  | 'convert'
  | 'blur'
  | 'lab'
  | 'seed'
  | 'hold'
  | 'sketch'
  | 'match'
  | 'carry'
  | 'divide'
  | 'trace'
  | 'assign'
  | 'fill'
  | 'update'
  | 'converge'
  | 'outliers'
  | 'pieces'
  | 'absorb'
  | 'measure'
  | 'borders'
  | 'paint'
  | 'expand'
  | 'interpolate'
  | 'refine'
  | 'rim'
  | 'number';

/** The integers that differ from pass to pass, with their defaults. Flags are 0 or 1. */
export const PASS_SETTINGS = {
  /** Distance between the samples visited: in lattice samples before the merge, in pixels after it. */
  step: 1,
  /** `assign`: search `reach` x `reach` cells. `match`: pixels between the vectors of a wide search. `blur`: the radius. */
  reach: 0,
  /** `assign` in a volume: every second slice only. */
  sparse: 0,
  /** Keep the clusters' sums in step with the labels. */
  accumulate: 0,
  /** `converge`: the iteration. `blur`: the axis. `refine` and `expand` in a volume: the even slices, then the odd. */
  phase: 0,
  /** After the merge: write `draft` and read `labels`, not the other way round. Before it: write `halfway`. */
  swapped: 0,
  /** What a neighbour's vote is worth to `refine`, or all the votes to `expand`, in steps of colour. */
  smoothness: 0,
  /** `interpolate`: colour has no say between regions that differ by no more than this. `refine`: a cell this near its region's grey stays. */
  faintGap: 0,
  /** Still tiles keep what they had in the last frame. After the merge: borders stay where motion puts them. */
  warm: 0,
  /** `update`: reseed the clusters that are empty or stray. Unless `warm`, it then zeroes the sums. */
  reseed: 0,
  /** The frame's number in its video. */
  frame: 0,
  /** `hold`: a tile has changed when its mean moves by `drift`, its samples by `churn`, or one by `outlier`. */
  drift: 0,
  churn: 0,
  outlier: 0,
  replacedDrift: 0,
  /** The reward for staying on the same side of a border as in the last frame. */
  margin: 0,
  /** The last frame's window, from this one's corner, and the squares of its sketch as a power of two. */
  lastLeft: 0,
  lastTop: 0,
  lastWidth: 0,
  lastHeight: 0,
  lastShift: 0,
  /** The pass's extent, where the constants do not give it. */
  gridColumns: 0,
  gridRows: 0,
  /** `match`: the side of its blocks, or 0 for regions; where their records start; their points each way. */
  blockSide: 0,
  firstRecord: 0,
  points: 0,
  /** `match`: the GPU's threads for each patch. */
  lanes: 0,
  /** The blocks that a pass starts from. */
  parentSide: 0,
  parentColumns: 0,
  parentRows: 0,
  parentRecord: 0,
  /** `match`: the mean mismatch that may be noise, and the subpixels added before a shift is rounded down. */
  noise: 0,
  dither: 0,
};

export type PassSettings = Partial<typeof PASS_SETTINGS>;
export type Pass = typeof PASS_SETTINGS & { stage: Stage };

export function pass(stage: Stage, settings: PassSettings = {}): Pass {
  return { stage, ...PASS_SETTINGS, ...settings };
}

/** Tuned iterations run on every second sample each way when a cell is at least this many samples wide. */
const COARSE_CELL_SAMPLES = 2;
/** And on every second slice when it is at least this deep. */
const COARSE_CELL_SLICES = 4;

/** Makes passes go back and forth between two buffers, so that the last one is not `swapped`. */
function alternate(passes: Pass[]): Pass[] {
  return passes.map((each, index) => ({ ...each, swapped: (passes.length - 1 - index) & 1 }));
}

function reachOf({ method, searches }: Plan): number {
  return searches ? method.reach : 1;
}

/** From the samples to the source that the other stages read. */
export function sourcePasses(plan: Plan): Pass[] {
  if (!plan.constants.sampleBytes) return [];
  const blurs = plan.weights.map(({ length }, axis) => pass('blur', { phase: axis, reach: length >> 1 }));
  return alternate([pass('convert'), ...blurs]);
}

/** One search that leaves every lattice sample with a cluster. */
export function searchPasses(plan: Plan, settings: PassSettings): Pass[] {
  const { grid, method, constants } = plan;
  const reach = reachOf(plan);
  const isSubsampled = reach > 1 && method.subsampled;
  const searchStep = (grid.sampleStep >> constants.shift) << +isSubsampled;
  const passes = [pass('assign', { step: searchStep, reach, ...settings })];
  for (let step = searchStep >> 1; step >= 1; step >>= 1) passes.push(pass('fill', { step, ...settings }));
  return plan.merge && constants.outlierGap ? [...passes, pass('outliers', settings)] : passes;
}

/** From pixels to a cluster for every lattice sample. `keepSums` leaves the sums true to the last labels. */
export function clusterPasses(plan: Plan, keepSums: boolean): Pass[] {
  const { grid, method, constants } = plan;
  const reach = reachOf(plan);
  const search = searchPasses(plan, { accumulate: 1 });
  const isCoarse = method.tuning && Math.min(grid.cell[0], grid.cell[1]) / grid.sampleStep >= COARSE_CELL_SAMPLES;
  const step = isCoarse ? 2 * (grid.sampleStep >> constants.shift) : search[0].step;
  const sparse = +(grid.cell[2] >= COARSE_CELL_SLICES);
  const passes = [pass('lab'), pass('seed')];
  // A seed may fall on a masked pixel, so masked clusters start from their cell's mean.
  if (constants.masked) passes.push(pass('assign', { step, reach: 1, accumulate: 1 }), pass('update'));
  for (let iteration = 0; iteration < plan.searches - 1; iteration++) {
    passes.push(...(method.tuning ? [pass('assign', { step, reach, sparse, accumulate: 1 })] : search), pass('update'));
    if (method.vlfeat) passes.push(pass('converge', { phase: iteration }));
  }
  return [...passes, ...searchPasses(plan, { accumulate: +keepSums })];
}

/** From clusters to the graph of connected pieces. */
export function graphPasses({ constants }: Plan): Pass[] {
  return [pass('pieces'), ...(constants.speckArea ? [pass('absorb')] : []), pass('measure'), pass('borders')];
}

/** From the lattice to a final label for every pixel. */
export function labelPasses(
  { constants, sweeps, pixelSweeps, smoothness, settledGap, faintGap }: Plan,
  settings: PassSettings,
): Pass[] {
  const latticeStep = 1 << constants.shift;
  const passes = [pass('paint', settings)];
  for (let sweep = 0; sweep < sweeps; sweep++)
    passes.push(
      pass('refine', {
        ...settings,
        step: latticeStep,
        smoothness: smoothness.refine,
        faintGap: settledGap,
      }),
    );
  for (let step = latticeStep >> 1; step >= 1; step >>= 1)
    passes.push(
      step === 1 && faintGap !== undefined
        ? pass('interpolate', { ...settings, faintGap })
        : pass('expand', { ...settings, step, smoothness: smoothness.expand }),
    );
  for (let sweep = 0; sweep < pixelSweeps; sweep++)
    passes.push(
      pass('refine', {
        ...settings,
        smoothness: smoothness.pixels,
        faintGap: 2 * settledGap,
      }),
    );
  // A move must keep its region's links to the next slices, which therefore stand still meanwhile.
  const phased = alternate(passes).flatMap((each) =>
    skipsSlices(each, constants) ? [each, { ...each, phase: 1 }] : each,
  );
  return [...phased, ...(constants.rimPixels ? [pass('rim')] : []), pass('number', settings)];
}

/** Whether a pass visits every second slice, from its `phase` on. */
export function skipsSlices({ stage, sparse }: Pass, { depth }: Constants): boolean {
  return depth > 1 && (stage === 'refine' || stage === 'expand' || sparse !== 0);
}

/** The slices that a pass visits, or the layers of the grid. */
export function sliceCount(pass: Pass, constants: Constants): number {
  if (pass.stage === 'seed' || pass.stage === 'update') return constants.layers;
  if (pass.stage === 'rim') return 1;
  return skipsSlices(pass, constants) ? (constants.depth - pass.phase + 1) >> 1 : constants.depth;
}

/** Columns and rows of the items that a pass visits in each slice. */
export function extentOf({ stage, step, gridColumns, gridRows }: Pass, constants: Constants): [number, number] {
  const { width, height, latticeWidth, latticeHeight } = constants;
  const every = (across: number, down: number, stride: number): [number, number] => [
    Math.ceil(across / stride),
    Math.ceil(down / stride),
  ];
  switch (stage) {
    case 'seed':
    case 'update':
      return [constants.columns, constants.rows];
    case 'rim':
      return [1, constants.rimPixels];
    case 'sketch':
    case 'match':
    case 'trace':
      return [gridColumns, gridRows];
    case 'carry':
      return [latticeWidth, latticeHeight];
    case 'converge':
      return [1, 1];
    case 'hold':
      return every(latticeWidth, latticeHeight, TILE * step);
    case 'fill':
      return every(latticeWidth, latticeHeight, 2 * step);
    case 'interpolate':
      return every(width, height, 2);
    // Their rows go in pairs.
    case 'expand':
    case 'refine':
      return [2 * Math.ceil(width / step), Math.ceil(height / (2 * step))];
    case 'convert':
    case 'blur':
    case 'number':
      return [width, height];
    default:
      return every(latticeWidth, latticeHeight, step);
  }
}
