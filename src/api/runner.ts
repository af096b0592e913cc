import { isDeviceLimit, SlicError } from '../base/errors.js';
import {
  checkOptionsFit,
  checkSegmenterOptions,
  pixelCount,
  reachesMerge,
  type SegmenterOptions,
  type SegmentOptions,
} from '../base/options.js';
import { Pacer } from '../base/pacer.js';
import type { Platform } from '../base/platform.js';
import type { ClusterMap, ImageSource, Segmentation } from '../base/types.js';
import type { GpuBackend } from '../gpu/backend.js';
import { capture } from '../input/source.js';
import { isTexture } from '../input/texture.js';
import { Backends } from '../pipeline/backends.js';
import type { Job, Outcome } from '../pipeline/job.js';
import { segmentStill } from '../pipeline/still.js';
import type { Backend } from '../plan/backend.js';

/** The result's type follows from `connectivity`. After `stopAfter`, its `connected` tells. */
export type ResultOf<Options extends SegmentOptions> = Options extends { stopAfter: string }
  ? Segmentation | ClusterMap
  : 'connectivity' extends keyof Options
    ? ResultFor<Options['connectivity']>
    : Segmentation;
type ResultFor<Connectivity> = Connectivity extends false ? ClusterMap : Segmentation;

function resultOf({ backend, picture, options, output, pacer }: Job, outcome: Outcome): object {
  const { width, height } = picture;
  const result = {
    labels: output,
    ...outcome,
    width,
    height,
    ...('depth' in picture && picture.depth !== undefined && { depth: picture.depth }),
    backend: backend.name,
    connected: reachesMerge(options),
  };
  return options.profile ? { ...result, profile: pacer.profile } : result;
}

export interface CallSettings {
  /** The labels stay on the GPU. */
  onGpu?: boolean;
  /** Resolves with the driver once the call may begin. Default: the still driver, at once. */
  driver?: Promise<(job: Job) => Promise<Outcome>>;
}

/** Takes a call from the caller's image to a backend and a driver, and builds the result. It is all that `slic` needs. */
export class Runner {
  readonly backends: Backends;
  /** Settles when the backend has been chosen. */
  readonly opened: Promise<void>;
  /** Each is called by `destroy`. */
  readonly onDestroy = new Set<() => void>();
  private destroyed = false;

  constructor(
    private readonly platform: Platform,
    options: SegmenterOptions,
  ) {
    checkSegmenterOptions(options);
    this.backends = new Backends(platform, { ...options });
    this.opened = this.backends.open();
  }

  /** `options` are checked already, and the runner's own. The snapshot is taken before the first await. */
  async call(
    image: ImageSource,
    options: SegmentOptions,
    { onGpu = false, driver }: CallSettings = {},
  ): Promise<unknown> {
    const check = (): void => this.checkAlive(options.signal);
    check();
    const { picture, close } = await capture(image, this.platform);
    try {
      const pixels = pixelCount(picture);
      checkOptionsFit(options, picture);
      const [drive = segmentStill] = await Promise.all([driver, this.opened]);
      check();
      const pacer = new Pacer(check, !!options.profile, options.onProgress);
      const { backends } = this;
      const chosen = await backends.choose(picture, options, onGpu);
      const gpu = onGpu || isTexture(image) ? this.needGpu(onGpu ? 'segmentToBuffer' : 'A GPUTexture') : undefined;
      const segmentOn = (backend: Backend): Promise<unknown> =>
        backends.schedule(backend, pixels, options.signal, async () => {
          const [buffer, release] = onGpu && gpu ? gpu.resultBuffer(4 * pixels) : [];
          const output = buffer ?? options.out ?? new Int32Array(pixels);
          const job = { backend, picture, options, output, pacer };
          try {
            const outcome = await drive(job).catch(async (error) => {
              if (!isDeviceLimit(error) || driver) throw error;
              return (await import('../pipeline/tiles/still.js')).segmentStillInTiles(job, error);
            });
            pacer.progress(1);
            return { ...resultOf(job, outcome), ...(release && { release: () => release(true) }) };
          } catch (error) {
            release?.(false);
            throw error;
          }
        });
      return await segmentOn(chosen).catch(async (error) => {
        check();
        if (!(await backends.mayRecover(chosen, error)) || gpu) throw error;
        return segmentOn(await backends.loadCpu());
      });
    } finally {
      close();
    }
  }

  destroy(): void {
    if (!this.destroyed) this.backends.destroy();
    this.destroyed = true;
    for (const listener of this.onDestroy) listener();
  }

  checkAlive(signal?: AbortSignal): void {
    signal?.throwIfAborted();
    if (this.destroyed) throw new SlicError('destroyed', 'This segmenter has been destroyed. Create another.');
  }

  needGpu(purpose: string): GpuBackend {
    const { gpu, fallbackReason } = this.backends;
    if (gpu) return gpu;
    const reason = fallbackReason ? ` (${fallbackReason})` : '';
    throw new SlicError(
      'no-webgpu',
      `${purpose} needs WebGPU, and this segmenter runs on the CPU${reason}. Create one with backend 'webgpu', or with your device.`,
    );
  }
}
