import { isVolume, type SegmentOptions } from '../base/options.js';
import type { Range } from '../base/types.js';
import type { Pixels } from '../plan/backend.js';
import { rgbaShape } from '../plan/constants.js';
import { makePlan, type Plan } from '../plan/plan.js';
import { isBytes } from './raw-image.js';
import type { Picture } from './source.js';

export interface Prepared {
  plan: Plan;
  pixels: Pixels;
}

export interface PrepareContext {
  /** Forbids cropping to the mask, as clusters need: their grid is tied to the whole frame. */
  keepFrame?: boolean;
  attempt?: number;
  /** The driver can check a job that keeps a coarse lattice under a mask or a `minRegionSize`, and redo it. */
  mayBeCoarse?: boolean;
  /** Chooses the ranges to use, given those that were measured. */
  chooseRanges?: (measured: readonly Range[]) => readonly Range[];
}

/** Whether the `lab` stage can take 8-bit pixels as they are. */
export function takesBytes({ colorSpace, range, sigma }: SegmentOptions): boolean {
  return colorSpace !== 'raw' && !sigma && (!range || (range[0] === 0 && range[1] === 255));
}

/** Missing pixels are found on the host, since their mask shapes the plan. */
export function needsHost({ nodata }: SegmentOptions): boolean {
  return nodata !== undefined;
}

/** What `prepare` gives for whole pictures of sRGB bytes, which need none of its code; else nothing. */
export function preparePlain(
  picture: Picture,
  options: SegmentOptions,
  { attempt }: PrepareContext = {},
): Prepared | undefined {
  if (options.mask || options.minRegionSize || needsHost(options) || !takesBytes(options)) return undefined;
  if (isVolume(picture)) return undefined;
  const spacing = options.spacing ?? ('data' in picture ? picture.spacing : undefined);
  const shape = rgbaShape(picture.width, picture.height, 1, spacing);
  if ('image' in picture)
    return { plan: makePlan(shape, options, attempt), pixels: { source: picture, mask: undefined } };
  const { data, channels, alpha = channels === 4, colorSpace, nodata, mask } = picture;
  const isColor = (channels - +alpha === 1 || channels - +alpha === 3) && colorSpace !== 'raw';
  if (!isBytes(data) || !isColor || nodata !== undefined || mask) return undefined;
  return { plan: makePlan({ ...shape, byteChannels: channels }, options, attempt), pixels: { source: data, mask } };
}
