import { checkInteger, checkOptions } from '../base/errors.js';
import { type SegmentOptions, sampleChecks, segmentChecks } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { LabelMap, RawImage } from '../base/types.js';
import { graphOfLabels } from '../cpu/label-graph.js';
import { Merger } from '../graph/merge.js';
import { identity, numberSets } from '../graph/union-find.js';
import { prepare } from '../input/prepare.js';
import type { CountRule } from '../plan/merge-rule.js';
import { type ConnectedMap, checkConnected, checkImageOf } from './check.js';
import { mapLabels, unmaskedPixels } from './runs.js';

/** A segmentation, and the order in which its regions join. */
export interface Hierarchy extends LabelMap {
  /** Pairs of labels: the second's region joins the first's. */
  joins: Int32Array;
  /** The coarsest level: 1, or the number of separate parts of the mask. */
  leastCount: number;
}

export type HierarchyOptions = Pick<SegmentOptions, 'compactness' | 'colorSpace' | 'range' | 'nodata'>;

/** Runs the segmenter's own merge on a result until nothing is left to join. */
export function buildHierarchy(result: ConnectedMap, image: RawImage, given: HierarchyOptions = {}): Hierarchy {
  checkConnected(result);
  checkOptions(given, { compactness: segmentChecks().compactness, ...sampleChecks() });
  const { labels, count, width, height } = result;
  const mask = unmaskedPixels(result);
  // `minRegionSize` puts the lattice on every pixel.
  const options = {
    method: 'precise',
    superpixels: Math.max(count, 1),
    minRegionSize: 1,
    ...given,
    mask,
  } as const;
  const { plan, pixels } = runNow(prepare(checkImageOf(result, image), options, { keepFrame: true }));
  const graph = graphOfLabels(result, pixels, plan.constants);

  const joins: number[] = [];
  const merger = new Merger();
  merger.onJoin = (kept, joined) => joins.push(kept, joined);
  runNow(merger.merge(graph, { ...(plan.merge as CountRule), target: 1, largestArea: Infinity, pull: 0 }));
  return { labels, count, width, height, joins: Int32Array.from(joins), leastCount: merger.count };
}

/** The level with exactly `count` regions. Each is a union of regions of every finer level. */
export function cutHierarchy(
  hierarchy: Hierarchy,
  count: number,
): LabelMap & { connected: true; regionOf: Int32Array } {
  checkConnected(hierarchy);
  checkInteger('count', count, hierarchy.leastCount, hierarchy.count);
  const { joins, width, height } = hierarchy;
  const regionOf = identity(hierarchy.count);
  for (let at = 0; at < 2 * (hierarchy.count - count); at += 2) regionOf[joins[at + 1]] = joins[at];
  numberSets(regionOf, hierarchy.count);
  const labels = mapLabels(hierarchy, regionOf, -1, new Int32Array(width * height));
  return { labels, count, width, height, connected: true, regionOf };
}
