// Keeps a result's graph from one stroke to the next.

import { kindOf } from '../../base/errors.js';
import type { SampleOptions } from '../../base/options.js';
import type { LabelMap, RawImage } from '../../base/types.js';
import { checkImageOf, type ReadyImage } from '../check.js';
import { makeObjectGraph, type ObjectGraph } from './object-graph.js';

/** Values compared in each array: enough to see it refilled, where reading all of 12 MP would take a frame. */
const PROBES = 1 << 14;

interface Kept {
  /** The objects, sizes and options that the graph was made from. */
  identity: unknown[];
  probes: Float64Array[];
  graph: ObjectGraph;
}

const kept = /* @__PURE__ */ new WeakMap<LabelMap, Kept>();

/** One value from each equal share of the array, at a scattered place, so that no column or channel is passed over. */
function probe(values: ArrayLike<number>): Float64Array {
  const probes = new Float64Array(Math.min(values.length, PROBES));
  const share = values.length / probes.length;
  for (let at = 0; at < probes.length; at++)
    probes[at] = values[Math.floor((at + (Math.imul(at, 0x9e3779b1) >>> 16) / 65536) * share)];
  return probes;
}

function isSame(one: ArrayLike<unknown>, other: ArrayLike<unknown>): boolean {
  for (let at = 0; at < one.length; at++) if (!Object.is(one[at], other[at])) return false;
  return one.length === other.length;
}

export function objectGraphOf(result: LabelMap, source: ReadyImage, options: SampleOptions): ObjectGraph {
  // Elements and canvases show whatever they show now. Bitmaps and frames never change.
  const image = /^(HTML\w+Element|OffscreenCanvas)$/.test(kindOf(source)) ? checkImageOf(result, source) : source;
  const { data, width, height, channels, layout, alpha, colorSpace, nodata } = (image ?? {}) as Partial<RawImage>;
  const identity = [
    image === source && data ? data : source,
    result.labels,
    JSON.stringify([result.count, result.width, width, height, channels, layout, alpha, colorSpace, nodata, options]),
  ];
  const probes = [result.labels, data ?? []].map(probe);
  const last = kept.get(result);
  if (last && isSame(last.identity, identity) && probes.every((each, at) => isSame(each, last.probes[at])))
    return last.graph;
  const graph = makeObjectGraph(result, image, options);
  kept.set(result, { identity, probes, graph });
  return graph;
}
