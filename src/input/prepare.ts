import type { GpuImage, Pixels } from '../backend.js';
import { complaint } from '../errors.js';
import type { SegmentOptions } from '../options.js';
import type { Work } from '../pacer.js';
import { type ImageShape, rgbaShape } from '../plan/constants.js';
import { makePlan } from '../plan/plan.js';
import { toLevels } from './levels.js';
import { type CheckedImage, isBytes } from './raw-image.js';
import { smooth } from './smooth.js';
import { survey, surveyMask } from './survey.js';

export interface Prepared {
  shape: ImageShape;
  pixels: Pixels;
}

/** Whether the `lab` stage can take 8-bit pixels as they are, with no work on the host. */
export function takesBytes({ colorSpace, range, sigma }: SegmentOptions): boolean {
  return colorSpace !== 'raw' && !sigma && (!range || (range[0] === 0 && range[1] === 255));
}

/** Describes an image for the plan, and puts its pixels in a form that the backends take. */
export function* prepare(image: CheckedImage | GpuImage, options: SegmentOptions): Work<Prepared> {
  const { width, height } = image;
  if (!('data' in image)) {
    const { mask, area } = yield* surveyMask(options.mask, width, height);
    return { shape: { ...rgbaShape(width, height), area, masked: !!mask }, pixels: { source: image, mask } };
  }

  const raw = options.colorSpace ? options.colorSpace === 'raw' : image.channels > 4;
  if (!raw && image.channels > 4) {
    throw new RangeError(
      complaint('colorSpace', `'raw' for an image of ${image.channels} channels`, options.colorSpace),
    );
  }
  const found = yield* survey(image, options, raw);
  const { mask, area, low, high } = found;
  const byteChannels = !raw && isBytes(image.data) && takesBytes(options) ? image.channels : 0;
  const shape = {
    width,
    height,
    area,
    channels: raw ? image.channels : 3,
    raw,
    low,
    high,
    byteChannels,
    masked: !!mask,
  };
  if (byteChannels) return { shape, pixels: { source: image.data as Uint8Array, mask } };

  const plan = makePlan(shape, options);
  const levels = yield* toLevels(image, found, raw, plan);
  if (options.sigma) yield* smooth(levels, mask, plan.constants, options.sigma);
  return { shape, pixels: { source: levels, mask } };
}
