import type { Backend } from './backend.js';
import { Backends } from './backends.js';
import { checkType, complaint, SlicError } from './errors.js';
import { Gate, hasRoom, oneAtATime } from './gate.js';
import type { GpuBackend } from './gpu/backend.js';
import { encodeClusters } from './gpu/encode.js';
import { isTexture } from './gpu/upload.js';
import { type Captured, capture, captureNow } from './input/source.js';
import { type Images, inOrder, onCopies } from './many.js';
import {
  checkOptionsFit,
  checkSegmenterOptions,
  checkSegmentOptions,
  type SegmenterOptions,
  type SegmentOptions,
} from './options.js';
import { Pacer } from './pacer.js';
import type { Platform } from './platform.js';
import { runOn, type Stream } from './run-on.js';
import type { BackendName, ClusterMap, GpuClusters, GpuSegmentation, ImageSource, Segmentation } from './types.js';
import { History } from './video/history.js';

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

/** Holds a device, its pipelines and its buffers across calls. Make one with `createSegmenter`. */
export class Segmenter {
  private readonly backends: Backends;
  private readonly gates = { webgpu: new Gate(hasRoom), cpu: new Gate(oneAtATime), warm: new Gate(oneAtATime) };
  private stream: Stream | undefined;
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

  /** Results in the order of the images, with their work overlapped and memory bounded. */
  segmentMany<const Options extends Omit<SegmentOptions, 'out'> = Record<never, never>>(
    images: Images,
    options?: Options,
  ): AsyncGenerator<ResultOf<Options>, void, void>;
  segmentMany(images: Images, options: SegmentOptions = {}): AsyncGenerator<unknown, void, void> {
    checkSegmentOptions(options);
    refuse(options, ['out'], 'segmentMany');
    const segment = (image: ImageSource): Promise<unknown> => this.segment(image, options);
    return inOrder(images, Array.isArray(images) ? segment : onCopies(segment));
  }

  /** Records the clustering into `encoder`, with no submit, no readback and no merge. */
  encode(encoder: GPUCommandEncoder, image: Exclude<ImageSource, Blob>, given: EncodeOptions = {}): GpuClusters {
    this.checkAlive();
    checkType('encoder', encoder, typeof encoder?.beginComputePass === 'function', 'a GPUCommandEncoder');
    checkSegmentOptions(given);
    refuse(given, NOT_FOR_ENCODE, 'encode');
    const options = { ...given, connectivity: false };
    const gpu = this.needGpu(this.backends.gpu, 'encode');
    if (gpu.trips.loss) throw gpu.trips.loss;
    const { picture, close } = captureNow(image);
    try {
      return encodeClusters(gpu, encoder, picture, options);
    } finally {
      close();
    }
  }

  /** Forgets the last frame: the next `warmStart` call starts cold, with ids from 0. */
  reset(): void {
    const { stream } = this;
    this.stream = undefined;
    // Frames that were asked for earlier finish first.
    void this.gates.warm.enter(0, undefined).then((leave) => {
      stream?.home?.backend.give(stream.home.workspace);
      leave();
    });
  }

  /** Frees everything that the segmenter made. Calls under way reject with the code `destroyed`. */
  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    this.stream = undefined;
    this.backends.destroy();
  }

  [Symbol.dispose](): void {
    this.destroy();
  }

  private checkAlive(): void {
    if (this.destroyed) throw new SlicError('destroyed', 'This segmenter has been destroyed. Create another.');
  }

  private needGpu(backend: Backend | undefined, purpose: string): GpuBackend {
    if (backend?.name === 'webgpu') return backend as GpuBackend;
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
    if (options.warmStart) this.stream ??= { history: new History(), home: undefined };
    const stream = options.warmStart ? this.stream : undefined;
    const turn = stream && this.gates.warm.enter(0, options.signal);
    turn?.catch(() => {});

    let captured: Captured | undefined;
    try {
      captured = await capture(image, this.platform);
      const { picture } = captured;
      checkOptionsFit(options, picture.width, picture.height);
      await Promise.all([this.opened, turn]);
      check();
      const pacer = new Pacer(check, !!options.profile, options.onProgress);
      const backend = await this.backends.current();
      if (onGpu || isTexture(image)) this.needGpu(backend, onGpu ? 'segmentToBuffer' : 'A GPUTexture');
      const attempt = async (chosen: Backend): Promise<unknown> => {
        const leave = await this.gates[chosen.name].enter(picture.width * picture.height, options.signal);
        return runOn(chosen, picture, options, onGpu, pacer, stream).finally(leave);
      };
      try {
        return await attempt(backend);
      } catch (error) {
        check();
        if (!(await this.backends.mayRecover(backend, error)) || onGpu || isTexture(image)) throw error;
        return await attempt(this.backends.cpu);
      }
    } finally {
      captured?.close();
      turn?.then(
        (leave) => leave(),
        () => {},
      );
    }
  }
}
