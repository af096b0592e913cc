import { numberSets } from '../connectivity/graph.js';
import { type CountRule, Merger } from '../connectivity/merge.js';
import { borders } from '../cpu/borders.js';
import { lab } from '../cpu/lab.js';
import { measure } from '../cpu/measure.js';
import { State } from '../cpu/state.js';
import { checkInteger, checkOptions } from '../errors.js';
import { prepare } from '../input/prepare.js';
import { type SegmentOptions, sampleChecks, segmentChecks } from '../options.js';
import { runNow } from '../pacer.js';
import { pass } from '../plan/passes.js';
import { makePlan } from '../plan/plan.js';
import type { LabelMap, RawImage } from '../types.js';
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
  const { shape, pixels } = runNow(prepare(checkImageOf(result, image), options, true));
  const { constants, merge } = makePlan(shape, options);

  const state = new State();
  state.setConstants(constants);
  state.setPixels(pixels);
  state.features = new Uint16Array(4 * constants.groups * labels.length);
  state.clusters = new Int32Array(labels.length);
  state.pieceOf = labels.slice();
  state.parents = identity(count);
  state.strands = count;
  for (const stage of [lab, measure, borders]) stage(state, pass('lab'), 0, height);

  const joins: number[] = [];
  const merger = new Merger();
  merger.onJoin = (kept, joined) => joins.push(kept, joined);
  runNow(merger.merge(state.graph(), { ...(merge as CountRule), target: 1, largestArea: Infinity, pull: 0 }));
  return { labels, count, width, height, joins: Int32Array.from(joins), leastCount: merger.count };
}

function identity(length: number): Int32Array<ArrayBuffer> {
  return new Int32Array(length).map((_, index) => index);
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
