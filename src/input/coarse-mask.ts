// Lets a masked job keep a coarse lattice. Only blocks that lie wholly inside the mask are segmented. The rest of the
// mask, its rim, is then joined to them by paths that depend on the mask alone, so every region stays in one piece.

import { inSlices, type Work } from '../base/pacer.js';
import { findRoot, unite } from '../base/union-find.js';
import { type Extent, squareOfSide } from '../plan/grid.js';

/** A mask's lattice, and what to do with the pixels that it leaves out. */
export interface CoarseMask {
  step: number;
  /** 1 for each block that is wholly inside. */
  blocks: Uint8Array;
  /** Pairs: a pixel of the rim, and the pixel whose region it takes, or the complement of a region of its own. */
  rim: Int32Array;
  /** Parts of the mask that hold no whole block. They are the last regions. */
  islets: number;
  /** Their regions are numbered down from the one before this. */
  isletsEnd: number;
}

/** A mask's rows from `top` up to `end`, which last until the next call. A volume's run on from slice to slice. */
export type MaskRows = (top: number, end: number) => Uint8Array;

/** Colour has no say in the rim, so a mask that is more rim than this gets a finer lattice. */
const MOST_RIM_SHARE = 0.25;

interface Blocks {
  shift: number;
  columns: number;
  /** Of one slice. */
  rows: number;
  isWhole: Uint8Array;
  /** The other blocks that have unmasked pixels, and how many those are. */
  partial: number[];
  rimArea: number;
}

function countRow(
  mask: Uint8Array,
  start: number,
  width: number,
  shift: number,
  counts: Uint8Array,
  first: number,
): void {
  for (let x = 0, block = first | 0; x < width; block++) {
    let count = 0;
    for (const end = Math.min(x + (1 << shift), width) | 0; x < end; x++) count += +(mask[(start + x) | 0] !== 0);
    counts[block] += count;
  }
}

function* findBlocks(maskRows: MaskRows, { width, height, depth }: Extent, step: number): Work<Blocks> {
  const shift = 31 - Math.clz32(step);
  const [columns, rows] = [Math.ceil(width / step), Math.ceil(height / step)];
  const blocks: Blocks = {
    shift,
    columns,
    rows,
    isWhole: new Uint8Array(columns * rows * depth),
    partial: [],
    rimArea: 0,
  };
  const { isWhole: counts } = blocks;
  yield* inSlices(width * step, rows * depth, (firstRow, endRow) => {
    for (let row = firstRow; row < endRow; row++) {
      const tall = Math.min(step, height - (row % rows) * step);
      const top = Math.floor(row / rows) * height + (row % rows) * step;
      const mask = maskRows(top, top + tall);
      for (let y = 0; y < tall; y++) countRow(mask, y * width, width, shift, counts, row * columns);
      for (let column = 0, block = row * columns; column < columns; column++, block++) {
        const count = counts[block];
        counts[block] = +(count === tall * Math.min(step, width - column * step));
        if (count === 0 || counts[block]) continue;
        blocks.partial.push(block);
        blocks.rimArea += count;
      }
    }
  });
  return blocks;
}

/** The connected parts that the whole blocks make, by their runs. */
function countParts({ isWhole, columns, rows }: Blocks): number {
  const parents = new Int32Array(isWhole.length);
  const plane = columns * rows;
  let parts = 0;
  const join = (block: number, other: number, follows: boolean): void => {
    if (!isWhole[other] || (follows && isWhole[other - 1])) return;
    parts -= +(findRoot(parents, block) !== findRoot(parents, other));
    unite(parents, block, other);
  };
  for (let start = 0; start < isWhole.length; start += columns) {
    const hasAbove = start % plane > 0;
    for (let block = start; block < start + columns; block++) {
      if (!isWhole[block]) continue;
      const follows = block > start && isWhole[block - 1] === 1;
      parents[block] = follows ? parents[block - 1] : block;
      parts += +!follows;
      if (hasAbove) join(block, block - columns, follows);
      if (start >= plane) join(block, block - plane, follows);
    }
  }
  return parts;
}

/** Floods the rim from the whole blocks, then the islets. Gives up on a thin part of the mask that needs regions of its own. */
function* floodRim(
  maskRows: MaskRows,
  extent: Extent,
  blocks: Blocks,
  target: number,
  insists: boolean,
): Work<Omit<CoarseMask, 'step' | 'blocks'> | undefined> {
  const { width, height, depth, area } = extent;
  const { shift, columns, rows, isWhole, partial } = blocks;
  const plane = width * height;
  const rim = new Int32Array(2 * blocks.rimArea);
  // A bit for each pixel of the rim that is not listed yet.
  const open = new Uint8Array(Math.ceil((plane * depth) / 8));
  const isOpen = (pixel: number): number => open[pixel >> 3] & (1 << (pixel & 7));
  let end = 0;
  const list = (pixel: number, source: number): void => {
    open[pixel >> 3] &= ~(1 << (pixel & 7));
    rim[end++] = pixel;
    rim[end++] = source;
  };
  /** Lists the open neighbours of the pixels from `start` on, and returns where those begin. */
  const spread = (start: number): number => {
    const stop = end;
    for (let at = start; at < stop; at += 2) {
      const pixel = rim[at];
      const x = pixel % width;
      const inSlice = pixel % plane;
      if (inSlice >= width && isOpen(pixel - width)) list(pixel - width, rim[at + 1]);
      if (x > 0 && isOpen(pixel - 1)) list(pixel - 1, rim[at + 1]);
      if (x + 1 < width && isOpen(pixel + 1)) list(pixel + 1, rim[at + 1]);
      if (inSlice + width < plane && isOpen(pixel + width)) list(pixel + width, rim[at + 1]);
      if (pixel >= plane && isOpen(pixel - plane)) list(pixel - plane, rim[at + 1]);
      if (pixel + plane < plane * depth && isOpen(pixel + plane)) list(pixel + plane, rim[at + 1]);
    }
    return stop;
  };

  const opened = new Int32Array(blocks.rimArea);
  let openedCount = 0;
  let [maskTop, mask] = [-1, maskRows(0, 0)];
  yield* inSlices(1 << (2 * shift), partial.length, (first, last) => {
    for (const block of partial.slice(first, last)) {
      const [left, top] = [(block % columns) << shift, (Math.floor(block / columns) % rows) << shift];
      const z = Math.floor(block / (columns * rows));
      const [right, bottom] = [Math.min(left + (1 << shift), width) - 1, Math.min(top + (1 << shift), height) - 1];
      const firstRow = z * height + top;
      if (firstRow !== maskTop) [maskTop, mask] = [firstRow, maskRows(firstRow, z * height + bottom + 1)];
      for (let y = top; y <= bottom; y++) {
        for (let x = left, pixel = z * plane + y * width + x; x <= right; x++, pixel++) {
          if (mask[pixel - firstRow * width] === 0) continue;
          if (y === top && y > 0 && isWhole[block - columns]) list(pixel, pixel - width);
          else if (x === left && x > 0 && isWhole[block - 1]) list(pixel, pixel - 1);
          else if (x === right && x + 1 < width && isWhole[block + 1]) list(pixel, pixel + 1);
          else if (y === bottom && y + 1 < height && isWhole[block + columns]) list(pixel, pixel + width);
          else if (z > 0 && isWhole[block - columns * rows]) list(pixel, pixel - plane);
          else if (z + 1 < depth && isWhole[block + columns * rows]) list(pixel, pixel + plane);
          else {
            open[pixel >> 3] |= 1 << (pixel & 7);
            opened[openedCount++] = pixel;
          }
        }
      }
    }
  });
  const farthest = Math.max(Math.sqrt(squareOfSide(extent, area / target)), 2 << shift);
  for (let start = 0, distance = 1; start < end; start = spread(start), distance++) {
    if (distance > farthest && insists) break;
    if (distance > farthest) return undefined;
    yield;
  }

  let islets = 0;
  const isletsEnd = insists ? 2 ** 30 : target;
  for (const pixel of opened.subarray(0, openedCount)) {
    if (!isOpen(pixel)) continue;
    const first = end;
    list(pixel, ~(isletsEnd - ++islets));
    for (let start = first; start < end; ) start = spread(start);
    if ((end - first) / 2 > area / target && !insists) return undefined;
  }
  return { rim, islets, isletsEnd };
}

/**
 * The coarsest lattice, from `coarsest` down to a step of 2, that suits a mask; else nothing. If the caller `insists`,
 * thin parts become islets, and there may be more parts than regions were asked for.
 */
export function* coarsenMask(
  mask: MaskRows,
  extent: Extent,
  coarsest: number,
  target: number,
  insists: boolean,
): Work<CoarseMask | undefined> {
  for (let step = coarsest; step > 1; step >>= 1) {
    const blocks = yield* findBlocks(mask, extent, step);
    if (blocks.rimArea > MOST_RIM_SHARE * extent.area) continue;
    const flooded = yield* floodRim(mask, extent, blocks, target, insists);
    // Each part takes a region, and a narrow neck can make two parts of one.
    if (flooded && (insists || countParts(blocks) + flooded.islets <= Math.max(target / 2, 1)))
      return { step, blocks: blocks.isWhole, ...flooded };
  }
  return undefined;
}
