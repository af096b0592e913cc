import {
  type Check,
  checkChoice,
  checkFlag,
  checkInteger,
  checkLength,
  checkNumber,
  checkOptions,
  checkType,
  complaint,
  kindOf,
} from './errors.js';
import type { Mask, Range, Spacing } from './types.js';

export const METHOD_NAMES = ['fast', 'precise', 'slic', 'subsampled', 'vlfeat'] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

export type StepName = 'seed' | `assign ${number}` | 'merge' | 'smooth';

/** Every option may also be `undefined`, which means its default. */
type Optional<T> = { [Name in keyof T]?: T[Name] | undefined };

/** How an image's samples are read. Drawings take these too. */
export type SampleOptions = Optional<{
  /** `'lab'` reads grey or sRGB; `'raw'` takes every channel as data. Default: `'lab'` where the image can be colour. */
  colorSpace: 'lab' | 'raw';
  /** Lowest and highest sample, of all channels or of each. Default: 0 to 255 for unsigned bytes, else measured. */
  range: Range | readonly Range[];
  /** The sample value that marks a missing pixel. It overrides the image's own. */
  nodata: number;
}>;

export type SegmentOptions = SampleOptions &
  Optional<{
    /** How many regions. Default 400. Exact with `fast` and `precise`. */
    superpixels: number;
    /** The grid step in pixels, instead of `superpixels`. */
    regionSize: number;
    /** The size of a pixel or voxel. Regions are compact in those units. It overrides the image's own. */
    spacing: Spacing;
    method: MethodName;
    /** Higher is more regular. Default 10. `'adaptive'` is SLICO. */
    compactness: number | 'adaptive';
    iterations: number;
    /** Regions of fewer pixels are merged away. */
    minRegionSize: number;
    /** False returns each pixel's cluster, before the merge. */
    connectivity: boolean;
    /** Ends the run at one of the `steps` that `describePlan` lists. */
    stopAfter: StepName;
    /** One byte per pixel; zero leaves the pixel out. */
    mask: Mask;
    /** Gaussian pre-smoothing, in pixels. */
    sigma: number;
    /** Continue from this segmenter's previous frame, and give `ids`. */
    warmStart: boolean;
    /** With `warmStart`: how much change counts as noise. Default 1. */
    steadiness: number;
    signal: AbortSignal;
    /** The array to write the labels into. */
    out: Int32Array;
    /** Called with a fraction that rises to 1. */
    onProgress: (fraction: number) => void;
    /** Adds `profile` to the result. */
    profile: boolean;
  }>;

export const NOT_FOR_TILES = ['stopAfter', 'warmStart', 'steadiness', 'out', 'profile'] as const;

export type TileOptions = Omit<SegmentOptions, (typeof NOT_FOR_TILES)[number] | 'connectivity'> &
  Optional<{
    /** The height of a tile in pixels, at most. Default 1024. It bears on time and memory, and never on the labels. */
    tileSize: number;
  }>;

export type SegmenterOptions = Optional<{
  /** `'auto'` (default) takes a hardware adapter if there is one, else the CPU. */
  backend: 'auto' | 'webgpu' | 'cpu';
  /** Run on this device. It is never destroyed. */
  device: GPUDevice;
  /** CPU threads, where memory can be shared. `'auto'` (default) goes by the cores and the image's size. */
  threads: number | 'auto';
}>;

export const MAX_PIXELS = 2 ** 28;
export const MAX_SIDE = 2 ** 24;
const MAX_THREADS = 256;
export const MAX_CHANNELS = 256;

const positiveInteger: Check = (name, value) => checkInteger(name, value, 1);

function instance(...kinds: string[]): Check {
  return (name, value) => checkType(name, value, kinds.includes(kindOf(value)), `of type ${kinds.join(' or ')}`);
}

function checkRange(name: string, value: unknown): void {
  const allowed = '[low, high], finite, with low below high; or one such pair per channel';
  const pairs = Array.isArray(value) && Array.isArray(value[0]) ? value : [value];
  for (const pair of pairs) {
    const isPair = Array.isArray(pair) && pair.length === 2 && pair.every((end) => typeof end === 'number');
    checkType(name, pair, isPair, allowed);
    const [low, high] = pair as Range;
    if (!(low < high && Number.isFinite(high - low))) throw new RangeError(complaint(name, allowed, pair));
  }
}

/** Further apart than this, no grid has cells that are compact along both axes. */
const MOST_SPACING_RATIO = 1e6;

export function checkSpacing(name: string, value: unknown): void {
  const allowed = `[x, y] or [x, y, z], each above 0 and within ${MOST_SPACING_RATIO} times the others`;
  const isList = Array.isArray(value) && (value.length === 2 || value.length === 3);
  checkType(name, value, isList && value.every((size) => typeof size === 'number'), allowed);
  const [least, most] = [Math.min(...(value as Spacing)), Math.max(...(value as Spacing))];
  if (!(least > 0 && most / least <= MOST_SPACING_RATIO)) throw new RangeError(complaint(name, allowed, value));
}

export const checkNodata: Check = (name, value) => checkType(name, value, typeof value === 'number', 'a number');
export const checkMask: Check = (name, value) => instance('Uint8Array', 'Uint8ClampedArray', 'Int8Array')(name, value);

export const sampleChecks = (): Record<keyof SampleOptions, Check> => ({
  colorSpace: (name, value) => checkChoice(name, value, ['lab', 'raw']),
  range: checkRange,
  nodata: checkNodata,
});

export const segmentChecks = (): Record<keyof SegmentOptions, Check> => ({
  superpixels: positiveInteger,
  regionSize: positiveInteger,
  spacing: checkSpacing,
  method: (name, value) => checkChoice(name, value, METHOD_NAMES),
  compactness(name, value) {
    if (value === 'adaptive') return;
    const allowed = "a finite number above 0, or 'adaptive'";
    checkType(name, value, typeof value === 'number', allowed);
    if (!(Number.isFinite(value) && (value as number) > 0)) throw new RangeError(complaint(name, allowed, value));
  },
  iterations: (name, value) => checkInteger(name, value, 1, 1000),
  minRegionSize: (name, value) => checkNumber(name, value, 0, Infinity),
  connectivity: checkFlag,
  stopAfter: (name, value) => checkType(name, value, typeof value === 'string', "one of describePlan's steps"),
  ...sampleChecks(),
  mask: checkMask,
  sigma: (name, value) => checkNumber(name, value, 0, 64),
  warmStart: checkFlag,
  steadiness: (name, value) => checkNumber(name, value, 0, 10),
  signal: instance('AbortSignal'),
  out: instance('Int32Array'),
  onProgress: (name, value) => checkType(name, value, typeof value === 'function', 'a function'),
  profile: checkFlag,
});

/** Checks what can be checked without the image. */
export function checkSegmentOptions(options: SegmentOptions): void {
  checkOptions(options, segmentChecks());
  const { superpixels, regionSize } = options;
  if (superpixels !== undefined && regionSize !== undefined) {
    throw new TypeError(`Give superpixels or regionSize, not both; got ${superpixels} and ${regionSize}`);
  }
  if (options.warmStart && options.stopAfter !== undefined)
    throw new TypeError(complaint('stopAfter', 'left out with warmStart', options.stopAfter));
}

/** For those that `method` does not take. */
export function refuseOptions(options: SegmentOptions, names: readonly (keyof SegmentOptions)[], method: string): void {
  for (const name of names) {
    if ((options[name] ?? false) !== false)
      throw new TypeError(complaint(name, `left out for ${method}()`, options[name]));
  }
}

/** Whether the labels will be merged regions, not clusters. */
export function reachesMerge({ connectivity, stopAfter = 'merge' }: SegmentOptions): boolean {
  return connectivity !== false && (stopAfter === 'merge' || stopAfter === 'smooth');
}

export function checkSegmenterOptions(options: SegmenterOptions): void {
  checkOptions(options, {
    backend: (name, value) => checkChoice(name, value, ['auto', 'webgpu', 'cpu']),
    device: (name, value) => checkType(name, value, !!(value as GPUDevice | null)?.queue, 'a GPUDevice'),
    threads(name, value) {
      if (value === 'auto') return;
      checkType(name, value, typeof value === 'number', `an integer from 1 to ${MAX_THREADS}, or 'auto'`);
      checkInteger(name, value, 1, MAX_THREADS);
    },
  });
}

/** The size of an image, or of a volume. */
export interface Size {
  width: number;
  height: number;
  depth?: number | undefined;
}

export const pixelCount = ({ width, height, depth = 1 }: Size): number => width * height * depth;
export const isVolume = ({ depth = 1 }: Size): boolean => depth > 1;
export const sizeText = (size: Size): string =>
  `${size.width} x ${size.height}${isVolume(size) ? ` x ${size.depth}` : ''}`;

/** For what works in 2-D only. `purpose` names it. */
export function refuseVolume(size: Size, purpose: string): void {
  if (isVolume(size))
    throw new RangeError(`${purpose} is for 2-D images only; got a volume of ${sizeText(size)}. Give it one slice.`);
}

export function checkSize(width: number, height: number, depth = 1): void {
  checkInteger('width', width, 1, MAX_SIDE);
  checkInteger('height', height, 1, MAX_SIDE);
  checkInteger('depth', depth, 1, MAX_SIDE);
  const size = { width, height, depth };
  if (pixelCount(size) <= MAX_PIXELS) return;
  const limit = isVolume(size)
    ? `A volume may have at most ${MAX_PIXELS} voxels`
    : `An image may have at most ${MAX_PIXELS} pixels`;
  throw new RangeError(`${limit}; got ${sizeText(size)}`);
}

export function checkOptionsFit({ mask, out }: SegmentOptions, size: Size): void {
  const meaning = `one per pixel of a ${sizeText(size)} image`;
  if (mask) checkLength('mask', mask, pixelCount(size), meaning);
  if (out) checkLength('out', out, pixelCount(size), meaning);
}
