// Puts a window together from strips or tiles.
import pMap from 'p-map';
import type { Samples, Window } from '../../base/types.js';
import type { CheckedImage } from '../../input/raw-image.js';
import type { Layout } from './layout.js';
import type { Run, RunSource } from './runs.js';

/** Node's thread pool reads and decodes this many at a time. */
const RUNS_AT_ONCE = 4;

/** One slice of a directory. Only a volumetric one has more than one. */
export interface Plane {
  layout: Layout;
  slice: number;
}

/** What a block and a window have in common. */
interface Overlap {
  /** The index of its top left pixel in the block, and in the window. */
  from: number;
  to: number;
  columns: number;
  rows: number;
}

function overlapOf({ layout, slice }: Plane, block: number, window: Window): Overlap {
  const { blockWidth, blockHeight, blockDepth, blocksAcross, blocksPerSlice } = layout;
  const blockLeft = (block % blocksAcross) * blockWidth;
  const blockTop = Math.floor((block % blocksPerSlice) / blocksAcross) * blockHeight;
  const [left, top] = [Math.max(blockLeft, window.left), Math.max(blockTop, window.top)];
  return {
    from: ((slice % blockDepth) * blockHeight + top - blockTop) * blockWidth + left - blockLeft,
    to: (top - window.top) * window.width + left - window.left,
    columns: Math.min(blockLeft + blockWidth, window.left + window.width) - left,
    rows: Math.min(blockTop + blockHeight, window.top + window.height) - top,
  };
}

/** The blocks under a window that hold this band, in rising order. */
function* blocksUnder({ layout, slice }: Plane, band: number, window: Window): Generator<number> {
  const { blockWidth, blockHeight, blockDepth, blockBands, blocksAcross, blocksPerSlice, blocksPerPlane } = layout;
  const first = Math.floor(band / blockBands) * blocksPerPlane + Math.floor(slice / blockDepth) * blocksPerSlice;
  for (let row = Math.floor(window.top / blockHeight); row * blockHeight < window.top + window.height; row++) {
    for (let column = Math.floor(window.left / blockWidth); column * blockWidth < window.left + window.width; column++)
      yield first + row * blocksAcross + column;
  }
}

function copyPixels(samples: Samples, { blockWidth }: Layout, image: CheckedImage, overlap: Overlap): void {
  const { data, width, channels } = image;
  const isUnbroken = overlap.columns === width && width === blockWidth;
  const [rows, columns] = isUnbroken ? [1, overlap.rows * width] : [overlap.rows, overlap.columns];
  for (let row = 0; row < rows; row++) {
    const from = (overlap.from + row * blockWidth) * channels;
    data.set(samples.subarray(from, from + columns * channels), (overlap.to + row * width) * channels);
  }
}

function copyBand(
  samples: Samples,
  { blockWidth, blockBands }: Layout,
  band: number,
  { data, width, channels }: CheckedImage,
  channel: number,
  overlap: Overlap,
): void {
  for (let row = 0; row < overlap.rows; row++) {
    let from = (overlap.from + row * blockWidth) * blockBands + band;
    let to = (overlap.to + row * width) * channels + channel;
    for (const end = from + overlap.columns * blockBands; from < end; from += blockBands, to += channels)
      data[to] = samples[from];
  }
}

/** A run to decode, and where its bands go. */
interface Task {
  plane: Plane;
  run: Run;
  blocks: number[];
  copies: { band: number; channel: number }[];
}

async function planTasks(
  source: RunSource,
  planes: Plane[],
  chosen: readonly number[],
  window: Window,
  nodata: number | undefined,
): Promise<Task[]> {
  const { bands } = planes[0].layout;
  const tasks: Task[] = [];
  for (const page of new Set(chosen.map((band) => Math.floor(band / bands)))) {
    const { layout, runOf } = await source(planes[page].layout, nodata);
    const plane = { ...planes[page], layout };
    for (let first = 0; first < bands; first += layout.blockBands) {
      const copies = chosen
        .map((band, channel) => ({ band: band - page * bands - first, channel }))
        .filter(({ band }) => band >= 0 && band < layout.blockBands);
      if (!copies.length) continue;
      let task: Task | undefined;
      for (const block of blocksUnder(plane, first, window)) {
        if (!task || block >= task.run.first + task.run.count) {
          task = { plane, run: runOf(block), blocks: [], copies };
          tasks.push(task);
        }
        task.blocks.push(block);
      }
    }
  }
  // Cached runs go first, or a window that needs more than the cache holds would push each out before its turn.
  return tasks.sort((a, b) => +b.run.isCached - +a.run.isCached);
}

/**
 * The stored values of the bands `chosen`, counted from 0 through the bands of each of `planes`. A block that a sparse
 * file leaves out holds nodata or 0, as in GDAL.
 */
export async function readBands(
  source: RunSource,
  planes: Plane[],
  chosen: readonly number[],
  window: Window,
  nodata?: number,
): Promise<CheckedImage> {
  const { width, height } = window;
  const channels = chosen.length;
  const image = { data: new planes[0].layout.Samples(width * height * channels), width, height, channels };
  if (nodata && planes.some(({ layout }) => layout.isSparse)) image.data.fill(nodata);

  async function copyRun({ plane, run, blocks, copies }: Task): Promise<void> {
    const { layout } = plane;
    const isAsStored = [layout.blockBands, copies.length].every((count) => count === channels);
    const isInOrder = isAsStored && copies.every(({ band, channel }) => band === channel);
    const decoded = await run.decode();
    for (const block of blocks) {
      const samples = decoded[block - run.first];
      if (!samples) continue;
      const overlap = overlapOf(plane, block, window);
      if (isInOrder) copyPixels(samples, layout, image, overlap);
      else for (const { band, channel } of copies) copyBand(samples, layout, band, image, channel, overlap);
    }
  }

  await pMap(await planTasks(source, planes, chosen, window, nodata), copyRun, { concurrency: RUNS_AT_ONCE });
  return image;
}

/** 0 where a sparse file leaves out every band. Every window of a sparse file has a mask, and no other has. */
export function sparseMask(planes: Plane[], window: Window): Uint8Array | undefined {
  if (!planes.every(({ layout }) => layout.isSparse)) return undefined;
  const mask = new Uint8Array(window.width * window.height);
  for (const plane of planes) {
    const { bands, blockBands, byteCounts } = plane.layout;
    for (let band = 0; band < bands; band += blockBands) {
      for (const block of blocksUnder(plane, band, window)) {
        if (!byteCounts[block]) continue;
        const { to, columns, rows } = overlapOf(plane, block, window);
        for (let row = 0, at = to; row < rows; row++, at += window.width) mask.fill(1, at, at + columns);
      }
    }
  }
  return mask;
}
