import { type Numbers, sized } from '../base/arrays.js';
import { inSlices, type Pacer, type Work } from '../base/pacer.js';
import { BorderTable } from '../graph/border-table.js';
import type { Backend, PhaseInputs, Workspace } from '../plan/backend.js';
import {
  BUFFER_SPECS,
  BUFFERS,
  type BufferName,
  HEADROOM,
  type Lifetime,
  type Readback,
  type Sizes,
  sizesOf,
} from '../plan/buffers.js';
import { COUNT_DISTANCES, COUNT_PIECES } from '../plan/layout.js';
import { extentOf, type Pass } from '../plan/passes.js';
import { type Phase, progressAfter } from '../plan/phases.js';
import type { Plan } from '../plan/plan.js';
import { type Arrays, inputArrays, NO_INPUTS, totalOf } from './arrays.js';
import { STEPS } from './steps.js';

class CpuWorkspace implements Workspace {
  private readonly bands: Arrays[] = [];

  constructor(
    bandCount: number,
    readonly close: (reusable: boolean) => void,
  ) {
    const specs = BUFFER_SPECS.filter(([, { on }]) => on !== 'gpu');
    const empty = Object.fromEntries(specs.map(([name, { Type }]) => [name, new Type(0)]));
    // All fields are there from the start: V8 turns an object that gains many into a slow hash table.
    const unset = { ...empty, ...NO_INPUTS, constants: {} };
    for (let index = 0; index < bandCount; index++) {
      const band = { firstRow: 0, endRow: 0 };
      this.bands.push({ band, bands: this.bands, borderTable: new BorderTable(), ...unset } as Arrays);
    }
  }

  async run(plan: Plan, phase: Phase, inputs: PhaseInputs, pacer: Pacer): Promise<Readback> {
    const { constants } = plan;
    const [first] = this.bands;
    for (const [one, other] of phase.swaps)
      this.share({ [one]: this.arrayOf(first, other), [other]: this.arrayOf(first, one) });
    const sizes = sizesOf(plan, phase.start, 0, inputs.regions?.count ?? 0);
    this.share({ constants, ...inputArrays(inputs, constants) });
    for (const lifetime of phase.reserves) this.reserve(lifetime, sizes, phase.clears);
    if (!plan.merge) this.share({ regionCenters: first.centers });

    for (const [index, pass] of phase.passes.entries()) {
      await pacer.run(pass.stage, this.runPass(pass, sizes));
      pacer.progress(progressAfter(phase, index + 1));
    }
    this.share(NO_INPUTS);

    const counters = first.counters.map((_, counter) => totalOf(this.bands, counter));
    pacer.profile.distances = counters[COUNT_DISTANCES];
    const arrays = pacer.profiling ? [...new Set(this.bands.flatMap(Object.values))] : [];
    pacer.profile.workspaceBytes = arrays.reduce((sum, each) => sum + (each.byteLength ?? 0), 0);
    return { counters, pieceSums: first.pieceSums, borders: first.borderTable.borders, order: first.order };
  }

  private *runPass(pass: Pass, sizes: Sizes): Work {
    const { bands } = this;
    const [columns, rows] = extentOf(pass, sizes.constants);
    bands.forEach(({ band }, index) => {
      band.firstRow = Math.ceil((rows * index) / bands.length);
      band.endRow = Math.ceil((rows * (index + 1)) / bands.length);
    });
    for (const step of STEPS[pass.stage]) {
      if ('once' in step) step.once(bands[0], pass);
      else if ('reserve' in step)
        this.reserve(step.reserve, { ...sizes, pieces: bands[0].counters[COUNT_PIECES] }, ['pieceSums']);
      else {
        // From the bottom up, so that a stage that leans on the band above it shows in the tests.
        for (const arrays of bands.toReversed()) {
          const { firstRow, endRow } = arrays.band;
          yield* inSlices(columns, endRow - firstRow, (start, end) =>
            step.rows(arrays, pass, firstRow + start, firstRow + end),
          );
        }
      }
    }
  }

  private arrayOf(arrays: Partial<Record<BufferName, Numbers>>, name: BufferName): Numbers {
    return arrays[name] ?? new BUFFERS[name].Type(0);
  }

  private share(arrays: Partial<Arrays>): void {
    for (const band of this.bands) Object.assign(band, arrays);
  }

  private reserve(lifetime: Lifetime, sizes: Sizes, clears: BufferName[]): void {
    for (const [name, spec] of BUFFER_SPECS) {
      const length = spec.lifetime === lifetime && spec.on !== 'gpu' ? spec.length(sizes) : 0;
      if (length === 0) continue;
      const isOwn = spec.on?.endsWith('band');
      for (const band of isOwn ? this.bands : this.bands.slice(0, 1)) {
        const old = this.arrayOf(band, name);
        const array = sized(old, length, HEADROOM[lifetime]);
        // A new array is left untouched: filling gigabytes would fault them all in at once.
        if (array === old && clears.includes(name)) array.fill(0, 0, length);
        if (array !== old) for (const user of isOwn ? [band] : this.bands) Object.assign(user, { [name]: array });
      }
    }
  }
}

export class CpuBackend implements Backend {
  readonly name = 'cpu';
  private spare: Workspace | undefined;

  constructor(private readonly bandCount = 1) {}

  canRead(): boolean {
    return false;
  }

  open(): Workspace {
    const workspace: Workspace =
      this.spare ??
      new CpuWorkspace(this.bandCount, (reusable) => {
        if (reusable) this.spare = workspace;
      });
    this.spare = undefined;
    return workspace;
  }

  destroy(): void {
    this.spare = undefined;
  }
}
