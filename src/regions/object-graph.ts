import type { SampleOptions } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { BORDER_FIELDS, CONTRAST_SHIFT, SUM_COLOR, SUM_COUNT, SUM_X, SUM_Y, sumStride } from '../plan/layout.js';
import type { ReadyImage } from './check.js';
import { measureRegions } from './measure.js';

/** What a cut-out needs to know of a picture, whatever the marks. */
export interface ObjectGraph {
  count: number;
  channels: number;
  areas: Float64Array;
  /** x, y per region, on pixel corners. */
  centers: Float64Array;
  /** `channels` per region, in units of lightness. */
  colors: Float64Array;
  /** Two regions per border. */
  ends: Int32Array;
  lengths: Float64Array;
  contrasts: Float64Array;
}

export function makeObjectGraph(result: LabelMap, image: ReadyImage, options: SampleOptions): ObjectGraph {
  const { graph, plan } = measureRegions(result, image, options);
  const { count, channels, sums, borders, borderCount } = graph;
  const { costUnit } = plan.scale;
  const stride = sumStride(channels);
  const areas = new Float64Array(count).map((_, region) => sums[region * stride + SUM_COUNT]);
  const mean = (region: number, field: number): number => sums[region * stride + field] / (areas[region] || 1);
  const lengths = new Float64Array(borderCount).map((_, border) => borders[border * BORDER_FIELDS + 2]);
  return {
    count,
    channels,
    areas,
    centers: new Float64Array(2 * count).map((_, at) => mean(at >> 1, at & 1 ? SUM_Y : SUM_X) + 0.5),
    colors: new Float64Array(count * channels).map(
      (_, at) => mean(Math.floor(at / channels), SUM_COLOR + (at % channels)) / costUnit,
    ),
    ends: new Int32Array(2 * borderCount).map((_, at) => borders[(at >> 1) * BORDER_FIELDS + (at & 1)]),
    lengths,
    contrasts: lengths.map(
      (length, border) => (borders[border * BORDER_FIELDS + 3] * 2 ** CONTRAST_SHIFT) / length / costUnit,
    ),
  };
}
