import type { Backend, GpuImage } from '../plan/backend.js';
import { BufferPool, checkBufferSize, STORAGE_USAGE } from './buffers.js';
import type { OpenDevice } from './device.js';
import { fitsTexture } from './image-texture.js';
import { PieceRoom } from './piece-room.js';
import { pipelinesByDevice } from './pipelines.js';
import { RoundTrips } from './round-trips.js';
import { loadRareShaders } from './shaders.js';
import { GpuWorkspace } from './workspace.js';

/** What all the jobs on one device share. */
export class GpuBackend implements Backend {
  readonly name = 'webgpu';
  readonly device: GPUDevice;
  readonly adapter: string;
  readonly roundTrips: RoundTrips;
  readonly pieceRoom = new PieceRoom();

  private readonly results: BufferPool;
  private readonly owned: boolean;
  private readonly workspaces = new Set<GpuWorkspace>();
  private readonly spare: GpuWorkspace[] = [];

  constructor({ device, adapter, owned }: OpenDevice) {
    this.device = device;
    this.adapter = adapter;
    this.owned = owned;
    this.roundTrips = new RoundTrips(device);
    this.results = new BufferPool(device, 'webgpu-slic result', STORAGE_USAGE);
  }

  canRead(picture: GpuImage): boolean {
    return fitsTexture(this.device, picture);
  }

  open(): GpuWorkspace {
    const workspace: GpuWorkspace =
      this.spare.pop() ??
      new GpuWorkspace(this, (reusable) => {
        if (reusable && this.workspaces.has(workspace)) this.spare.push(workspace);
        else {
          this.workspaces.delete(workspace);
          workspace.discardAllBut([]);
        }
      });
    this.workspaces.add(workspace);
    return workspace;
  }

  /** A buffer for a result, and the function that takes it back, once. */
  resultBuffer(bytes: number): [GPUBuffer, (reusable: boolean) => void] {
    checkBufferSize(this.device, bytes);
    const buffer = this.results.take(bytes);
    let isOut = true;
    const release = (reusable: boolean): void => {
      if (isOut) this.results[reusable ? 'give' : 'discard'](buffer);
      isOut = false;
    };
    return [buffer, release];
  }

  loadAllShaders(): Promise<void> {
    return loadRareShaders();
  }

  async hasFailedPipeline(): Promise<boolean> {
    return !!(await pipelinesByDevice.get(this.device)?.anyFailed());
  }

  destroy(): void {
    for (const workspace of this.workspaces) workspace.close(false);
    this.spare.length = 0;
    this.roundTrips.destroy();
    this.results.destroy();
    if (this.owned) this.device.destroy();
  }
}
