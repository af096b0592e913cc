import type { SegmentOptions } from '../base/options.js';
import type { Method } from './methods.js';

const DEFAULT_SUPERPIXELS = 400;
/** Seeds per region that remain where cells are widened. */
const LEAST_OVERSAMPLING = 1.5;
/** Unless cells are squares, their side grows by sixths and each axis rounds it differently, which gives more counts to choose from. */
const SIDE_STEPS = 6;
const ROUNDING = [4 / 6, 3 / 6, 2 / 6];

/**
 * Cells that are to be merged are half as long on the last axis. Their staggered seeds then have their nearest neighbours
 * on the diagonals, so the merge favours no axis. `mean` is the side of a cube or square of the same size.
 */
const HALVED = {
  volume: { shares: [1, 1, 0.5], mean: 0.794 },
  plane: { shares: [1, 0.5, 1], mean: Math.SQRT1_2 },
} as const;
const WHOLE = { shares: [1, 1, 1], mean: 1 } as const;

/** A number for each of x, y and z. */
export type Triple = readonly [x: number, y: number, z: number];

export interface Extent {
  width: number;
  height: number;
  depth: number;
  /** Unmasked pixels. */
  area: number;
  /** A pixel's size. Its shortest side is 1, which is the unit of every other side in a plan. */
  spacing: Triple;
}

/** An extent, and its cells' sides as shares of the one that is searched for. */
interface CellExtent extends Extent {
  shares: Triple;
}

export interface Grid {
  /** Regions asked for, at most one per unmasked pixel. */
  target: number;
  /** The side of a mean region, squared. */
  regionSquare: number;
  /** A cell's side, and the whole pixels that stand for it on each axis. Each cell seeds one cluster. */
  side: number;
  cell: Triple;
  columns: number;
  rows: number;
  layers: number;
  /** Pixels between the samples of a slice that a tuned method searches: 1, 2, 4 or 8. */
  sampleStep: number;
}

export const product = ([x, y, z]: Triple): number => x * y * z;
export const byAxis = (value: (axis: number) => number): Triple => [value(0), value(1), value(2)];
export const cellCount = ({ columns, rows, layers }: Pick<Grid, 'columns' | 'rows' | 'layers'>): number =>
  columns * rows * layers;
const sizeOf = ({ width, height, depth }: Extent): Triple => [width, height, depth];

/** A 2-D image of square pixels. */
export const isPlain = ({ depth, spacing }: Extent): boolean => depth === 1 && spacing[0] === spacing[1];

const longestSide = ({ width, height, depth, spacing: [x, y, z] }: Extent): number =>
  Math.max(width * x, height * y, depth * z);

/** Every cell past twice the image is the same single cell, but for its scale. */
function cellOf(extent: CellExtent, side: number): Triple {
  if (isPlain(extent)) return [side, side, 1];
  const size = sizeOf(extent);
  return byAxis((axis) =>
    size[axis] === 1
      ? 1
      : Math.min(
          Math.max(Math.floor((side * extent.shares[axis]) / extent.spacing[axis] + ROUNDING[axis]), 1),
          2 * size[axis],
        ),
  );
}

/** Blocks of the given size, counting only the unmasked share of the image. */
function blocksOf({ width, height, depth, area }: Extent, [x, y, z]: Triple): number {
  return (Math.ceil(width / x) * Math.ceil(height / y) * Math.ceil(depth / z) * area) / (width * height * depth);
}

const cellsOf = (extent: CellExtent, side: number): number => blocksOf(extent, cellOf(extent, side));
const sideSteps = (extent: Extent): number => (isPlain(extent) ? 1 : SIDE_STEPS);

/** The largest side that still gives `count` cells, or 1; with `beyond`, the next one. */
function largestSide(extent: CellExtent, count: number, beyond = 0): number {
  const steps = sideSteps(extent);
  let low = steps;
  let high = Math.ceil((steps * longestSide(extent)) / Math.min(...extent.shares));
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (cellsOf(extent, middle / steps) >= count) low = middle;
    else high = middle - 1;
  }
  return (low + beyond) / steps;
}

/** The side whose count is nearest; of those, the smallest, which leaves the least sliver at the edges. */
function nearestSide(extent: CellExtent, count: number): number {
  const [enough, next] = [largestSide(extent, count), largestSide(extent, count, 1)];
  const fewer = cellsOf(extent, next);
  const found = cellsOf(extent, enough);
  if (fewer < found && count - fewer < found - count) return next;
  return product(cellOf(extent, enough)) === 1 ? 1 : largestSide(extent, found * (1 + 1e-9), 1);
}

/** The squared side of a region of `area` pixels. By halving, since engines differ on cube roots. A region is at least one pixel thick, and no thicker than the image. */
export function squareOfSide(extent: Extent, area: number): number {
  if (isPlain(extent)) return area;
  const size = sizeOf(extent);
  let [low, high] = [1, longestSide(extent)];
  for (let halving = 0; halving < 32; halving++) {
    const side = Math.sqrt(low * high);
    if (product(byAxis((axis) => Math.min(Math.max(side / extent.spacing[axis], 1), size[axis]))) < area) low = side;
    else high = side;
  }
  return low * high;
}

/** Each `attempt` doubles a tuned method's seeds, for the rare image that gave too few pieces. */
export function chooseGrid(given: Extent, options: SegmentOptions, { tuning }: Method, attempt: number): Grid {
  const { width, height, depth, area, spacing } = given;
  const isMerged = tuning && options.connectivity !== false;
  const { shares, mean } = isMerged && !isPlain(given) ? HALVED[depth > 1 ? 'volume' : 'plane'] : WHOLE;
  const extent = { width, height, depth, area, spacing, shares };
  const { regionSize, compactness } = options;
  const asked = regionSize
    ? Math.round(cellsOf({ ...extent, ...WHOLE }, regionSize))
    : (options.superpixels ?? DEFAULT_SUPERPIXELS);
  const target = Math.min(Math.max(asked, 1), area);
  const wanted = Math.max(target, 1) * 2 ** attempt;

  let side: number;
  if (isMerged) {
    // Merged cells are irregular, so high compactness starts from nearly the final count.
    const freedom = typeof compactness === 'number' ? Math.min(1, 100 / (compactness * compactness)) : 1;
    side = largestSide(extent, wanted * (1 + (tuning.oversampling - 1) * freedom));
    side = Math.max(side, Math.min(tuning.leastCell, largestSide(extent, wanted * LEAST_OVERSAMPLING)));
    // A cell for every pixel is slow, and only worth it when larger ones leave the merge little choice.
    if (side < 2 && cellsOf(extent, 2) >= 2 * wanted) side = 2;
  } else side = regionSize ? Math.min(regionSize, 2 * longestSide(extent)) : nearestSide(extent, wanted);

  const cell = cellOf(extent, side);
  // A block of pixels that are not square is coarse along their longer side.
  const widest =
    spacing[0] === spacing[1] ? Math.min(cell[0], cell[1]) : (side * mean) / (2 * Math.max(spacing[0], spacing[1]));
  let sampleStep = 1;
  for (const least of tuning?.leastSamples ?? []) {
    const step = 2 * sampleStep;
    if (blocksOf(extent, [step, step, 1]) < least * wanted || step >= widest) break;
    sampleStep = step;
  }
  return {
    target,
    regionSquare: squareOfSide(extent, Math.max(area / Math.max(target, 1), 1)),
    side: Math.max(side * mean, 1),
    cell,
    columns: Math.ceil(width / cell[0]),
    rows: Math.ceil(height / cell[1]),
    layers: Math.ceil(depth / cell[2]),
    sampleStep,
  };
}
