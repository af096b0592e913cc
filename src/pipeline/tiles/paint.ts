// The last phase, a strip at a time. A strip numbers the regions that it meets from 0, in the same order.

import type { Window } from '../../base/types.js';
import { identity } from '../../base/union-find.js';
import { numberRegions } from '../../cpu/stages/number.js';
import type { Regions } from '../../plan/backend.js';
import { COUNTERS, centerStride, MASKED } from '../../plan/layout.js';
import { labelPasses, pass } from '../../plan/passes.js';
import { labelHalo } from './halos.js';
import type { HeldRows } from './held-rows.js';
import { planOfWindow, type TiledJob, tilePhase } from './job.js';
import type { PackedRows } from './packed-rows.js';
import { PixelTiles, type TileWork } from './pixel-tiles.js';
import type { TiledPlan } from './plans.js';
import { RimStrips } from './rim.js';
import { copyPart, moved, onLattice, type Patch, rowsOf, Scratch, widened } from './windows.js';

/** All that is kept of an image once its regions are known. */
export interface Merged extends TiledPlan {
  /** Each sample's piece. */
  samples: PackedRows;
  /** Where there was room to keep them. */
  features: Patch<Uint16Array> | undefined;
  /** Its count includes the mask's islets, which come last and have no centres. */
  regions: Regions;
}

/** Whole rows of the source, with their labels. */
export interface LabelRows extends Window {
  labels: Int32Array;
}

/** The regions that a strip meets. */
interface StripRegions {
  /** On the lattice, by the strip's numbers. */
  samples: Patch<Int32Array>;
  /** Each one's number in the image. */
  listed: Int32Array;
}

/** The result comes in windows of about this many square tiles, which is small enough for freed memory to be used again. */
const WINDOW_TILES = 2;

/** One pass over the image. */
export class Painter {
  private readonly tiles: PixelTiles;
  private readonly rim: RimStrips | undefined;
  /** For each of the image's regions: its number in the strip in hand, and its label, once that is known. */
  private readonly numberOf: Int32Array;
  private readonly labelOf: Int32Array;
  private readonly counters = new Float64Array(COUNTERS);
  private readonly scratch = {
    lattice: new Scratch(new Int32Array(0)),
    tile: new Scratch(new Int32Array(0)),
    features: new Scratch(new Uint16Array(0)),
    centers: new Scratch(new Int32Array(0)),
    pixels: new Scratch(new Int32Array(0)),
  };

  constructor(
    private readonly job: TiledJob,
    private readonly merged: Merged,
    rows: HeldRows,
  ) {
    const { plan, coarseMask, regions } = merged;
    this.tiles = new PixelTiles(job, merged, rows);
    this.rim = coarseMask && new RimStrips(coarseMask.rim, plan.shape, this.tiles.stripRows);
    this.numberOf = new Int32Array(regions.count).fill(MASKED);
    this.labelOf = plan.merge ? new Int32Array(regions.count).fill(MASKED) : identity(regions.count);
  }

  /** All of the source's rows, from the top. `arrayFor` gives the array for each window's labels. */
  async *windows(arrayFor: (window: Window) => Int32Array): AsyncGenerator<LabelRows, void, void> {
    const { pacer, tileSize } = this.job;
    const { shape } = this.merged.plan;
    const { frameWidth, frameHeight } = shape;
    const windowRows = Math.ceil((WINDOW_TILES * tileSize * tileSize) / frameWidth);
    function* windowsOf(top: number, end: number, fill: (rows: LabelRows) => void): Generator<LabelRows> {
      for (let first = top; first < end; first += windowRows) {
        pacer.check();
        const window = rowsOf(frameWidth, first, Math.min(first + windowRows, end));
        const rows = { ...window, labels: arrayFor(window) };
        pacer.time('number', () => fill(rows));
        yield rows;
      }
    }

    yield* windowsOf(0, shape.top, ({ labels }) => labels.fill(MASKED));
    for (let index = 0; index * this.tiles.stripRows < shape.height; index++) {
      const { pixels, listed } = await this.paintStrip(index);
      const order = listed.map((region) => this.labelOf[region]);
      const { top, height } = pixels.window;
      yield* windowsOf(top, top + height, ({ labels, top: first }) => {
        const start = (first - top) * frameWidth;
        numberRegions({ order, counters: this.counters }, pixels.data.subarray(start, start + labels.length), labels);
      });
      listed.forEach((region, number) => {
        this.labelOf[region] = order[number];
        this.numberOf[region] = MASKED;
      });
    }
    yield* windowsOf(shape.top + shape.height, frameHeight, ({ labels }) => labels.fill(MASKED));
  }

  /** Gives whole rows of the source, by the strip's numbers. */
  private async paintStrip(index: number): Promise<{ pixels: Patch<Int32Array>; listed: Int32Array }> {
    const { plan } = this.merged;
    const { shape, constants } = plan;
    const { stripRows } = this.tiles;
    const strip = rowsOf(shape.width, index * stripRows, Math.min((index + 1) * stripRows, shape.height));
    const halo = labelHalo(plan, this.rim?.reaches[index] ?? 0);
    const lattice = onLattice(widened(strip, halo, shape), 1 << constants.shift);
    const regions = this.job.pacer.time('stitch', () => this.regionsOf(index, lattice));
    const window = { ...moved(strip, shape), left: 0, width: shape.frameWidth };
    const pixels = { window, data: this.scratch.pixels.take(window.width * window.height) };
    if (shape.width < window.width) pixels.data.fill(MASKED);
    await this.tiles.cover(strip, halo, (tile, around) => ({
      ...this.workOf(index, regions, tile, around),
      collect: ({ labels }) => copyPart(moved(tile, shape), { data: labels, window: moved(around, shape) }, pixels),
    }));
    return { pixels, listed: regions.listed };
  }

  private isletRegion(islet: number): number {
    const { coarseMask, regions } = this.merged;
    return islet - (coarseMask?.isletsEnd ?? 0) + regions.count;
  }

  private regionsOf(strip: number, window: Window): StripRegions {
    const { numberOf } = this;
    const { regionOf } = this.merged.regions;
    const met: number[] = [];
    const meet = (region: number): number => {
      if (numberOf[region] < 0) numberOf[region] = met.push(region);
      return region;
    };
    const data = this.scratch.lattice.take(window.width * window.height);
    const { top, height } = window;
    this.merged.samples.unpack(top, top + height, data, (piece) => (piece < 0 ? MASKED : meet(regionOf[piece])));
    this.rim?.forEachIslet(strip, (islet) => meet(this.isletRegion(islet)));
    // `interpolate` tells the lower of two regions from the higher.
    const listed = Int32Array.from(met).sort();
    listed.forEach((region, number) => {
      numberOf[region] = number;
    });
    for (let sample = 0; sample < data.length; sample++) if (data[sample] >= 0) data[sample] = numberOf[data[sample]];
    return { samples: { data, window }, listed };
  }

  /** As a window whose corner is here has them. Positions wrap, so moving them is exact. */
  private centersOf(listed: Int32Array, { left, top }: Window): Int32Array {
    const { constants } = this.merged.plan;
    const all = this.merged.regions.centers;
    const stride = centerStride(constants);
    const [across, down] = [Math.imul(left, constants.regionScaleX), Math.imul(top, constants.regionScaleY)];
    const centers = this.scratch.centers.take(listed.length * stride);
    for (
      let number = 0, to = 0;
      number < listed.length && listed[number] * stride < all.length;
      number++, to += stride
    ) {
      const from = listed[number] * stride;
      for (let field = 0; field < stride; field++) centers[to + field] = all[from + field];
      centers[to] -= across;
      centers[to + 1] -= down;
    }
    return centers;
  }

  private workOf(
    strip: number,
    { samples, listed }: StripRegions,
    tile: Window,
    window: Window,
  ): Omit<TileWork, 'collect'> {
    const plan = { ...planOfWindow(this.merged.plan, window), merge: undefined };
    const rim = this.rim?.pairsOf(strip, tile, window, (islet) => this.numberOf[this.isletRegion(islet)]);
    // Clusters too are painted as regions, whose centres are given.
    Object.assign(plan.constants, { merged: 1, rimPixels: (rim?.length ?? 0) / 2 });
    const painting = labelPasses(plan, {}).filter(({ stage }) => stage !== 'number');
    const count = listed.length;
    const lattice = onLattice(window, 1 << plan.constants.shift);
    const kept = this.merged.features;
    const features = kept && { features: this.scratch.features.crop(lattice, kept, 4 * plan.constants.groups) };
    return {
      plan,
      phase: tilePhase(plan.sweeps && !features ? [pass('lab'), ...painting] : painting, {
        reserves: ['frame', 'labels'],
        reads: ['labels'],
      }),
      regions: { count, regionOf: identity(count), centers: this.centersOf(listed, window) },
      writes: { pieceOf: this.scratch.tile.crop(lattice, samples), ...features },
      rim,
    };
  }
}
