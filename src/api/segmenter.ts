import { checkType, complaint, SlicError } from '../base/errors.js';
import { JobQueue, oneAtATime } from '../base/job-queue.js';
import {
  checkOptionsFit,
  checkSegmenterOptions,
  checkSegmentOptions,
  type SegmenterOptions,
  type SegmentOptions,
} from '../base/options.js';
import { Pacer } from '../base/pacer.js';
import type { Platform } from '../base/platform.js';
import type {
  BackendName,
  ClusterMap,
  GpuClusters,
  GpuSegmentation,
  ImageSource,
  Segmentation,
} from '../base/types.js';
import type { GpuBackend } from '../gpu/backend.js';
import type { CheckedImage } from '../input/raw-image.js';
import { type Captured, capture, captureNow } from '../input/source.js';
import { isTexture } from '../input/texture.js';
import { Backends } from '../pipeline/backends.js';
import { type Job, type Outcome, readTexture } from '../pipeline/job.js';
import { segmentStill } from '../pipeline/still.js';
import type { Video } from '../pipeline/video.js';
import type { Backend, GpuImage } from '../plan/backend.js';
import { type Images, inOrder, onCopies, throughOut } from './many.js';

/** The result's type follows from `connectivity`. */
export type ResultOf<Options extends SegmentOptions> = 'connectivity' extends keyof Options
  ? ResultFor<Options['connectivity']>
  : Segmentation;
type ResultFor<Connectivity> = Connectivity extends false ? ClusterMap : Segmentation;

const NOT_FOR_ENCODE = [
  'connectivity',
  'minRegionSize',
  'warmStart',
  'steadiness',
  'signal',
  'out',
  'onProgress',
  'profile',
] as const;

export type EncodeOptions = Omit<SegmentOptions, (typeof NOT_FOR_ENCODE)[number]>;

function refuse(options: SegmentOptions, names: readonly (keyof SegmentOptions)[], method: string): void {
  for (const name of names) {
    if ((options[name] ?? false) !== false)
      throw new TypeError(complaint(name, `left out for ${method}()`, options[name]));
  }
}

function resultOf({ backend, picture, options, output, pacer }: Job, outcome: Outcome): object {
  const { width, height } = picture;
  const result = {
    labels: output,
    ...outcome,
    width,
    height,
    backend: backend.name,
    connected: options.connectivity !== false,
  };
  return options.profile ? { ...result, profile: pacer.profile } : result;
}

/** Holds a device, its pipelines and its buffers across calls. Make one with `createSegmenter`. */
export class Segmenter {
  private readonly backends: Backends;
  /** Warm frames go one at a time, in the order of the calls. */
  private readonly frames = new JobQueue(oneAtATime);
  private video: Promise<Video> | undefined;
  private destroyed = false;
  /** @internal Settles when the backend has been chosen. */
  readonly opened: Promise<void>;

  /** @internal */
  constructor(
    private readonly platform: Platform,
    options: SegmenterOptions,
  ) {
    checkSegmenterOptions(options);
    this.backends = new Backends(platform, { ...options });
    this.opened = this.backends.open();
  }

  get backend(): BackendName {
    return this.backends.gpu ? 'webgpu' : 'cpu';
  }

  /** Why `'auto'` last ran on the CPU. */
  get fallbackReason(): string | undefined {
    return this.backends.fallbackReason;
  }

  /** The GPU adapter's name. */
  get adapter(): string | undefined {
    return this.backends.gpu?.adapter;
  }

  get device(): GPUDevice | undefined {
    return this.backends.gpu?.device;
  }

  segment<const Options extends SegmentOptions = Record<never, never>>(
    image: ImageSource,
    options?: Options,
  ): Promise<ResultOf<Options>>;
  segment(image: ImageSource, options: SegmentOptions = {}): Promise<unknown> {
    return this.call(image, options, false);
  }

  /** As `segment`, but the labels stay on the GPU. */
  segmentToBuffer(
    image: ImageSource,
    options: Omit<SegmentOptions, 'out' | 'connectivity'> = {},
  ): Promise<GpuSegmentation> {
    return this.call(image, options, true) as Promise<GpuSegmentation>;
  }

  /** Results in the order of the images, with their work overlapped and memory bounded. `out` holds each in turn. */
  segmentMany<const Options extends SegmentOptions = Record<never, never>>(
    images: Images,
    options?: Options,
  ): AsyncGenerator<ResultOf<Options>, void, void>;
  segmentMany(images: Images, options: SegmentOptions = {}): AsyncGenerator<unknown, void, void> {
    checkSegmentOptions(options);
    const results = (nextArray?: () => Int32Array): AsyncGenerator<Segmentation | ClusterMap, void, void> => {
      const segment = (image: ImageSource) => this.segment(image, { ...options, out: nextArray?.() });
      return inOrder(images, Array.isArray(images) ? segment : onCopies(segment));
    };
    return options.out ? throughOut(options.out, results) : results();
  }

  /** Records the clustering into `encoder`, with no submit, no readback and no merge. */
  encode(encoder: GPUCommandEncoder, image: Exclude<ImageSource, Blob>, given: EncodeOptions = {}): GpuClusters {
    this.checkAlive();
    checkType('encoder', encoder, typeof encoder?.beginComputePass === 'function', 'a GPUCommandEncoder');
    checkSegmentOptions(given);
    refuse(given, NOT_FOR_ENCODE, 'encode');
    const options = { ...given, connectivity: false };
    const gpu = this.needGpu('encode');
    if (gpu.roundTrips.loss) throw gpu.roundTrips.loss;
    const { picture, close } = captureNow(image);
    try {
      return gpu.encode(encoder, picture, options);
    } finally {
      close();
    }
  }

  /** @internal For `toRawImage`, which so brings no shaders into a page. */
  async readTexture(picture: GpuImage): Promise<CheckedImage> {
    this.checkAlive();
    const pacer = new Pacer(() => this.checkAlive(), false);
    return readTexture({ backend: this.needGpu('A GPUTexture'), pacer }, picture);
  }

  /** Forgets the last frame: the next `warmStart` call starts cold, with ids from 0. */
  reset(): void {
    const { video } = this;
    this.video = undefined;
    // Frames that were asked for earlier finish first.
    void this.frames.enter(0, undefined).then((leave) => {
      video?.then((last) => last.close()).catch(() => {});
      leave();
    });
  }

  /** Frees everything that the segmenter made. Calls under way reject with the code `destroyed`. */
  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    this.reset();
    this.backends.destroy();
  }

  [Symbol.dispose](): void {
    this.destroy();
  }

  private checkAlive(): void {
    if (this.destroyed) throw new SlicError('destroyed', 'This segmenter has been destroyed. Create another.');
  }

  private needGpu(purpose: string): GpuBackend {
    if (this.backends.gpu) return this.backends.gpu;
    const reason = this.fallbackReason ? ` (${this.fallbackReason})` : '';
    throw new SlicError(
      'no-webgpu',
      `${purpose} needs WebGPU, and this segmenter runs on the CPU${reason}. Create one with backend 'webgpu', or with your device.`,
    );
  }

  /** Everything up to the first await happens at the call: the checks, the snapshot, the place in line. */
  private async call(image: ImageSource, given: SegmentOptions, onGpu: boolean): Promise<unknown> {
    checkSegmentOptions(given);
    const options = { ...given };
    if (onGpu) refuse(options, ['out'], 'segmentToBuffer');
    const check = (): void => {
      options.signal?.throwIfAborted();
      this.checkAlive();
    };
    check();
    if (options.warmStart) this.video ??= import('../pipeline/video.js').then((loaded) => new loaded.Video());
    const video = options.warmStart ? this.video : undefined;
    const turn = video && this.frames.enter(0, options.signal);
    turn?.catch(() => {});

    let captured: Captured | undefined;
    try {
      captured = await capture(image, this.platform);
      const { picture } = captured;
      checkOptionsFit(options, picture.width, picture.height);
      await Promise.all([this.opened, turn]);
      check();
      const pacer = new Pacer(check, !!options.profile, options.onProgress);
      const { backends } = this;
      const { width, height } = picture;
      const chosen = await backends.choose(picture, options, onGpu);
      const gpu = onGpu || isTexture(image) ? this.needGpu(onGpu ? 'segmentToBuffer' : 'A GPUTexture') : undefined;
      const segmentOn = (backend: Backend): Promise<unknown> =>
        backends.schedule(backend, width * height, options.signal, async () => {
          const [buffer, release] = onGpu && gpu ? gpu.resultBuffer(4 * width * height) : [];
          const output = buffer ?? options.out ?? new Int32Array(width * height);
          const job = { backend, picture, options, output, pacer };
          try {
            const outcome = await (video ? (await video).segment(job) : segmentStill(job));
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
      captured?.close();
      turn?.then(
        (leave) => leave(),
        () => {},
      );
    }
  }
}
