import type { SegmentOptions } from '../base/options.js';
import type { Work } from '../base/pacer.js';
import type { GpuImage, Pixels } from '../plan/backend.js';
import { type ImageShape, rgbaShape } from '../plan/constants.js';
import { makePlan, type Plan } from '../plan/plan.js';
import { keepsUnits } from '../plan/scale.js';
import { toLevels } from './levels.js';
import { surveyMask } from './missing.js';
import { type CheckedImage, isBytes } from './raw-image.js';
import { smooth } from './smooth.js';
import { survey } from './survey.js';
import { boundsOf, cropTo } from './window.js';

export interface Prepared {
  plan: Plan;
  pixels: Pixels;
}

export interface PrepareContext {
  /** Forbids cropping to the mask, as clusters and videos need: their grid is tied to the whole frame. */
  keepFrame?: boolean;
  attempt?: number;
}

/** Whether the `lab` stage can take 8-bit pixels as they are, with no work on the host. */
export function takesBytes({ colorSpace, range, nodata, sigma }: SegmentOptions): boolean {
  return colorSpace !== 'raw' && !sigma && nodata === undefined && (!range || (range[0] === 0 && range[1] === 255));
}

/** Only the mask's bounds are segmented, so a small mask is a small job. */
function* frame(
  whole: ImageShape,
  mask: Uint8Array | undefined,
  keepFrame: boolean,
): Work<{ shape: ImageShape; mask: Uint8Array | undefined }> {
  if (!mask || keepFrame) return { shape: { ...whole, masked: !!mask }, mask };
  const window = yield* boundsOf(mask, whole.width, whole.height);
  const masked = whole.area < window.width * window.height;
  return {
    shape: { ...whole, ...window, masked },
    mask: masked ? yield* cropTo(window, mask, whole.width, 1) : undefined,
  };
}

/** Makes an image's plan, and puts its pixels in a form that the backends take. */
export function* prepare(
  image: CheckedImage | GpuImage,
  options: SegmentOptions,
  { keepFrame = options.connectivity === false, attempt }: PrepareContext = {},
): Work<Prepared> {
  const { width, height } = image;
  if (!('data' in image)) {
    const found = yield* surveyMask(options.mask, width, height);
    const { shape, mask } = yield* frame({ ...rgbaShape(width, height), area: found.area }, found.mask, keepFrame);
    return { plan: makePlan(shape, options, attempt), pixels: { source: image, mask } };
  }

  const found = yield* survey(image, options, keepsUnits(options));
  const { area, raw, ranges } = found;
  const byteChannels =
    !raw && isBytes(image.data) && takesBytes({ ...options, nodata: undefined }) ? image.channels : 0;
  const whole = { ...rgbaShape(width, height), area, channels: raw ? found.bands : 3, raw, ranges, byteChannels };
  const { shape, mask } = yield* frame(whole, found.mask, keepFrame);
  const data = yield* cropTo(shape, image.data, width, image.channels);
  const plan = makePlan(shape, options, attempt);
  if (byteChannels) return { plan, pixels: { source: data as Uint8Array, mask } };

  const levels = yield* toLevels({ ...image, data, width: shape.width, height: shape.height }, found, plan);
  if (options.sigma) yield* smooth(levels, mask, plan.constants, options.sigma);
  return { plan, pixels: { source: levels, mask } };
}
