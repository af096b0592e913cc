import type { SegmentOptions } from '../base/options.js';
import type { Method } from './methods.js';

const DEFAULT_SUPERPIXELS = 400;
/** Seeds per region that remain where cells are widened. */
const LEAST_OVERSAMPLING = 1.5;

export interface Extent {
  width: number;
  height: number;
  /** Unmasked pixels. */
  area: number;
}

export interface Grid {
  /** Regions asked for, at most one per unmasked pixel. */
  target: number;
  /** Side of a cell in pixels. Each cell seeds one cluster. */
  cellSize: number;
  columns: number;
  rows: number;
  /** Pixels between the samples that a tuned method searches: 1, 2, 4 or 8. */
  sampleStep: number;
}

/** Cells of the given side, counting only the unmasked share of the image. */
function cellsOf({ width, height, area }: Extent, side: number): number {
  return (Math.ceil(width / side) * Math.ceil(height / side) * area) / (width * height);
}

/** The largest cell that still gives `count` cells, or 1. */
function largestCell(extent: Extent, count: number): number {
  let low = 1;
  let high = Math.max(extent.width, extent.height);
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (cellsOf(extent, middle) >= count) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The cell whose count is nearest; of those, the smallest, which leaves the least sliver at the edges. */
function nearestCell(extent: Extent, count: number): number {
  const enough = largestCell(extent, count);
  const fewer = cellsOf(extent, enough + 1);
  const found = cellsOf(extent, enough);
  if (fewer < found && count - fewer < found - count) return enough + 1;
  return enough === 1 ? 1 : largestCell(extent, found * (1 + 1e-9)) + 1;
}

/** Each `attempt` doubles a tuned method's seeds, for the rare image that gave too few pieces. */
export function chooseGrid(extent: Extent, options: SegmentOptions, { tuning }: Method, attempt: number): Grid {
  const { width, height, area } = extent;
  const { regionSize, compactness } = options;
  const asked = regionSize ? Math.round(cellsOf(extent, regionSize)) : (options.superpixels ?? DEFAULT_SUPERPIXELS);
  const target = Math.min(Math.max(asked, 1), area);
  const wanted = Math.max(target, 1) * 2 ** attempt;

  let cellSize: number;
  if (tuning && options.connectivity !== false) {
    // Merged cells are irregular, so high compactness starts from nearly the final count.
    const freedom = typeof compactness === 'number' ? Math.min(1, 100 / (compactness * compactness)) : 1;
    cellSize = largestCell(extent, wanted * (1 + (tuning.oversampling - 1) * freedom));
    cellSize = Math.max(cellSize, Math.min(tuning.leastCell, largestCell(extent, wanted * LEAST_OVERSAMPLING)));
    // A cell for every pixel is slow, and only worth it when larger ones leave the merge little choice.
    if (cellSize === 1 && cellsOf(extent, 2) >= 2 * wanted) cellSize = 2;
  } else {
    // Every cell past twice the image is the same single cell, but for its scale.
    cellSize = regionSize ? Math.min(regionSize, 2 * Math.max(width, height)) : nearestCell(extent, wanted);
  }

  let sampleStep = 1;
  for (const least of tuning?.leastSamples ?? []) {
    if (cellsOf(extent, 2 * sampleStep) < least * wanted || 2 * sampleStep >= cellSize) break;
    sampleStep *= 2;
  }
  return { target, cellSize, columns: Math.ceil(width / cellSize), rows: Math.ceil(height / cellSize), sampleStep };
}
