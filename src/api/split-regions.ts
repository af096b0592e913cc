import { checkInteger, checkOptions } from '../base/errors.js';
import { type SampleOptions, sampleChecks } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { LabelMap } from '../base/types.js';
import { rolesOf } from '../input/channels.js';
import { cropTo } from '../input/window.js';
import {
  type ConnectedMap,
  checkConnected,
  checkImageOf,
  checkLabelMap,
  type ReadyImage,
  type Selection,
  selectionFlags,
} from '../regions/check.js';
import { forEachRun } from '../regions/runs.js';
import { splitIntoPieces } from '../regions/split.js';
import { regionStats } from '../regions/stats.js';
import type { Slic } from './slic.js';

export interface SplitOptions extends SampleOptions {
  /** How many regions each chosen one becomes. Default 4. */
  parts?: number | undefined;
}

export type SplitRegions = (
  result: ConnectedMap,
  image: ReadyImage,
  regions: Selection,
  options?: SplitOptions,
) => Promise<LabelMap & { connected: true; parentOf: Int32Array }>;

export function makeSplitRegions(slic: Slic): SplitRegions {
  return async (result, image, regions, options = {}) => {
    checkLabelMap(result, 'splitRegions');
    checkConnected(result);
    checkOptions(options, { parts: (name, value) => checkInteger(name, value, 1), ...sampleChecks() });
    const { parts = 4, ...samples } = options;
    const chosen = selectionFlags(result, regions);
    const whole = checkImageOf(result, image);
    // A crop alone might look opaque where the image is not.
    const alpha = rolesOf(whole, samples).bands < whole.channels;
    const { labels, width, height } = result;
    const { areas, bounds } = regionStats(result);

    const values = labels.slice();
    let unused = result.count;
    for (let region = 0; region < result.count; region++) {
      if (!chosen[region] || !areas[region]) continue;
      const [left, top, right, bottom] = bounds.subarray(4 * region);
      const window = { left, top, width: right - left, height: bottom - top };
      const data = runNow(cropTo(window, whole.data, width, whole.channels));
      const mask = new Uint8Array(runNow(cropTo(window, labels, width, 1)).map((label) => +(label === region)));
      const finer = await slic(
        { ...whole, data, width: window.width, height: window.height, alpha, mask },
        { ...samples, superpixels: Math.min(parts, areas[region]), method: 'precise', backend: 'cpu' },
      );
      forEachRun(finer, (label, start, end, y) => {
        const shift = (top + y) * width + left - y * window.width;
        if (label >= 0) values.fill(unused + label, shift + start, shift + end);
      });
      unused += finer.count;
    }

    const split = splitIntoPieces(values, width, height);
    const parentOf = new Int32Array(split.count);
    forEachRun(split, (label, start) => {
      if (label >= 0) parentOf[label] = labels[start];
    });
    return { ...split, connected: true, parentOf };
  };
}
