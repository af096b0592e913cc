import { kindOf } from '../errors.js';
import type { SegmentOptions } from '../options.js';
import { inBands, type Work } from '../pacer.js';
import { asBytes, type CheckedImage, isBytes } from './raw-image.js';

/** What must be known about the samples before they can be scaled. */
export interface Survey {
  /** The caller's mask less the non-finite pixels; absent when nothing is left out. */
  mask: Uint8Array | undefined;
  area: number;
  low: number;
  high: number;
  /** The alpha that means opaque; 0 when there is no alpha channel. */
  opaque: number;
}

export function* surveyMask(
  given: SegmentOptions['mask'],
  width: number,
  height: number,
): Work<Pick<Survey, 'mask' | 'area'>> {
  if (!given) return { mask: undefined, area: width * height };
  const mask = asBytes(given);
  let area = 0;
  yield* inBands(width, height, (firstRow, endRow) => {
    let inside = 0;
    for (let pixel = firstRow * width; pixel < endRow * width; pixel++) inside += +(mask[pixel] !== 0);
    area += inside;
  });
  return { mask: area < mask.length ? mask : undefined, area };
}

function nextNonFinite(data: CheckedImage['data'], start: number, end: number): number {
  let at = start;
  while (at < end && Number.isFinite(data[at])) at++;
  return at;
}

function* withoutNonFinite(
  { data, width, height, channels }: CheckedImage,
  given: SegmentOptions['mask'],
): Work<SegmentOptions['mask']> {
  let own: Uint8Array | undefined;
  yield* inBands(width * channels, height, (firstRow, endRow) => {
    const end = endRow * width * channels;
    for (
      let at = nextNonFinite(data, firstRow * width * channels, end);
      at < end;
      at = nextNonFinite(data, at + 1, end)
    ) {
      own ??= given ? new Uint8Array(given) : new Uint8Array(width * height).fill(1);
      own[Math.floor(at / channels)] = 0;
    }
  });
  return own ?? given;
}

/** Widens the extremes found so far by the visible pixels from `start` to `end`. */
function widen(
  found: Pick<Survey, 'low' | 'high' | 'opaque'>,
  { data, channels }: CheckedImage,
  mask: Uint8Array | undefined,
  colors: number,
  start: number,
  end: number,
): void {
  for (let pixel = start; pixel < end; pixel++) {
    if (mask !== undefined && mask[pixel] === 0) continue;
    const stop = pixel * channels + colors;
    if (colors < channels) {
      if (data[stop] <= 0) continue;
      if (data[stop] > found.opaque) found.opaque = data[stop];
    }
    for (let at = stop - colors; at < stop; at++) {
      const value = data[at];
      if (value < found.low) found.low = value;
      if (value > found.high) found.high = value;
    }
  }
}

export function* survey(image: CheckedImage, options: SegmentOptions, raw: boolean): Work<Survey> {
  const { data, width, height, channels } = image;
  const given = kindOf(data).startsWith('Float') ? yield* withoutNonFinite(image, options.mask) : options.mask;
  const { mask, area } = yield* surveyMask(given, width, height);
  const colors = !raw && channels % 2 === 0 ? channels - 1 : channels;
  const hasAlpha = colors < channels;
  if (isBytes(data)) {
    const [low, high] = options.range ?? [0, 255];
    return { mask, area, low, high, opaque: hasAlpha ? 255 : 0 };
  }

  const found = { low: Infinity, high: -Infinity, opaque: hasAlpha ? Number.MIN_VALUE : 0 };
  if (hasAlpha || !options.range) {
    yield* inBands(width * channels, height, (firstRow, endRow) =>
      widen(found, image, mask, colors, firstRow * width, endRow * width),
    );
  }
  // A flat or empty image has no range of its own; any will do.
  const [low, high] = options.range ?? (found.low < found.high ? [found.low, found.high] : [0, 1]);
  return { mask, area, low, high, opaque: found.opaque };
}
