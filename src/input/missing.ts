import { kindOf } from '../base/errors.js';
import type { SegmentOptions } from '../base/options.js';
import { inSlices, type Work } from '../base/pacer.js';
import type { Mask, Samples } from '../base/types.js';
import type { ChannelRoles } from './channels.js';
import { asBytes, type CheckedImage, isBytes } from './raw-image.js';

/** The pixels that are segmented. */
export interface Coverage {
  /** Absent when nothing is left out. */
  mask: Uint8Array | undefined;
  area: number;
}

export function* surveyMask(given: Mask | undefined, width: number, height: number): Work<Coverage> {
  if (!given) return { mask: undefined, area: width * height };
  const mask = asBytes(given);
  let area = 0;
  yield* inSlices(width, height, (firstRow, endRow) => {
    let inside = 0;
    for (let pixel = firstRow * width; pixel < endRow * width; pixel++) inside += +(mask[pixel] !== 0);
    area += inside;
  });
  return { mask: area < mask.length ? mask : undefined, area };
}

function nextSuspect(data: Samples, nodata: number, start: number, end: number): number {
  let at = start;
  while (at < end && Number.isFinite(data[at]) && data[at] !== nodata) at++;
  return at;
}

function holdsOnly(data: Samples, value: number, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (data[at] !== value) return false;
  return true;
}

/** NaN where none is stated. */
export const nodataOf = (image: Pick<CheckedImage, 'nodata'>, options: Pick<SegmentOptions, 'nodata'>): number =>
  options.nodata ?? image.nodata ?? Number.NaN;

/** The caller's mask, less the pixels that the image lacks: by its own mask, by `nodata`, or by not being finite. */
export function* findCoverage(
  image: CheckedImage,
  { raw, bands }: ChannelRoles,
  options: Pick<SegmentOptions, 'mask' | 'nodata'>,
): Work<Coverage> {
  const { data, width, height, channels } = image;
  const kind = kindOf(data);
  const stated = nodataOf(image, options);
  const nodata = kind === 'Float32Array' ? Math.fround(stated) : stated;
  // Bytes and unsigned colour have no spare value: pure red has a green of 0.
  const needsAllBands = isBytes(data) || (!raw && kind.startsWith('Uint'));
  const given = options.mask ?? image.mask;
  let own: Uint8Array | undefined;
  const leaveOut = (pixel: number): void => {
    own ??= given ? new Uint8Array(given) : new Uint8Array(width * height).fill(1);
    own[pixel] = 0;
  };

  const second = options.mask && image.mask;
  const hasSuspects = kind.startsWith('Float') || !Number.isNaN(nodata);
  yield* inSlices(width * channels, second || hasSuspects ? height : 0, (firstRow, endRow) => {
    for (let pixel = firstRow * width; second && pixel < endRow * width; pixel++) if (!second[pixel]) leaveOut(pixel);
    const end = endRow * width * channels;
    let at = hasSuspects ? nextSuspect(data, nodata, firstRow * width * channels, end) : end;
    while (at < end) {
      const pixel = Math.floor(at / channels);
      const first = pixel * channels;
      const isMissing = needsAllBands
        ? holdsOnly(data, nodata, first, first + bands)
        : at < first + bands || !Number.isFinite(data[at]);
      if (isMissing) leaveOut(pixel);
      at = nextSuspect(data, nodata, first + channels, end);
    }
  });
  return yield* surveyMask(own ?? given, width, height);
}
