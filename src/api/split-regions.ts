import { checkInteger, checkOptions } from '../base/errors.js';
import { checkSpacing, isVolume, type SampleOptions, type SegmentOptions, sampleChecks } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { LabelMap } from '../base/types.js';
import { rolesOf } from '../input/channels.js';
import { type Box, cropTo } from '../input/window.js';
import {
  type ConnectedMap,
  checkConnected,
  checkImageOf,
  checkMapOrVolume,
  type ReadyImage,
  type Selection,
  selectionFlags,
  sizeOf,
} from '../regions/check.js';
import { forEachRun } from '../regions/runs.js';
import { splitIntoPieces } from '../regions/split.js';
import { regionStats } from '../regions/stats.js';
import type { Slic } from './slic.js';

export interface SplitOptions extends SampleOptions, Pick<SegmentOptions, 'spacing'> {
  /** How many regions each chosen one becomes. Default 4. */
  parts?: number | undefined;
}

export type SplitRegions = (
  result: ConnectedMap,
  image: ReadyImage,
  regions: Selection,
  options?: SplitOptions,
) => Promise<LabelMap & { connected: true; parentOf: Int32Array }>;

function boxOf(bounds: Int32Array, region: number, result: LabelMap): Box {
  const axes = isVolume(result) ? 3 : 2;
  const [left, top, front = 0] = bounds.subarray(2 * axes * region, (2 * region + 1) * axes);
  const [right, bottom, back = 1] = bounds.subarray((2 * region + 1) * axes, 2 * axes * (region + 1));
  return { left, top, front, width: right - left, height: bottom - top, depth: back - front };
}

export function makeSplitRegions(slic: Slic): SplitRegions {
  return async (result, image, regions, options = {}) => {
    checkMapOrVolume(result);
    checkConnected(result);
    checkOptions(options, {
      parts: (name, value) => checkInteger(name, value, 1),
      spacing: checkSpacing,
      ...sampleChecks(),
    });
    const { parts = 4, ...samples } = options;
    const chosen = selectionFlags(result, regions);
    const whole = checkImageOf(result, image);
    // A crop alone might look opaque where the image is not, and one slice of a scan would pass for grey.
    const { bands, raw } = rolesOf(whole, samples);
    const roles = { alpha: bands < whole.channels, colorSpace: raw ? 'raw' : whole.colorSpace } as const;
    const { labels, width, height } = result;
    const { areas, bounds } = regionStats(result);

    const values = labels.slice();
    let unused = result.count;
    for (let region = 0; region < result.count; region++) {
      if (!chosen[region] || !areas[region]) continue;
      const box = boxOf(bounds, region, result);
      const data = runNow(cropTo(box, whole.data, width, whole.channels, height));
      const mask = new Uint8Array(runNow(cropTo(box, labels, width, 1, height)).map((label) => +(label === region)));
      const finer = await slic(
        { ...whole, ...sizeOf(box), ...roles, data, mask },
        { ...samples, superpixels: Math.min(parts, areas[region]), method: 'precise', backend: 'cpu' },
      );
      forEachRun(finer, (label, start, end, y, z) => {
        const shift = ((box.front + z) * height + box.top + y) * width + box.left - (z * box.height + y) * box.width;
        if (label >= 0) values.fill(unused + label, shift + start, shift + end);
      });
      unused += finer.count;
    }

    const split = splitIntoPieces(values, result);
    const parentOf = new Int32Array(split.count);
    forEachRun(split, (label, start) => {
      if (label >= 0) parentOf[label] = labels[start];
    });
    return { ...split, connected: true, parentOf };
  };
}
