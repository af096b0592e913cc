import type { Backend, Workspace } from '../backend.js';
import type { Constants } from '../plan/constants.js';
import type { Plan } from '../plan/plan.js';
import { BufferPool, checkBufferSize, STORAGE_USAGE } from './buffers.js';
import type { OpenDevice } from './device.js';
import { Pipelines } from './pipelines.js';
import { Trips } from './trips.js';
import { GpuWorkspace } from './workspace.js';

const pipelinesByDevice = /* @__PURE__ */ new WeakMap<GPUDevice, Pipelines>();

/** Room for pieces, as a multiple of those lately seen. */
const PIECE_MARGIN = 1.5;
/** After a busy image, the room shrinks by this much a call. */
const PIECE_DECAY = 0.97;

/** What all the jobs on one device share. */
export class GpuBackend implements Backend {
  readonly name = 'webgpu';
  readonly device: GPUDevice;
  readonly adapter: string;
  readonly trips: Trips;
  private readonly owned: boolean;
  private readonly lendable: BufferPool;
  private readonly workspaces = new Set<GpuWorkspace>();
  private readonly spare: GpuWorkspace[] = [];
  private readonly piecesPerCell = new Map<string, number>();

  constructor({ device, adapter, owned }: OpenDevice) {
    this.device = device;
    this.adapter = adapter;
    this.owned = owned;
    this.trips = new Trips(device);
    this.lendable = new BufferPool(device, 'webgpu-slic result', STORAGE_USAGE);
  }

  take(): GpuWorkspace {
    const workspace = this.spare.pop() ?? new GpuWorkspace(this);
    this.workspaces.add(workspace);
    return workspace;
  }

  give(workspace: Workspace): void {
    if (this.workspaces.has(workspace as GpuWorkspace)) this.spare.push(workspace as GpuWorkspace);
  }

  discard(workspace: Workspace): void {
    this.workspaces.delete(workspace as GpuWorkspace);
    (workspace as GpuWorkspace).destroy();
  }

  /** A buffer for the caller, and the function that takes it back. */
  lend(bytes: number): [GPUBuffer, (sound?: boolean) => void] {
    checkBufferSize(this.device, bytes);
    const buffer = this.lendable.take(bytes);
    let out = true;
    const takeBack = (sound = true): void => {
      if (out) this.lendable[sound ? 'give' : 'discard'](buffer);
      out = false;
    };
    return [buffer, takeBack];
  }

  pipelines(constants: Constants): Pipelines {
    const pipelines = pipelinesByDevice.get(this.device) ?? new Pipelines(this.device, constants);
    pipelinesByDevice.set(this.device, pipelines);
    return pipelines;
  }

  async hasFailedPipeline(): Promise<boolean> {
    return !!(await pipelinesByDevice.get(this.device)?.anyFailed());
  }

  /** How many pieces to make room for. The readback is sized before the count is known. */
  pieceCapacity(plan: Plan): number {
    const { columns, rows, latticeWidth, latticeHeight } = plan.constants;
    const samples = latticeWidth * latticeHeight;
    const perCell = this.piecesPerCell.get(kindOfPlan(plan));
    // A textured photo breaks into about one further piece for every ten samples.
    const guess = perCell ? columns * rows * perCell : 1.5 * columns * rows + samples / 8;
    return Math.min(Math.ceil(guess) + 256, samples);
  }

  notePieces(plan: Plan, pieces: number): void {
    const kind = kindOfPlan(plan);
    const needed = (PIECE_MARGIN * pieces) / (plan.grid.columns * plan.grid.rows);
    this.piecesPerCell.set(kind, Math.max(needed, PIECE_DECAY * (this.piecesPerCell.get(kind) ?? 0)));
  }

  destroy(): void {
    for (const workspace of this.workspaces) this.discard(workspace);
    this.spare.length = 0;
    this.trips.destroy();
    this.lendable.destroy();
    if (this.owned) this.device.destroy();
  }
}

/** Plans of one kind break into similar numbers of pieces per cell. */
function kindOfPlan({ constants: { manhattan, shift, cellSize } }: Plan): string {
  return `${manhattan} ${shift} ${Math.clz32(cellSize)}`;
}
