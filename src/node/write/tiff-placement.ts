// The tags that say where a TIFF's pixels lie, and how large they are.

import { isVolume } from '../../base/options.js';
import type { GeoTransform } from '../../base/types.js';
import { isBare } from '../geo/keys.js';
import { METRES } from '../spacing.js';
import type { LabelsHeader } from './encoder.js';
import type { Tags, TagValues } from './tiff-directory.js';

const MAX_LONG = 2 ** 32 - 1;
const NO_UNIT = 1;
const CENTIMETRE = 3;

/** Some readers know only a scale and a tie point, which cannot turn or flip an image. */
function transformTags([x, xPerColumn, xPerRow, y, yPerColumn, yPerRow]: GeoTransform): Tags {
  if (xPerRow === 0 && yPerColumn === 0 && xPerColumn > 0 && yPerRow < 0)
    return { 33550: Float64Array.of(xPerColumn, -yPerRow, 0), 33922: Float64Array.of(0, 0, 0, x, y, 0) };
  return { 34264: Float64Array.of(xPerColumn, xPerRow, 0, x, yPerColumn, yPerRow, 0, y, 0, 0, 0, 0, 0, 0, 0, 1) };
}

function geoTags({ geo, unrectified }: LabelsHeader): Tags {
  const tags = (geo ?? unrectified)?.tags;
  if (!tags) return {};
  return {
    ...(geo ? transformTags(geo.transform) : { 33922: Float64Array.from(unrectified?.tiePoints ?? []) }),
    // Keys that name no system would make GDAL invent a local one.
    34735: isBare(tags) ? undefined : Uint16Array.from(tags.keyDirectory),
    34736: Float64Array.from(tags.doubleParams),
    34737: tags.asciiParams,
  };
}

/** Pixels to the unit. The larger term is a power of ten, so that a size of few digits is exact. */
function resolution(pixelSize: number): TagValues {
  const numerator = Math.max(10 ** Math.floor(Math.log10(MAX_LONG / Math.max(pixelSize, 1))), 1);
  return { numerator, denominator: Math.min(Math.max(Math.round(numerator * pixelSize), 1), MAX_LONG) };
}

function resolutionTags([x, y]: readonly number[], unit: number, scale: number): Tags {
  return { 282: resolution(x * scale), 283: resolution(y * scale), 296: Uint16Array.of(unit) };
}

function imageJDescription({ depth, spacing, spacingUnit = 'pixel' }: LabelsHeader): string {
  // The description is ASCII. ImageJ passes over the spacing of a stack that has no unit.
  const unit = spacingUnit.replace('µm', 'micron').replace('Å', '\\u00C5');
  return `ImageJ=1.11a\nimages=${depth}\nslices=${depth}\nunit=${unit}\nspacing=${spacing?.[2] ?? 1}\nloop=false\n`;
}

/** For the first page. */
export function placementTags(header: LabelsHeader): Tags {
  const { spacing, spacingUnit = '' } = header;
  if (isVolume(header))
    return { 270: imageJDescription(header), ...resolutionTags(spacing ?? [1, 1], NO_UNIT, 1), ...geoTags(header) };
  const scale = METRES[spacingUnit] / METRES.cm;
  const hasSize = spacing && !header.geo;
  return { ...(hasSize && resolutionTags(spacing, scale ? CENTIMETRE : NO_UNIT, scale || 1)), ...geoTags(header) };
}
