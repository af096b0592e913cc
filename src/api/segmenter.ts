import { checkType } from '../base/errors.js';
import { JobQueue, oneAtATime } from '../base/job-queue.js';
import {
  checkSegmentOptions,
  refuseOptions,
  type SegmenterOptions,
  type SegmentOptions,
  type TileOptions,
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
  TiledSegmentation,
  WindowSource,
} from '../base/types.js';
import type { CheckedImage } from '../input/raw-image.js';
import { captureNow } from '../input/source.js';
import { encodeClusters } from '../pipeline/encode.js';
import { type Job, readTexture } from '../pipeline/job.js';
import type { Video } from '../pipeline/video.js';
import type { GpuImage } from '../plan/backend.js';
import { type Images, inOrder, onCopies, throughOut } from './many.js';
import { type ResultOf, Runner } from './runner.js';

const NOT_FOR_ENCODE = [
  'connectivity',
  'stopAfter',
  'minRegionSize',
  'warmStart',
  'steadiness',
  'signal',
  'out',
  'onProgress',
  'profile',
] as const;

export type EncodeOptions = Omit<SegmentOptions, (typeof NOT_FOR_ENCODE)[number]>;

/** Holds a device, its pipelines and its buffers across calls. Make one with `createSegmenter`. */
export class Segmenter {
  /** Warm frames go one at a time, in the order of the calls. */
  private readonly frames = new JobQueue(oneAtATime);
  private video: Promise<Video> | undefined;

  /** @internal */
  constructor(private readonly runner: Runner) {}

  get backend(): BackendName {
    return this.runner.backends.gpu ? 'webgpu' : 'cpu';
  }

  /** Why `'auto'` last ran on the CPU. */
  get fallbackReason(): string | undefined {
    return this.runner.backends.fallbackReason;
  }

  /** The GPU adapter's name. */
  get adapter(): string | undefined {
    return this.runner.backends.gpu?.adapter;
  }

  get device(): GPUDevice | undefined {
    return this.runner.backends.gpu?.device;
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
    options: Omit<SegmentOptions, 'out' | 'connectivity' | 'stopAfter'> = {},
  ): Promise<GpuSegmentation> {
    return this.call(image, options, true) as Promise<GpuSegmentation>;
  }

  /** For an image that is too large for memory. The labels are those that `segment` would give. */
  async segmentTiles(source: WindowSource, options: TileOptions = {}): Promise<TiledSegmentation> {
    checkType('options', options, typeof options === 'object' && options !== null, 'an object');
    const own = { ...options };
    return (await import('./tiles.js')).segmentTiles(this.runner, source, own);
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
    this.runner.checkAlive();
    checkType('encoder', encoder, typeof encoder?.beginComputePass === 'function', 'a GPUCommandEncoder');
    checkSegmentOptions(given);
    refuseOptions(given, NOT_FOR_ENCODE, 'encode');
    const options = { ...given, connectivity: false };
    const gpu = this.runner.needGpu('encode');
    if (gpu.roundTrips.loss) throw gpu.roundTrips.loss;
    const { picture, close } = captureNow(image);
    try {
      return encodeClusters(gpu, encoder, picture, options);
    } finally {
      close();
    }
  }

  /** @internal For `toRawImage`. */
  async readTexture(picture: GpuImage): Promise<CheckedImage> {
    const pacer = new Pacer(() => this.runner.checkAlive(), false);
    pacer.check();
    return readTexture({ backend: this.runner.needGpu('A GPUTexture'), pacer }, picture);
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
    this.reset();
    this.runner.destroy();
  }

  [Symbol.dispose](): void {
    this.destroy();
  }

  /** Everything up to the first await happens at the call: the checks, the snapshot, the place in line. */
  private async call(image: ImageSource, given: SegmentOptions, onGpu: boolean): Promise<unknown> {
    checkSegmentOptions(given);
    const options = { ...given };
    if (onGpu) refuseOptions(options, ['out', 'stopAfter'], 'segmentToBuffer');
    if (!options.warmStart) return this.runner.call(image, options, { onGpu });

    this.video ??= import('../pipeline/video.js').then((loaded) => new loaded.Video());
    const turn = this.frames.enter(0, options.signal);
    const driver = Promise.all([this.video, turn]).then(
      ([video]) =>
        (job: Job) =>
          video.segment(job),
    );
    driver.catch(() => {});
    try {
      return await this.runner.call(image, options, { onGpu, driver });
    } finally {
      turn.then((leave) => leave()).catch(() => {});
    }
  }
}

export type CreateSegmenter = (options?: SegmenterOptions) => Promise<Segmenter>;

export function makeCreateSegmenter(platform: Platform): CreateSegmenter {
  return async (options = {}) => {
    const runner = new Runner(platform, options);
    await runner.opened;
    // `encode` cannot wait for a shader.
    await (runner.backends.gpu?.loadAllShaders() ?? runner.backends.loadCpu());
    return new Segmenter(runner);
  };
}
