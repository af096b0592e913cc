import { messageOf, SlicError } from '../base/errors.js';
import { hasRoom, JobQueue, oneAtATime } from '../base/job-queue.js';
import { pixelCount, type SegmenterOptions, type SegmentOptions } from '../base/options.js';
import type { Platform } from '../base/platform.js';
import type { GpuBackend } from '../gpu/backend.js';
import { nameOf, openDevice } from '../gpu/device.js';
import type { Picture } from '../input/source.js';
import type { Backend } from '../plan/backend.js';
import { cpuWork } from '../plan/cost.js';

const GPU_FAULTS = ['device-lost', 'out-of-memory', 'device-limit', 'gpu-error'];
/** In the units of `cpuWork`: the CPU finishes this much within a GPU call's fixed cost. docs/benchmarks.md has the figures. */
const LEAST_GPU_WORK = 2 ** 16;

/**
 * A segmenter's choice of backend, which it makes again when its device is lost or cannot compile a shader.
 * Each backend's code is loaded when it is first needed.
 */
export class Backends {
  gpu: GpuBackend | undefined;
  /** Why `'auto'` last ran on the CPU. */
  fallbackReason: string | undefined;
  private cpu: Backend | undefined;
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
      const loaded = await import('../gpu/backend.js');
      this.gpu?.destroy();
      this.gpu = new loaded.GpuBackend(opened);
      this.fallbackReason = undefined;
      if (this.destroyed) this.gpu.destroy();
    } catch (error) {
      if (!this.mayFallBack) throw error;
      this.fallBack(error);
    }
  }

  /** The backend for the next call. A lost device is replaced if it was our own. */
  async choose(picture: Picture, options: SegmentOptions, needsGpu: boolean): Promise<Backend> {
    const loss = this.gpu?.roundTrips.loss;
    if (loss && !this.options.device) {
      this.opening ??= this.open().finally(() => {
        this.opening = undefined;
      });
      await this.opening;
    } else if (loss && this.mayFallBack) this.fallBack(loss);
    // A browser image is on the GPU already, and a supplied device is meant to be used.
    const isFree = this.mayFallBack && !needsGpu && !this.options.device && 'data' in picture;
    const isSmall = isFree && cpuWork(pixelCount(picture), options) < LEAST_GPU_WORK;
    return (isSmall ? undefined : this.gpu) ?? this.cpu ?? this.loadCpu();
  }

  async loadCpu(): Promise<Backend> {
    const loaded = await import('../cpu/backend.js');
    this.cpu ??= new loaded.CpuBackend(this.platform, this.options.threads);
    return this.cpu;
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
    if (error instanceof SlicError && error.code === 'worker-lost') return true;
    if (!this.mayFallBack || !(error instanceof SlicError && GPU_FAULTS.includes(error.code))) return false;
    const { gpu } = this;
    if (gpu !== failed) return true;
    this.fallbackReason = error.message;
    if (error.code === 'gpu-error' && (await gpu.hasFailedPipeline())) {
      this.retired = gpu;
      this.gpu = undefined;
    }
    return true;
  }

  destroy(): void {
    this.destroyed = true;
    this.retired?.destroy();
    this.gpu?.destroy();
    this.cpu?.destroy();
  }

  private fallBack(reason: unknown): void {
    this.gpu?.destroy();
    this.gpu = undefined;
    this.fallbackReason = messageOf(reason);
  }
}
