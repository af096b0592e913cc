import type { Backend, Change, LabelTarget, Painted, Pixels, Regions, Workspace } from '../backend.js';
import { type PieceGraph, sumStride } from '../connectivity/graph.js';
import { inBands, type Pacer } from '../pacer.js';
import { CENTER_COLOR } from '../plan/layout.js';
import { extentOf, type Pass, type Stage, tileCount } from '../plan/passes.js';
import { type Plan, progressAfter } from '../plan/plan.js';
import { sized, zeroed } from '../sized.js';
import { absorb } from './absorb.js';
import { assign } from './assign.js';
import { borders } from './borders.js';
import { converge } from './converge.js';
import { expand } from './expand.js';
import { fill } from './fill.js';
import { hold } from './hold.js';
import { lab } from './lab.js';
import { measure } from './measure.js';
import { number } from './number.js';
import { paint } from './paint.js';
import { pieces } from './pieces.js';
import { refine } from './refine.js';
import { seed } from './seed.js';
import { State } from './state.js';
import { update } from './update.js';

/** Each handles the rows from `firstRow` up to `endRow` of its pass's extent, in order. */
const STAGES: Record<Stage, (state: State, pass: Pass, firstRow: number, endRow: number) => void> = {
  lab,
  seed,
  hold,
  assign,
  fill,
  update,
  converge,
  pieces,
  absorb,
  measure,
  borders,
  paint,
  expand,
  refine,
  number,
};

class CpuWorkspace implements Workspace {
  private readonly state = new State();

  async findPieces(plan: Plan, pixels: Pixels, pacer: Pacer): Promise<PieceGraph & Change> {
    const { state } = this;
    await this.cluster(plan, pixels, pacer);
    return { ...state.graph(), ...state.change };
  }

  async paint(plan: Plan, from: Regions | Pixels, into: LabelTarget, pacer: Pacer): Promise<Painted> {
    const { state } = this;
    const size = plan.constants.width * plan.constants.height;
    if ('source' in from) {
      await this.cluster(plan, from, pacer);
      state.regionCenters = state.centers;
    } else {
      state.regionOf = from.regionOf;
      state.regionCenters = from.centers;
      state.order = sized(state.order, from.count).fill(-1, 0, from.count);
    }
    if (plan.start === 'held') [state.labels, state.previous] = [state.previous, state.labels];
    state.labels = sized(state.labels, size);
    const labels =
      (into as Int32Array | undefined) ?? new Int32Array(plan.constants.frameWidth * plan.constants.frameHeight);
    state.output = labels;
    await this.run(plan, plan.lastPasses, pacer);

    // The caller's arrays are not ours to keep alive.
    state.output = new Int32Array(0);
    state.setPixels({ source: new Uint8Array(0), mask: undefined });
    pacer.profile.distances = state.distances;
    pacer.profile.workspaceBytes = Object.values(state).reduce((sum, field) => sum + (field?.byteLength ?? 0), 0);
    return { labels, order: state.order, ...state.change };
  }

  private cluster(plan: Plan, pixels: Pixels, pacer: Pacer): Promise<void> {
    const { state } = this;
    const { latticeWidth, latticeHeight, groups, columns, rows, channels } = plan.constants;
    const samples = latticeWidth * latticeHeight;
    const sums = columns * rows * sumStride(channels);
    state.setConstants(plan.constants);
    state.setPixels(pixels);
    state.converged = false;
    state.energy = state.distances = 0;
    state.change = { changedTiles: 0, cutTiles: 0 };
    if (plan.start !== 'cold') {
      state.fresh = sized(state.fresh, samples * 4 * groups);
      if (plan.start === 'moving') [state.features, state.fresh] = [state.fresh, state.features];
    } else {
      state.features = sized(state.features, samples * 4 * groups);
      state.clusters = sized(state.clusters, samples);
      state.centers = sized(state.centers, columns * rows * (CENTER_COLOR + 4 * groups));
      state.sums = zeroed(state.sums, sums);
    }
    if (plan.start !== 'held') state.tiles = zeroed(state.tiles, tileCount(plan.constants));
    if (plan.merge) {
      for (const name of ['pieceOf', 'parents', 'areas', 'firstSamples'] as const)
        state[name] = sized(state[name], samples);
    }
    return this.run(plan, plan.firstPasses, pacer);
  }

  private async run(plan: Plan, passes: Pass[], pacer: Pacer): Promise<void> {
    for (const pass of passes) {
      const [columns, rows] = extentOf(pass, plan.constants);
      const stage = STAGES[pass.stage];
      await pacer.run(
        pass.stage,
        inBands(columns, rows, (firstRow, endRow) => stage(this.state, pass, firstRow, endRow)),
      );
      pacer.progress(progressAfter(plan, pass));
    }
  }
}

export class CpuBackend implements Backend {
  readonly name = 'cpu';
  private spare: Workspace | undefined;

  take(): Workspace {
    const workspace = this.spare ?? new CpuWorkspace();
    this.spare = undefined;
    return workspace;
  }

  give(workspace: Workspace): void {
    this.spare = workspace;
  }

  discard(): void {}

  destroy(): void {
    this.spare = undefined;
  }
}
