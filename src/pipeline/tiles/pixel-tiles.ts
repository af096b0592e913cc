import type { Window } from '../../base/types.js';
import type { PhaseInputs } from '../../plan/backend.js';
import type { Readback } from '../../plan/buffers.js';
import { sourcePasses } from '../../plan/passes.js';
import type { Phase } from '../../plan/phases.js';
import type { Plan } from '../../plan/plan.js';
import { type Halo, tileUnit } from './halos.js';
import type { HeldRows } from './held-rows.js';
import { type TiledJob, tilePhase, tryToRun } from './job.js';
import { stripRows, TILE_ASPECT } from './limits.js';
import type { TiledPlan } from './plans.js';
import { bytesPerPixel } from './source-reader.js';
import { halvesOf, moved, onLattice, rowsOf, Scratch, widened } from './windows.js';

/** What to do with one tile, once its samples are converted. */
export interface TileWork extends Omit<PhaseInputs, 'pixels'> {
  plan: Plan;
  phase: Phase;
  rim?: Int32Array | undefined;
  collect(readback: Readback): void;
}

/** Runs the stages that read pixels, on tiles that the backend has room for. Places are within the plan's bounds. */
export class PixelTiles {
  /** Of a strip, which is a row of tiles. */
  readonly stripRows: number;
  private mostPixels: number;
  private readonly pixelMask = new Scratch(new Uint8Array(0));
  private readonly blockMask = new Scratch(new Uint8Array(0));

  constructor(
    private readonly job: TiledJob,
    private readonly tiled: TiledPlan,
    private readonly rows: HeldRows,
  ) {
    this.stripRows = stripRows(rows.format.width, bytesPerPixel(rows.format), job.tileSize);
    this.mostPixels = this.stripRows * TILE_ASPECT * job.tileSize;
  }

  /** Covers a strip. `workOf` is given each tile, and the window that holds it and its halo. */
  async cover(strip: Window, halo: Halo, workOf: (tile: Window, window: Window) => TileWork): Promise<void> {
    const { job, tiled, rows } = this;
    const { plan, pixelMask, coarseMask } = tiled;
    const { shape, constants } = plan;
    const held = widened(strip, halo, shape);
    await rows.hold(moved(held, shape));
    const needsPixelMask = !coarseMask || constants.blurRadius > 0;
    const stripMask = needsPixelMask ? pixelMask?.(held.top, held.top + held.height) : undefined;
    const blocks = coarseMask && {
      data: coarseMask.blocks,
      window: onLattice(rowsOf(shape.width, 0, shape.height), 1 << constants.shift),
    };

    const runTile = (tile: Window, canShrink: boolean): Promise<boolean> => {
      const window = widened(tile, halo, shape);
      const { plan, phase, rim, collect, ...inputs } = workOf(tile, window);
      const source = job.pacer.time('input', () => rows.samplesOf(moved(window, shape)));
      const fineMask = stripMask && this.pixelMask.crop(window, { data: stripMask, window: held });
      const mask = blocks ? this.blockMask.crop(onLattice(window, 1 << constants.shift), blocks) : fineMask;
      // Blurring needs the mask's own pixels, so under a coarse one it has a phase to itself.
      const blursApart = !!blocks && !!fineMask;
      const passes = blursApart ? phase.passes : [...sourcePasses(plan), ...phase.passes];
      return tryToRun(job, canShrink, async (workspace) => {
        if (blursApart)
          await workspace.run(
            plan,
            tilePhase(sourcePasses(plan), {}),
            { pixels: { source, mask: fineMask } },
            job.pacer,
          );
        const rest = { ...phase, passes, continues: blursApart };
        const readback = await workspace.run(plan, rest, { ...inputs, pixels: { source, mask, rim } }, job.pacer);
        job.pacer.time('stitch', () => collect(readback));
      });
    };

    for (const pending = [strip]; pending.length > 0; ) {
      const tile = pending.shift() as Window;
      const halves = halvesOf(tile, tileUnit(plan));
      const pixels = tile.width * tile.height;
      if (pixels <= this.mostPixels || halves.length === 0) {
        if (await runTile(tile, halves.length > 0)) continue;
        this.mostPixels = pixels - 1;
      }
      pending.unshift(...halves);
    }
  }
}
