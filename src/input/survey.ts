import { checkLength } from '../base/errors.js';
import type { SampleOptions, SegmentOptions } from '../base/options.js';
import { inSlices, type Work } from '../base/pacer.js';
import type { Range } from '../base/types.js';
import { type ChannelRoles, rolesOf } from './channels.js';
import { type Coverage, findCoverage, nodataOf, surveyMask } from './missing.js';
import { measureRanges } from './ranges.js';
import { type CheckedImage, isBytes } from './raw-image.js';

/** What must be known about the samples before they can be scaled. */
export interface Survey extends ChannelRoles, Coverage {
  /** One for all bands, or one for each. */
  ranges: readonly Range[];
  /** The alpha that means opaque; 0 when there is no alpha channel. */
  opaque: number;
}

/** The pixels that are neither masked nor wholly transparent, and their largest alpha. */
export function* findVisible(image: CheckedImage, given: Uint8Array | undefined): Work<Coverage & { opaque: number }> {
  const { data, width, height, channels } = image;
  const mask = new Uint8Array(width * height);
  const found = { area: 0, opaque: Number.MIN_VALUE };
  yield* inSlices(width, height, (firstRow, endRow) => {
    for (let pixel = firstRow * width; pixel < endRow * width; pixel++) {
      const alpha = data[(pixel + 1) * channels - 1];
      if (alpha <= 0 || given?.[pixel] === 0) continue;
      mask[pixel] = 1;
      found.area++;
      if (alpha > found.opaque) found.opaque = alpha;
    }
  });
  return { ...found, mask: found.area < mask.length ? mask : undefined };
}

export function statedRanges({ range }: SampleOptions, bands: number): readonly Range[] | undefined {
  if (!range || !Array.isArray(range[0])) return range && [range as Range];
  checkLength('range', range, bands, 'a pair for each channel but alpha');
  return range as readonly Range[];
}

/** Colour channels always share a measured range; with `sharedRange`, data bands do too. */
export function* survey(
  image: CheckedImage,
  options: SampleOptions & Pick<SegmentOptions, 'mask'>,
  sharedRange = false,
): Work<Survey> {
  const roles = rolesOf(image, options);
  const { raw, bands } = roles;
  const hasAlpha = bands < image.channels && !roles.isOpaque;
  const stated = statedRanges(options, bands);
  const shared = sharedRange || !raw;
  // Most floats lack no pixel, and measuring their range shows whether they do. That saves a pass.
  if (!isBytes(image.data) && !stated && !hasAlpha && !image.mask && Number.isNaN(nodataOf(image, options))) {
    const coverage = yield* surveyMask(options.mask, image.width, image.height);
    const ranges = yield* measureRanges(image, coverage, bands, shared);
    if (ranges) return { ...roles, ...coverage, ranges, opaque: 0 };
  }
  const coverage = yield* findCoverage(image, roles, options);
  if (isBytes(image.data)) return { ...roles, ...coverage, ranges: stated ?? [[0, 255]], opaque: hasAlpha ? 255 : 0 };

  const visible = hasAlpha ? yield* findVisible(image, coverage.mask) : { ...coverage, opaque: 0 };
  const ranges = stated ?? (yield* measureRanges(image, visible, bands, shared)) ?? [[0, 1]];
  return { ...roles, ...coverage, ranges, opaque: visible.opaque };
}
