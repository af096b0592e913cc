// `survey`, for a source that comes a strip at a time. It finds the same values.

import { kindOf } from '../../base/errors.js';
import type { SegmentOptions } from '../../base/options.js';
import { runNow } from '../../base/pacer.js';
import type { Range, Window } from '../../base/types.js';
import { type Coverage, findCoverage, nodataOf, surveyMask } from '../../input/missing.js';
import { isBytes } from '../../input/raw-image.js';
import { findVisible, type Survey, statedRanges } from '../../input/survey.js';
import { boundsOf } from '../../input/window.js';
import { keepsUnits } from '../../plan/scale.js';
import type { HeldRows } from './held-rows.js';
import type { TiledJob } from './job.js';
import { checkMaskedSize } from './limits.js';
import { PackedRows } from './packed-rows.js';
import { RangeSurvey, type Strip } from './ranges.js';
import type { SourceFormat } from './source-reader.js';
import { moved, rowsOf, unionOf } from './windows.js';

export interface SourceSurvey extends Omit<Survey, 'mask'> {
  /** 1 for the pixels that are segmented, and their bounds. Absent when nothing is left out. */
  mask: { rows: PackedRows; bounds: Window } | undefined;
}

/** Whether the samples can only be understood by reading all of them. */
export function needsSurvey(format: SourceFormat, options: SegmentOptions): boolean {
  const { data, channels, roles, hasMask } = format;
  if (hasMask || options.mask || !Number.isNaN(nodataOf(format, options))) return true;
  return !isBytes(data) && (!options.range || roles.bands < channels || kindOf(data).startsWith('Float'));
}

/** Without its first row, which belongs to the strip above. */
function ownPart({ mask, area }: Coverage, start: number): Coverage {
  return {
    mask: mask?.subarray(start),
    area: area - (mask ? runNow(surveyMask(mask.subarray(0, start), start, 1)).area : start),
  };
}

/** Some rows, with the one above them, what is left out of them, and their largest alpha. */
async function readStrip(
  rows: HeldRows,
  { options, pacer }: TiledJob,
  { width, top, height }: Window,
): Promise<Strip & { kept: Coverage; opaque: number }> {
  const { roles, data, channels } = rows.format;
  const held = rowsOf(width, Math.max(top - 1, 0), top + height);
  await rows.hold(held);
  const image = rows.imageOf(held);
  const mask = options.mask?.subarray(held.top * width, (top + height) * width);
  const coverage = await pacer.run('input', findCoverage(image, roles, { nodata: options.nodata, mask }));
  const hasAlpha = roles.bands < channels && !roles.isOpaque && !isBytes(data);
  const visible = hasAlpha ? await pacer.run('input', findVisible(image, coverage.mask)) : { ...coverage, opaque: 0 };
  const start = (top - held.top) * width;
  const { area } = ownPart(visible, start);
  return { image, mask: visible.mask, start, area, kept: ownPart(coverage, start), opaque: visible.opaque };
}

/** `advance` is told the share that is done. */
export async function surveySource(
  rows: HeldRows,
  job: TiledJob,
  advance: (share: number) => void,
): Promise<SourceSurvey> {
  const { options, pacer, tileSize } = job;
  const { format } = rows;
  const { width, height, data, channels, roles } = format;
  const stated = statedRanges(options, roles.bands) ?? (isBytes(data) ? [[0, 255] as Range] : undefined);
  let opaque = roles.bands < channels && !roles.isOpaque && isBytes(data) ? 255 : 0;
  if (stated && !needsSurvey(format, options))
    return { ...roles, area: width * height, ranges: stated, opaque, mask: undefined };

  const stripRows = Math.max(Math.floor((tileSize * tileSize) / width), 2);
  const strips = Array.from({ length: Math.ceil(height / stripRows) }, (_, index) =>
    rowsOf(width, index * stripRows, Math.min((index + 1) * stripRows, height)),
  );
  const measuring = stated ? undefined : new RangeSurvey(format, keepsUnits(options) || !roles.raw, pacer);
  const mask = new PackedRows(width, height);
  let bounds: Window | undefined;
  let area = 0;
  for (const [index, window] of strips.entries()) {
    const strip = await readStrip(rows, job, window);
    const { kept } = strip;
    if (kept.mask) {
      checkMaskedSize(format);
      mask.append(kept.mask, (value) => +(value !== 0));
    } else mask.appendFlat(window.height, 1);
    const own = kept.mask ? moved(await pacer.run('input', boundsOf(kept.mask, width, window.height)), window) : window;
    if (kept.area > 0) bounds = unionOf(bounds ?? own, own);
    area += kept.area;
    opaque = Math.max(opaque, strip.opaque);
    await measuring?.add(strip);
    advance((index + 1) / strips.length / (measuring ? 2 : 1));
  }
  const ranges = await measuring?.finish((index, share) => {
    advance((1 + share) / 2);
    return readStrip(rows, job, strips[index]);
  });
  const partial = area < width * height ? { rows: mask, bounds: bounds ?? rowsOf(1, 0, 1) } : undefined;
  return { ...roles, area, ranges: (stated ?? ranges) as readonly Range[], opaque, mask: partial };
}
