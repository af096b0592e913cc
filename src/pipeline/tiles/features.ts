import type { Window } from '../../base/types.js';
import { newSamples } from '../../input/raw-image.js';
import { pass } from '../../plan/passes.js';
import type { Plan } from '../../plan/plan.js';
import { featureHalo } from './halos.js';
import { planOfWindow, tilePhase } from './job.js';
import type { PixelTiles, TileWork } from './pixel-tiles.js';
import { copyPart, onLattice, rowsOf } from './windows.js';

/** What `lab` writes. */
const OUTPUTS = ['features', 'clusters'] as const;
type Outputs = { features: Uint16Array; clusters: Int32Array };

/** The output of `lab` for a window of the lattice that moves down the image. Each row is made once. */
export class FeatureRows {
  private top = 0;
  private end = 0;
  private readonly arrays: Outputs = { features: new Uint16Array(0), clusters: new Int32Array(0) };
  /** Values for each sample. */
  private readonly lengths: Record<keyof Outputs, number>;

  constructor(
    private readonly plan: Plan,
    private readonly tiles: PixelTiles,
    /** Told the share of the image that has been read. */
    private readonly advance: (share: number) => void,
  ) {
    this.lengths = { features: 4 * plan.constants.groups, clusters: 1 };
  }

  /** The rows from `top` up to `end`. They last until the next call, whose `top` is no higher up. */
  async rows(top: number, end: number): Promise<Outputs> {
    const { shift, latticeWidth, width, height } = this.plan.constants;
    this.moveTo(top, end);
    while (this.end < end) {
      const next = Math.min(this.end + (this.tiles.stripRows >> shift), end);
      const strip = rowsOf(width, this.end << shift, Math.min(next << shift, height));
      await this.tiles.cover(strip, featureHalo(this.plan), (tile, window) => this.workOf(tile, window));
      this.end = next;
      this.advance((strip.top + strip.height) / height);
    }
    const { features, clusters } = this.arrays;
    const samples = (end - top) * latticeWidth;
    return { features: features.subarray(0, samples * this.lengths.features), clusters: clusters.subarray(0, samples) };
  }

  private moveTo(top: number, end: number): void {
    for (const name of OUTPUTS) {
      const rowLength = this.plan.constants.latticeWidth * this.lengths[name];
      const old = this.arrays[name];
      const needed = (end - top) * rowLength;
      const array = old.length < needed ? newSamples(old, needed) : old;
      array.set(old.subarray((top - this.top) * rowLength, (this.end - this.top) * rowLength));
      Object.assign(this.arrays, { [name]: array });
    }
    this.top = top;
  }

  private workOf(tile: Window, window: Window): TileWork {
    const { shift, latticeWidth } = this.plan.constants;
    const [part, made] = [onLattice(tile, 1 << shift), onLattice(window, 1 << shift)];
    const kept = rowsOf(latticeWidth, this.top, this.end);
    return {
      plan: { ...planOfWindow(this.plan, window), merge: undefined },
      phase: tilePhase([pass('lab')], { reads: [...OUTPUTS] }),
      collect: (readback) => {
        for (const name of OUTPUTS)
          copyPart(
            part,
            { data: readback[name], window: made },
            { data: this.arrays[name], window: kept },
            this.lengths[name],
          );
      },
    };
  }
}
