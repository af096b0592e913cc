import { kindOf } from '../base/errors.js';
import { isVolume, pixelCount, type SegmentOptions } from '../base/options.js';
import type { Work } from '../base/pacer.js';
import type { GpuImage } from '../plan/backend.js';
import { type ImageShape, rgbaShape } from '../plan/constants.js';
import { convertsToBytes, SAMPLE_TYPES } from '../plan/conversion.js';
import { leastSamples } from '../plan/merge-rule.js';
import { makePlan, type Plan } from '../plan/plan.js';
import { keepsUnits } from '../plan/scale.js';
import { type CoarseMask, coarsenMask, type MaskRows } from './coarse-mask.js';
import { measureGrain } from './grain.js';
import { type PrepareContext, type Prepared, takesBytes } from './plain.js';
import { type CheckedImage, isBytes } from './raw-image.js';
import { type Survey, survey } from './survey.js';
import { boundsOf, cropTo } from './window.js';

/** Only the mask's bounds are segmented, so a small mask is a small job. */
function* frame(
  whole: ImageShape,
  mask: Uint8Array | undefined,
  keepFrame: boolean,
): Work<{ shape: ImageShape; mask: Uint8Array | undefined }> {
  if (!mask || keepFrame) return { shape: { ...whole, masked: !!mask }, mask };
  const window = yield* boundsOf(mask, whole.width, whole.height, whole.depth);
  // A volume stays one, even if its mask lies in a single slice.
  if (isVolume(whole) && !isVolume(window)) Object.assign(window, { front: Math.max(window.front - 1, 0), depth: 2 });
  const masked = whole.area < pixelCount(window);
  return {
    shape: { ...whole, ...window, masked },
    mask: masked ? yield* cropTo(window, mask, whole.width, 1, whole.height) : undefined,
  };
}

/** The same job on the lattice that it would have without its mask and `minRegionSize`, where that can work. */
export function* coarsen(
  { shape, options, grid, constants, merge }: Plan,
  mask: MaskRows | undefined,
  insists = false,
): Work<{ plan: Plan; mask: CoarseMask | undefined } | undefined> {
  // Blurring needs the mask's own pixels.
  if (
    !merge ||
    constants.shift > 0 ||
    grid.sampleStep === 1 ||
    options.stopAfter ||
    (mask && options.sigma && !insists)
  )
    return undefined;
  const coarse = mask && (yield* coarsenMask(mask, shape, grid.sampleStep, grid.target, insists));
  if (mask && !coarse) return undefined;
  const { step = grid.sampleStep, rim, islets = 0 } = coarse ?? {};
  // Past half the mean area, too few regions would be left.
  if (2 * leastSamples(options, 31 - Math.clz32(step)) * step * step > shape.area / grid.target) return undefined;
  const plan = makePlan({ ...shape, coarse: { step, rimPixels: (rim?.length ?? 0) / 2, islets } }, options);
  return { plan, mask: coarse };
}

/** The shape of a whole image, before its mask is taken into account. */
export function shapeOf(
  { data, width, height, depth, channels, spacing }: CheckedImage,
  { area, raw, bands, opaque, ranges }: Omit<Survey, 'mask'>,
  options: SegmentOptions,
): ImageShape {
  const whole: ImageShape = {
    ...rgbaShape(width, height, depth, options.spacing ?? spacing),
    area,
    channels: raw ? bands : 3,
    raw,
    ranges,
    byteChannels: channels,
  };
  if (raw || !isBytes(data) || !takesBytes(options)) {
    whole.conversion = {
      sampleType: SAMPLE_TYPES.findIndex(({ name }) => name === kindOf(data)),
      channels,
      bands,
      opaque,
    };
    whole.byteChannels = !raw && convertsToBytes(options) ? 4 : 0;
  }
  return whole;
}

/** Makes an image's plan, and puts its pixels in a form that the backends take. */
export function* prepare(
  image: CheckedImage | GpuImage,
  options: SegmentOptions,
  { keepFrame = options.connectivity === false, attempt, mayBeCoarse, chooseRanges }: PrepareContext = {},
): Work<Prepared> {
  const { width, height } = image;
  // Of an image that only the GPU reads, it is enough to know that it has four channels of bytes.
  const given: CheckedImage = 'data' in image ? image : { data: new Uint8Array(0), width, height, channels: 4 };
  const { depth = 1 } = given;
  // To the survey, slices are just more rows.
  const found = yield* survey({ ...given, height: height * depth }, options, keepsUnits(options));
  const ranges = (!options.range && !isBytes(given.data) && chooseRanges?.(found.ranges)) || found.ranges;
  const { data, channels } = given;
  const whole = shapeOf(given, { ...found, ranges }, options);
  if (found.raw && depth > 1) whole.grain = yield* measureGrain(given, { ...found, ranges });
  const { shape, mask } = yield* frame(whole, found.mask, keepFrame);
  const source = 'data' in image ? yield* cropTo(shape, data, width, channels, height) : image;
  const plan = makePlan(shape, options, attempt);
  const maskRows: MaskRows | undefined = mask && ((top, end) => mask.subarray(top * shape.width, end * shape.width));
  const coarse = mayBeCoarse && (yield* coarsen(plan, maskRows));
  if (!coarse) return { plan, pixels: { source, mask } };
  return { plan: coarse.plan, pixels: { source, mask: coarse.mask?.blocks, rim: coarse.mask?.rim } };
}
