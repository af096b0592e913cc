import type { Window } from '../../base/types.js';
import { newSamples } from '../../input/raw-image.js';
import { pass } from '../../plan/passes.js';
import type { Plan } from '../../plan/plan.js';
import { featureHalo } from './halos.js';
import { planOfWindow, tilePhase } from './job.js';
import type { PixelTiles, TileWork } from './pixel-tiles.js';
import { copyPart, onLattice, type Patch, rowsOf } from './windows.js';

/** Rows of the lattice, with `length` values for each sample. */
interface Rows<Data extends Uint16Array | Int32Array> extends Patch<Data> {
  length: number;
}

/** Gives the rows from `top` up to `end`. Those that it had keep their values; any above them are dropped to make room. */
function slide<Data extends Uint16Array | Int32Array>(rows: Rows<Data>, top: number, end: number): Data {
  const { data, window } = rows;
  const placeOf = (row: number): number => (row - rows.window.top) * window.width * rows.length;
  if (placeOf(end) > data.length) {
    const kept = data.subarray(placeOf(top));
    rows.window = rowsOf(window.width, top, end);
    if (placeOf(end) > data.length) rows.data = newSamples(data, placeOf(end));
    rows.data.set(kept);
  }
  return rows.data.subarray(placeOf(top), placeOf(end)) as Data;
}

/** What `lab` writes, for a window of the lattice that moves down the image. Each row is made once. */
export class FeatureRows {
  private readonly features: Rows<Uint16Array>;
  private readonly clusters: Rows<Int32Array>;
  private madeRows = 0;

  constructor(
    private readonly plan: Plan,
    private readonly tiles: PixelTiles,
    /** Room for all of the lattice's features, if they are to be kept. */
    kept: Patch<Uint16Array> | undefined,
    /** Told the share of the image that has been read. */
    private readonly advance: (share: number) => void,
  ) {
    const { latticeWidth, groups } = plan.constants;
    const window = rowsOf(latticeWidth, 0, 0);
    this.features = { data: new Uint16Array(0), window, ...kept, length: 4 * groups };
    this.clusters = { data: new Int32Array(0), window, length: 1 };
  }

  /** The rows from `top` up to `end`. They last until the next call, whose `top` is no higher up. */
  async rows(top: number, end: number): Promise<{ features: Uint16Array; clusters: Int32Array }> {
    const { shift, width, height } = this.plan.constants;
    const rows = { features: slide(this.features, top, end), clusters: slide(this.clusters, top, end) };
    while (this.madeRows < end) {
      const next = Math.min(this.madeRows + (this.tiles.stripRows >> shift), end);
      const strip = rowsOf(width, this.madeRows << shift, Math.min(next << shift, height));
      await this.tiles.cover(strip, featureHalo(this.plan), (tile, window) => this.workOf(tile, window));
      this.madeRows = next;
      this.advance((strip.top + strip.height) / height);
    }
    return rows;
  }

  private workOf(tile: Window, window: Window): TileWork {
    const step = 1 << this.plan.constants.shift;
    const [part, made] = [onLattice(tile, step), onLattice(window, step)];
    const reads = ['features', 'clusters'] as const;
    return {
      plan: { ...planOfWindow(this.plan, window), merge: undefined },
      phase: tilePhase([pass('lab')], { reads: [...reads] }),
      collect: (readback) => {
        for (const name of reads) copyPart(part, { data: readback[name], window: made }, this[name], this[name].length);
      },
    };
  }
}
