// What the parts of the tiled driver share.

import { isDeviceLimit } from '../../base/errors.js';
import type { SegmentOptions } from '../../base/options.js';
import type { Pacer } from '../../base/pacer.js';
import type { Window, WindowSource } from '../../base/types.js';
import type { Workspace } from '../../plan/backend.js';
import { TILE } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import type { Phase } from '../../plan/phases.js';
import { makePlan, type Plan } from '../../plan/plan.js';

/** Past these the driver saves memory in ways that change the labels. Neither the device nor the tiles bear on them. */
export interface Thresholds {
  /** Of the least window on a lattice of every pixel. Past it, a mask gets a coarse lattice whether that suits it or not. */
  fineWindowBytes: number;
  /** A larger grid's pieces are thinned before the merge, in batches of this many. */
  thinnedCells: number;
  batchPieces: number;
}

/** One source, on whatever backend `run` has. */
export interface TiledJob {
  source: WindowSource;
  options: SegmentOptions;
  /** The height of a tile, at most. */
  tileSize: number;
  /** The backend's `mostThreads`. */
  threads?: number | undefined;
  pacer: Pacer;
  thresholds: Thresholds;
  /** Settles as `pending` does, or rejects as soon as the call is stopped. Absent where reads never wait. */
  unlessStopped?<Result>(pending: Promise<Result>): Promise<Result>;
  /** Runs `use` on a workspace, perhaps twice. If the work `canShrink`, a `device-limit` error is left to the caller. */
  run(use: (workspace: Workspace) => Promise<void>, canShrink: boolean): Promise<void>;
}

/** Gives false if the device has no room for work that `canShrink`. */
export async function tryToRun(
  job: TiledJob,
  canShrink: boolean,
  use: (workspace: Workspace) => Promise<void>,
): Promise<boolean> {
  try {
    await job.run(use, canShrink);
    return true;
  } catch (error) {
    if (canShrink && isDeviceLimit(error)) return false;
    throw error;
  }
}

/** A job that tiles cannot hold in memory. */
export class TileLimit extends RangeError {}

/** The whole image's plan, for a window of it that is taken as an image of its own. */
export function planOfWindow(whole: Plan, { width, height }: Window): Plan {
  const plan = makePlan(whole.shape, whole.options, whole.attempt);
  const { shift, cellWidth, cellHeight } = plan.constants;
  const frame = { width, height, left: 0, top: 0, frameWidth: width, frameHeight: height };
  const cells = { columns: Math.ceil(width / cellWidth), rows: Math.ceil(height / cellHeight) };
  const [latticeWidth, latticeHeight] = [Math.ceil(width / 2 ** shift), Math.ceil(height / 2 ** shift)];
  const tileColumns = Math.ceil(latticeWidth / TILE);
  // In place, since a copy would have another hidden class in V8, and slow every stage.
  Object.assign(plan.constants, frame, cells, { latticeWidth, latticeHeight, tileColumns, rimPixels: 0 });
  return { ...plan, shape: { ...plan.shape, ...frame }, grid: { ...plan.grid, ...cells } };
}

/** The driver reports its own progress, by rows. */
export function tilePhase(passes: Pass[], settings: Partial<Phase>): Phase {
  return { reserves: ['frame'], clears: [], reads: [], progress: [0, 0], passes, ...settings };
}
