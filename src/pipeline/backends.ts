import { messageOf, SlicError } from '../base/errors.js';
import { hasRoom, JobQueue, oneAtATime } from '../base/job-queue.js';
import type { SegmenterOptions } from '../base/options.js';
import type { Platform } from '../base/platform.js';
import { CpuBackend } from '../cpu/backend.js';
import { GpuBackend } from '../gpu/backend.js';
import { nameOf, openDevice } from '../gpu/device.js';
import { pipelinesByDevice } from '../gpu/pipelines.js';
import type { Backend } from '../plan/backend.js';

const GPU_FAULTS = ['device-lost', 'out-of-memory', 'device-limit', 'gpu-error'];

/** A segmenter's choice of backend, which it makes again when its device is lost or cannot compile a shader. */
export class Backends {
  readonly cpu = new CpuBackend();
  gpu: GpuBackend | undefined;
  /** Why `'auto'` last ran on the CPU. */
  fallbackReason: string | undefined;
  private readonly mayFallBack: boolean;
  /** A GPU that gets no more calls. Calls under way, result buffers and the caller's renderer may still use it. */
  private retired: GpuBackend | undefined;
  private readonly queues = { webgpu: new JobQueue(hasRoom), cpu: new JobQueue(oneAtATime) };
  private opening: Promise<void> | undefined;
  private destroyed = false;

  constructor(
    private readonly platform: Platform,
    private readonly options: SegmenterOptions,
  ) {
    this.mayFallBack = (options.backend ?? 'auto') === 'auto';
  }

  async open(): Promise<void> {
    const { backend, device } = this.options;
    if (backend === 'cpu') return;
    try {
      const opened = device
        ? { device, adapter: nameOf(device.adapterInfo), owned: false }
        : await openDevice(await this.platform.gpu(), this.mayFallBack);
      this.gpu?.destroy();
      this.gpu = new GpuBackend(opened);
      this.fallbackReason = undefined;
      if (this.destroyed) this.gpu.destroy();
    } catch (error) {
      if (!this.mayFallBack) throw error;
      this.fallBack(error);
    }
  }

  /** The backend for the next call. A lost device is replaced if it was our own. */
  async current(): Promise<Backend> {
    const loss = this.gpu?.roundTrips.loss;
    if (loss && !this.options.device) {
      this.opening ??= this.open().finally(() => {
        this.opening = undefined;
      });
      await this.opening;
    } else if (loss && this.mayFallBack) this.fallBack(loss);
    return this.gpu ?? this.cpu;
  }

  /** Runs `task` once the backend has room for another image of this size. */
  async schedule<Result>(
    backend: Backend,
    pixels: number,
    signal: AbortSignal | undefined,
    task: () => Promise<Result>,
  ): Promise<Result> {
    const leave = await this.queues[backend.name].enter(pixels, signal);
    return task().finally(leave);
  }

  /** Whether the CPU may take over from a call that failed. Only a failure that would recur changes later calls. */
  async mayRecover(failed: Backend, error: unknown): Promise<boolean> {
    if (!this.mayFallBack || !(error instanceof SlicError && GPU_FAULTS.includes(error.code))) return false;
    const { gpu } = this;
    if (gpu !== failed) return true;
    this.fallbackReason = error.message;
    if (error.code === 'gpu-error' && (await pipelinesByDevice.get(gpu.device)?.anyFailed())) {
      this.retired = gpu;
      this.gpu = undefined;
    }
    return true;
  }

  destroy(): void {
    this.destroyed = true;
    this.retired?.destroy();
    this.gpu?.destroy();
    this.cpu.destroy();
  }

  private fallBack(reason: unknown): void {
    this.gpu?.destroy();
    this.gpu = undefined;
    this.fallbackReason = messageOf(reason);
  }
}
