import type { Backend, LabelTarget, Workspace } from './backend.js';
import { Backends } from './backends.js';
import { checkType, complaint, SlicError } from './errors.js';
import { Gate, hasRoom, oneAtATime } from './gate.js';
import type { GpuBackend } from './gpu/backend.js';
import { isTexture } from './gpu/upload.js';
import type { GpuWorkspace } from './gpu/workspace.js';
import { isBlob, readPixels } from './input/browser-image.js';
import { type Prepared, prepare, takesBytes } from './input/prepare.js';
import { type Captured, capture, inspect, type Picture } from './input/source.js';
import { runJob } from './job.js';
import { type Images, inOrder } from './many.js';
import {
  checkOptionsFit,
  checkSegmenterOptions,
  checkSegmentOptions,
  type SegmenterOptions,
  type SegmentOptions,
} from './options.js';
import { Pacer, runNow } from './pacer.js';
import { makePlan } from './plan/plan.js';
import type { Platform } from './platform.js';
import type { BackendName, ClusterMap, GpuClusters, GpuSegmentation, ImageSource, Segmentation } from './types.js';
import { History } from './video/history.js';

/** The result's type follows from `connectivity`. */
export type ResultOf<Options extends SegmentOptions> = 'connectivity' extends keyof Options
  ? ResultFor<Options['connectivity']>
  : Segmentation;
type ResultFor<Connectivity> = Connectivity extends false ? ClusterMap : Segmentation;

export type EncodeOptions = Omit<
  SegmentOptions,
  'connectivity' | 'minRegionSize' | 'warmStart' | 'steadiness' | 'signal' | 'out' | 'onProgress' | 'profile'
>;

/** A video's memory. It owns a workspace, which holds the last frame. */
interface Stream {
  history: History;
  home: { backend: Backend; workspace: Workspace } | undefined;
}

const GPU_FAULTS = ['device-lost', 'out-of-memory', 'device-limit', 'gpu-error'];

function refuse(options: SegmentOptions, names: (keyof SegmentOptions)[], method: string): void {
  for (const name of names) {
    if (options[name]) throw new TypeError(complaint(name, `left out for ${method}()`, options[name]));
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
    return inOrder(images, (image) => this.segment(image, options));
  }

  /** Records the clustering into `encoder`, with no submit, no readback and no merge. */
  encode(encoder: GPUCommandEncoder, image: Exclude<ImageSource, Blob>, given: EncodeOptions = {}): GpuClusters {
    this.checkAlive();
    checkType('encoder', encoder, typeof encoder?.beginComputePass === 'function', 'a GPUCommandEncoder');
    checkType('image', image, !isBlob(image), 'decoded already, for encode()');
    checkSegmentOptions(given);
    refuse(given, ['connectivity', 'warmStart', 'out'], 'encode');
    const options = { ...given, connectivity: false };
    const gpu = this.needGpu(this.backends.gpu, 'encode');
    if (gpu.trips.loss) throw gpu.trips.loss;
    let picture = inspect(image);
    const { width, height } = picture;
    checkOptionsFit(options, width, height);
    if ('image' in picture && !takesBytes(options)) {
      checkType('image', image, !isTexture(image), "other than a texture when encode() is given range, sigma or 'raw'");
      picture = runNow(readPixels(picture));
    }

    const { shape, pixels } = runNow(prepare(picture, options));
    const plan = makePlan(shape, options, { keepSums: true });
    const count = plan.grid.columns * plan.grid.rows;
    const centerStride = 3 + shape.channels;
    const workspace = gpu.take();
    let loans = [() => gpu.give(workspace)];
    const release = (): void => {
      for (const takeBack of loans) takeBack();
      loans = [];
    };
    try {
      const [labels, centers] = [4 * width * height, 4 * count * centerStride].map((bytes) => {
        const [buffer, takeBack] = gpu.lend(bytes);
        loans.push(takeBack);
        return buffer;
      });
      workspace.encode(encoder, plan, pixels, shape, labels, centers);
      return { labels, centers, centerStride, count, width, height, backend: 'webgpu', connected: false, release };
    } catch (error) {
      release();
      throw error;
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
      const runOn = (chosen: Backend): Promise<unknown> => this.runOn(chosen, picture, options, onGpu, pacer, stream);
      try {
        return await runOn(backend);
      } catch (error) {
        check();
        const isFault = error instanceof SlicError && GPU_FAULTS.includes(error.code);
        if (!isFault || !this.backends.mayFallBack || onGpu || isTexture(image)) throw error;
        this.backends.fallbackReason = error.message;
        return await runOn(this.backends.cpu);
      }
    } finally {
      captured?.close();
      turn?.then(
        (leave) => leave(),
        () => {},
      );
    }
  }

  private async runOn(
    backend: Backend,
    picture: Picture,
    options: SegmentOptions,
    onGpu: boolean,
    pacer: Pacer,
    stream: Stream | undefined,
  ): Promise<unknown> {
    const { width, height } = picture;
    const gpu = onGpu ? this.needGpu(backend, 'segmentToBuffer') : undefined;
    const leave = await this.gates[backend.name].enter(width * height, options.signal);
    const home = stream?.home;
    if (stream && home?.backend !== backend) {
      home?.backend.discard(home.workspace);
      stream.history.take();
    }
    const workspace = home?.backend === backend ? home.workspace : backend.take();
    let loan: ReturnType<GpuBackend['lend']> | undefined;
    try {
      pacer.check();
      const prepared = await this.prepareFor(backend, workspace, picture, options, pacer);
      loan = gpu?.lend(4 * width * height);
      const into: LabelTarget = loan?.[0] ?? options.out;
      const { labels, count, ids } = await runJob(workspace, prepared, options, into, pacer, stream?.history);
      pacer.progress(1);
      if (stream) stream.home = { backend, workspace };
      else backend.give(workspace);
      const takeBack = loan?.[1];
      return {
        labels: labels ?? into,
        count,
        width,
        height,
        backend: backend.name,
        connected: options.connectivity !== false,
        ...(ids && { ids }),
        ...(options.profile && { profile: pacer.profile }),
        ...(takeBack && { release: () => takeBack() }),
      };
    } catch (error) {
      loan?.[1](false);
      backend.discard(workspace);
      if (stream) stream.home = undefined;
      throw error;
    } finally {
      leave();
    }
  }

  /** Brings an image to the host when the backend or the options need it there. */
  private async prepareFor(
    backend: Backend,
    workspace: Workspace,
    given: Picture,
    options: SegmentOptions,
    pacer: Pacer,
  ): Promise<Prepared> {
    let picture = given;
    if ('image' in picture && isTexture(picture.image)) {
      this.needGpu(backend, 'A GPUTexture');
      if (!takesBytes(options)) {
        const { width, height } = picture;
        const data = await (workspace as GpuWorkspace).readTexture(picture, pacer);
        picture = { data, width, height, channels: 4 };
      }
    } else if ('image' in picture) {
      const largestSide = backend.name === 'webgpu' ? (backend as GpuBackend).device.limits.maxTextureDimension2D : 0;
      const onHost = !takesBytes(options) || Math.max(picture.width, picture.height) > largestSide;
      if (onHost) picture = await pacer.run('input', readPixels(picture));
    }
    return pacer.run('input', prepare(picture, options));
  }
}
