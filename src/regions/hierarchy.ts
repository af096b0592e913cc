import { checkInteger, checkOptions } from '../base/errors.js';
import { type SegmentOptions, sampleChecks, segmentChecks } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { LabelMap } from '../base/types.js';
import { identity } from '../base/union-find.js';
import { Merger } from '../graph/merge.js';
import type { CountRule } from '../plan/merge-rule.js';
import { type ConnectedMap, checkConnected, checkMapOrVolume, type ReadyImage, sizeOf } from './check.js';
import { type JoinedMap, joinSets } from './join.js';
import { measureRegions } from './measure.js';

/** A segmentation, and the order in which its regions join. */
export interface Hierarchy extends LabelMap {
  /** Pairs of labels: the second's region joins the first's. */
  joins: Int32Array;
  /** The coarsest level: 1, or the number of separate parts of the mask. */
  leastCount: number;
}

export type HierarchyOptions = Pick<SegmentOptions, 'compactness' | 'spacing' | 'colorSpace' | 'range' | 'nodata'>;

/** Runs the segmenter's own merge on a result until nothing is left to join. */
export function buildHierarchy(result: ConnectedMap, image: ReadyImage, given: HierarchyOptions = {}): Hierarchy {
  checkMapOrVolume(result);
  checkConnected(result);
  const { compactness, spacing } = segmentChecks();
  checkOptions(given, { compactness, spacing, ...sampleChecks() });
  const { labels, count } = result;
  const { graph, plan } = measureRegions(result, image, given);

  const joins: number[] = [];
  const merger = new Merger();
  merger.onJoin = (kept, joined) => joins.push(kept, joined);
  runNow(merger.merge(graph, { ...(plan.merge as CountRule), target: 1, largestArea: Infinity, pull: 0 }));
  return { labels, count, ...sizeOf(result), joins: Int32Array.from(joins), leastCount: merger.count };
}

/** The level with exactly `count` regions. Each is a union of regions of every finer level. */
export function cutHierarchy(hierarchy: Hierarchy, count: number): JoinedMap {
  checkMapOrVolume(hierarchy);
  checkConnected(hierarchy);
  checkInteger('count', count, hierarchy.leastCount, hierarchy.count);
  const { joins } = hierarchy;
  const parents = identity(hierarchy.count);
  for (let at = 0; at < 2 * (hierarchy.count - count); at += 2) parents[joins[at + 1]] = joins[at];
  return joinSets(hierarchy, parents);
}
