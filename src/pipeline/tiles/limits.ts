// How much of an image is in memory at once, and what is refused for that reason.

import { checkInteger } from '../../base/errors.js';
import { MAX_PIXELS, MAX_SIDE, pixelCount, type Size, sizeText } from '../../base/options.js';
import { cellCount } from '../../plan/grid.js';
import { sumStride } from '../../plan/layout.js';
import type { Plan } from '../../plan/plan.js';
import { graphHalo, graphUnit } from './halos.js';
import { type Thresholds, TileLimit } from './job.js';

export const DEFAULT_TILE_SIZE = 1024;
/** Twice the coarsest lattice's step. */
export const LEAST_TILE_SIZE = 16;
export const MOST_TILE_SIZE = 4096;
/** A tile is up to this many times as wide as `tileSize`. Its halo is wider than it is tall. */
export const TILE_ASPECT = 8;

const MOST_PIXELS = 2 ** 34;
/** The rim's pixels are numbered in 31 bits. */
const MOST_MASKED_PIXELS = 2 ** 31 - 1;
/** Of one row of samples or labels. Some 250 rows are held at the least. */
const MOST_ROW_BYTES = 2 ** 23;
const STRIP_BYTES = 2 ** 27;
const LEAST_STRIP_ROWS = 64;
/** Of a window of the lattice, with its workspace. */
const MOST_WINDOW_BYTES = 2 ** 31;
/** Pieces times fields. */
const MOST_PIECE_SUMS = 2 ** 28;

/** With these the labels are the untiled ones, or the job is refused. */
export const NO_THRESHOLDS: Thresholds = { fineWindowBytes: Infinity, thinnedCells: Infinity, batchPieces: 2 ** 17 };

/** Past `segment`'s limit there are no labels to equal, and a lattice of every pixel would take several times as long. */
export function thresholdsFor(size: Size): Thresholds {
  if (pixelCount(size) > MAX_PIXELS) return { ...NO_THRESHOLDS, fineWindowBytes: 0, thinnedCells: 2 ** 18 };
  return { ...NO_THRESHOLDS, fineWindowBytes: MOST_WINDOW_BYTES };
}

export function checkSourceSize(size: Size): void {
  checkInteger('source.width', size.width, 1, MAX_SIDE);
  checkInteger('source.height', size.height, 1, MAX_SIDE);
  if (pixelCount(size) > MOST_PIXELS)
    throw new TileLimit(`A source may have at most ${MOST_PIXELS} pixels; got ${sizeText(size)}`);
}

export function checkMaskedSize(size: Size): void {
  if (pixelCount(size) <= MOST_MASKED_PIXELS) return;
  throw new TileLimit(
    `A source with a mask or missing pixels may have at most ${MOST_MASKED_PIXELS} pixels; got ${sizeText(size)}`,
  );
}

/** The rows that are worked on together, beside their halo. */
export function stripRows(width: number, pixelBytes: number, tileSize: number): number {
  const rowBytes = width * Math.max(pixelBytes, Int32Array.BYTES_PER_ELEMENT);
  if (rowBytes > MOST_ROW_BYTES) {
    throw new TileLimit(
      `A source's row of samples or labels may have at most ${MOST_ROW_BYTES} bytes; got ${rowBytes}. Use fewer bands, or a narrower source.`,
    );
  }
  const rows = Math.min(tileSize, Math.max(STRIP_BYTES / rowBytes, LEAST_STRIP_ROWS));
  return rows - (rows % LEAST_TILE_SIZE);
}

/** A sample's feature and cluster are there twice, beside its subcluster and piece. */
function windowBytes({ constants: { latticeWidth, latticeHeight, groups } }: Plan, rows: number): number {
  return Math.min(rows, latticeHeight) * latticeWidth * (16 * groups + 16);
}

/** With fewer rows of its own than one halo, a window would take over three times as long as they should. */
export function leastWindowBytes(plan: Plan): number {
  const halo = graphHalo(plan);
  return windowBytes(plan, Math.max(graphUnit(plan), halo) + 2 * halo);
}

export function checkWindows(plan: Plan): void {
  const bytes = leastWindowBytes(plan);
  if (bytes <= MOST_WINDOW_BYTES) return;
  const { method, shape, options, grid, constants } = plan;
  let remedy = 'Ask for smaller regions';
  if (method.vlfeat) remedy = "The method 'vlfeat' needs all of the image at once, so use another";
  else if (!method.tuning) remedy += ", fewer iterations, or the method 'fast' or 'precise'";
  else if (grid.sampleStep > 1 << constants.shift)
    remedy += `, or do without ${options.minRegionSize ? 'minRegionSize' : "the mask's finest detail"}`;
  throw new TileLimit(
    `Clustering may hold at most ${MOST_WINDOW_BYTES} bytes at once; cells of ${constants.cellHeight} pixels in ${sizeText(shape)} need ${bytes}. ${remedy}.`,
  );
}

/** Cells in a window, for each pixel of a square tile: usually, and at most over all threads. Each has sums for them, and for their pieces. */
const CELL_SHARE = 1 / 8;
const THREAD_CELL_SHARE = 1;
/** So that little is done twice, a window's own rows are this many halos, if it then takes no more than this many bytes for each pixel of a square tile. */
const WORTHWHILE = { halos: 8, bytes: 512 };
/** For one halo it may take this many. */
const NEEDED_BYTES = MOST_WINDOW_BYTES / DEFAULT_TILE_SIZE ** 2;

/** The rows of the lattice to cluster together, beside their halo, in multiples of `graphUnit`. */
export function windowUnits(plan: Plan, tileSize: number, threads = 1): number {
  const { latticeWidth, cellHeight, shift, columns } = plan.constants;
  const [area, halo] = [tileSize * tileSize, graphHalo(plan)];
  const rowsOfCells = (share: number): number => (share * area * cellHeight) / (columns << shift);
  const rowsOfBytes = (bytes: number): number => (bytes * area) / windowBytes(plan, 1);
  const usual = Math.min(area / latticeWidth, rowsOfCells(CELL_SHARE));
  const worthwhile = Math.min(WORTHWHILE.halos * halo, rowsOfBytes(WORTHWHILE.bytes) - 2 * halo);
  // However many the threads, no more than half of the work goes on halos for their sake.
  const withThreads = Math.max(rowsOfCells(THREAD_CELL_SHARE / threads) - 2 * halo, 2 * halo);
  const wanted = Math.min(Math.max(usual, worthwhile), withThreads);
  const needed = Math.min(halo, rowsOfBytes(NEEDED_BYTES) - 2 * halo);
  return Math.max(Math.floor(Math.max(wanted, needed) / graphUnit(plan)), 1);
}

/** What the merge holds for each cell of a photograph, in bytes. */
const CELL_BYTES = 200;
/** The most that the features and the merge may take together, for each pixel of a square tile. */
const KEPT_BYTES = 1024;

/** `refine` needs the features again. Making them anew adds a fifth to the time, so they are kept where there is room. */
export function keepsFeatures({ constants, grid, sweeps }: Plan, tileSize: number): boolean {
  const featureBytes = 8 * constants.groups * constants.latticeWidth * constants.latticeHeight;
  return sweeps > 0 && featureBytes + CELL_BYTES * cellCount(grid) <= KEPT_BYTES * tileSize * tileSize;
}

export const mostPieces = (channels: number): number => Math.floor(MOST_PIECE_SUMS / sumStride(channels));

export function checkPieceCount(count: number, channels: number): void {
  if (count <= mostPieces(channels)) return;
  throw new TileLimit(
    `The clusters may break into at most ${mostPieces(channels)} pieces, and this source gives more. Ask for larger regions, a higher compactness, or the method 'fast'.`,
  );
}
