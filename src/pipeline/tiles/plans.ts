// `prepare`, for a source: the plans to try, in the order in which the still driver tries them.

import { pixelCount } from '../../base/options.js';
import type { CoarseMask, MaskRows } from '../../input/coarse-mask.js';
import { coarsen, shapeOf } from '../../input/prepare.js';
import { rgbaShape } from '../../plan/constants.js';
import { METHODS } from '../../plan/methods.js';
import { makePlan, type Plan } from '../../plan/plan.js';
import type { TiledJob } from './job.js';
import { checkWindows, leastWindowBytes } from './limits.js';
import type { PackedRows } from './packed-rows.js';
import type { SourceFormat } from './source-reader.js';
import type { SourceSurvey } from './survey.js';
import { rowsOf, Scratch } from './windows.js';

export interface TiledPlan {
  plan: Plan;
  /** Within the plan's bounds, as are the others. */
  pixelMask: MaskRows | undefined;
  /** Where the lattice is coarse, and there is a mask. */
  coarseMask: CoarseMask | undefined;
  /** The lattice stays coarse even where an untiled job would go to every pixel. */
  isForced: boolean;
}

/** Refuses, before the rest of it is read, a source that would be too much even without a mask. */
export function checkPlainPlan({ source, options }: TiledJob, format: SourceFormat): void {
  const shape = rgbaShape(source.width, source.height, 1, options.spacing ?? format.spacing);
  const channels = format.roles.raw ? format.roles.bands : shape.channels;
  const minRegionSize = METHODS[options.method ?? 'fast'].tuning ? undefined : options.minRegionSize;
  checkWindows(makePlan({ ...shape, channels }, { ...options, minRegionSize }));
}

function maskRowsOf(rows: PackedRows, { left, top, width }: Plan['shape']): MaskRows {
  const [whole, cropped] = [new Scratch(new Uint8Array(0)), new Scratch(new Uint8Array(0))];
  return (first, end) => {
    const data = whole.take((end - first) * rows.width);
    rows.unpack(top + first, top + end, data);
    if (width === rows.width) return data;
    return cropped.crop({ ...rowsOf(width, first, end), left }, { data, window: rowsOf(rows.width, first, end) });
  };
}

/** Each plan but the last can fall short. */
export async function* plansOf(
  { options, pacer, thresholds }: TiledJob,
  format: SourceFormat,
  found: SourceSurvey,
): AsyncGenerator<TiledPlan, void, void> {
  const whole = shapeOf(format, found, options);
  const bounds = options.connectivity === false ? undefined : found.mask?.bounds;
  const masked = found.area < pixelCount(bounds ?? whole);
  const fine = makePlan({ ...whole, ...bounds, masked }, options);
  const pixelMask = masked && found.mask ? maskRowsOf(found.mask.rows, fine.shape) : undefined;
  const isForced = leastWindowBytes(fine) > thresholds.fineWindowBytes;
  for (const insists of isForced ? [false, true] : [false]) {
    const coarse = await pacer.run('input', coarsen(fine, pixelMask, insists));
    if (!coarse) continue;
    yield { plan: coarse.plan, pixelMask, coarseMask: coarse.mask, isForced };
    break;
  }
  yield { plan: fine, pixelMask, coarseMask: undefined, isForced: false };
}
