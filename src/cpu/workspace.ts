import type { SegmenterOptions } from '../base/options.js';
import { inSlices, type Pacer, type Work } from '../base/pacer.js';
import type { Platform } from '../base/platform.js';
import { BorderTable } from '../graph/border-table.js';
import { asBytes } from '../input/raw-image.js';
import type { PhaseInputs, Workspace } from '../plan/backend.js';
import { type BufferName, type Readback, type Sizes, sizesOf } from '../plan/buffers.js';
import { packWeights } from '../plan/conversion.js';
import { COUNT_DISTANCES, COUNT_PIECES } from '../plan/layout.js';
import { type Phase, progressAfter } from '../plan/phases.js';
import type { Plan } from '../plan/plan.js';
import { type Arrays, arraysOf, type Band, totalOf } from './arrays.js';
import { bandsOf, runBand } from './bands.js';
import { Memory } from './memory.js';
import { fragmentsBefore } from './stages/pieces.js';
import { STEPS, type Step } from './steps.js';
import type { Team } from './team.js';
import { sharedTeam, threadsFor } from './threads.js';

/** Words in a page of memory. */
const PAGE_WORDS = 1024;

/** Has the system supply a new array's pages, which takes about as long as a light pass. No value changes. */
function* touchPages(array: Int32Array): Work {
  yield* inSlices(PAGE_WORDS / 4, Math.ceil(array.length / PAGE_WORDS), (start, end) => {
    for (let page = start; page < end; page++) array[page * PAGE_WORDS] |= 0;
  });
}

/** Runs phases on the calling thread, with the help of workers where it is given more threads. */
export class CpuWorkspace implements Workspace {
  private readonly ownMemory = new Memory(false);
  private memory = this.ownMemory;
  /** A video keeps its memory, and with it its threads. */
  private holdsVideo = false;
  private team: Team | undefined;
  private readonly borderTable = new BorderTable();

  constructor(
    private readonly platform: Platform,
    private readonly threads: SegmenterOptions['threads'],
    private readonly onClose: (reusable: boolean) => void,
  ) {}

  async run(
    plan: Plan,
    phase: Phase,
    { pixels, regions, patches, writes = {}, output }: PhaseInputs,
    pacer: Pacer,
  ): Promise<Readback> {
    const loads = phase.reserves.includes('frame');
    if (loads && !this.holdsVideo && !phase.continues)
      await this.chooseMemory(threadsFor(plan, this.threads, this.platform));
    const { memory } = this;
    this.team = memory.isShared ? await sharedTeam(this.platform) : undefined;
    const sizes = sizesOf(plan, phase.lengths, 0, regions?.count ?? 0);
    const labels = output && 'length' in output ? output : undefined;
    // A volume's regions are painted and numbered in the result's array, which saves 4 bytes a voxel.
    const isInPlace = plan.shape.depth > 1 && !memory.isShared && labels?.length === sizes.pixels;
    pacer.time('input', () => {
      if (isInPlace) memory.give('labels', labels);
      for (const lifetime of phase.reserves) memory.reserve(lifetime, sizes, phase.clears);
      memory.give('regionOf', regions?.regionOf);
      memory.give('regionCenters', regions?.centers);
      if (!loads || 'image' in pixels.source) return;
      for (const [name, data] of Object.entries(writes)) memory.write(name as BufferName, data);
      memory.give('samples', asBytes(pixels.source));
      memory.give('mask', pixels.mask);
      memory.give('rim', pixels.rim);
      memory.give('patches', patches);
      memory.give('scaling', plan.scaling);
      if (plan.options.sigma) memory.give('weights', packWeights(plan.weights, plan.constants.blurRadius));
    });

    const team = this.team?.isBusy ? undefined : this.team;
    try {
      const arrays = await this.runPasses(phase, sizes, labels, team, pacer);
      const { threads, counters } = arrays;
      const totals = counters.map((_, counter) => totalOf(threads, counter));
      pacer.profile.distances = totals[COUNT_DISTANCES];
      pacer.profile.threads = threads.length;
      pacer.profile.workspaceBytes = [...memory.used.values()].reduce(
        (sum, bytes) => sum + bytes,
        this.borderTable.byteLength,
      );
      return { ...arrays, counters: totals, borders: this.borderTable.borders };
    } finally {
      team?.release();
      // The caller's arrays are not ours to keep alive.
      const isOver = !!labels || phase.reads.includes('labels');
      for (const name of isOver ? (['samples', 'mask'] as const) : []) memory.give(name, undefined);
      if (isInPlace) memory.give('labels', undefined);
    }
  }

  swap(one: BufferName, other: BufferName): void {
    this.holdsVideo = true;
    this.memory.swap(one, other);
  }

  discardAllBut(kept: BufferName[]): void {
    this.memory.discardAllBut(kept);
  }

  close(reusable: boolean): void {
    this.holdsVideo = false;
    this.releaseSharedMemory();
    this.onClose(reusable);
  }

  /** A lost team's workers may still be writing to its memory. */
  private releaseSharedMemory(): void {
    if (this.memory.isShared && this.team && !this.team.failure) this.team.spare = this.memory;
    this.memory = this.ownMemory;
  }

  private async chooseMemory(threads: number): Promise<void> {
    this.releaseSharedMemory();
    if (threads > 1) {
      const team = await sharedTeam(this.platform);
      this.memory = team.spare ?? new Memory(true);
      team.spare = undefined;
    }
    this.memory.restart(threads);
  }

  private async runPasses(
    phase: Phase,
    sizes: Sizes,
    output: Int32Array | undefined,
    team: Team | undefined,
    pacer: Pacer,
  ): Promise<Arrays> {
    const { memory } = this;
    const { constants } = sizes;
    const bind = (): Arrays => {
      team?.assign(memory, constants, phase.passes);
      memory.changed &&= memory.isShared && !team;
      const [own] = arraysOf(memory.buffers, constants, this.borderTable);
      own.output = output ?? own.output;
      return own;
    };
    const volume = constants.depth > 1 ? await import('./volume-steps.js') : undefined;
    let arrays = bind();
    // Only this thread can write the output, so it gets that ready while the workers have other things to do.
    let chore = team && output && touchPages(output);
    for (const [passIndex, pass] of phase.passes.entries()) {
      const bands = bandsOf(pass, constants, memory.buffers.length);
      if (!STEPS[pass.stage]) Object.assign(STEPS, (await import('./rare-steps.js')).RARE_STEPS);
      const steps = STEPS[pass.stage] as Step[];
      for (const [stepIndex, step] of (volume?.volumeSteps(pass.stage, steps) ?? steps).entries()) {
        arrays.bands = bands;
        if ('once' in step) pacer.time(pass.stage, () => step.once(arrays, pass));
        else if ('reserve' in step) {
          const fragments = bands.length > 1 ? fragmentsBefore(arrays, bands.length) : 0;
          memory.reserve(step.reserve, { ...sizes, pieces: arrays.counters[COUNT_PIECES], fragments }, ['pieceSums']);
          if (memory.changed) arrays = bind();
        } else if ('whole' in step)
          await pacer.run(pass.stage, runBand(step.whole, arrays, pass, bandsOf(pass, constants, 1)[0]));
        else {
          const runOwn = async (band: Band): Promise<void> => {
            await pacer.run(pass.stage, runBand(step.rows, arrays, pass, band));
            if (chore?.next().done) chore = undefined;
          };
          // A lone band leaves its borders in its thread's table, so that must be this one.
          if (team && bands.length > 1) await team.run(passIndex, stepIndex, bands, runOwn);
          else for (const band of bands) await runOwn(band);
        }
      }
      pacer.progress(progressAfter(phase, passIndex + 1));
    }
    return arrays;
  }
}
