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

function* withoutNonFinite(
  { data, width, height, channels }: CheckedImage,
  given: SegmentOptions['mask'],
): Work<SegmentOptions['mask']> {
  let own: Uint8Array | undefined;
  yield* inBands(width * channels, height, (firstRow, endRow) => {
    for (let at = firstRow * width * channels; at < endRow * width * channels; at++) {
      if (Number.isFinite(data[at])) continue;
      own ??= given ? new Uint8Array(given) : new Uint8Array(width * height).fill(1);
      own[Math.floor(at / channels)] = 0;
    }
  });
  return own ?? given;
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
    yield* inBands(width * channels, height, (firstRow, endRow) => {
      let { low, high, opaque } = found;
      for (let pixel = firstRow * width; pixel < endRow * width; pixel++) {
        if (mask?.[pixel] === 0) continue;
        if (hasAlpha) {
          const alpha = data[pixel * channels + colors];
          if (alpha <= 0) continue;
          if (alpha > opaque) opaque = alpha;
        }
        for (let at = pixel * channels; at < pixel * channels + colors; at++) {
          if (data[at] < low) low = data[at];
          if (data[at] > high) high = data[at];
        }
      }
      Object.assign(found, { low, high, opaque });
    });
  }
  // A flat or empty image has no range of its own; any will do.
  const [low, high] = options.range ?? (found.low < found.high ? [found.low, found.high] : [0, 1]);
  return { mask, area, low, high, opaque: found.opaque };
}
