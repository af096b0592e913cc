import type { LabelMap } from '../base/types.js';
import { identity, numberSets, unite } from '../base/union-find.js';
import { regionAdjacency } from './adjacency.js';
import {
  type ConnectedMap,
  checkConnected,
  checkMapOrVolume,
  type Selection,
  selectionFlags,
  sizeOf,
} from './check.js';
import { mapLabels } from './runs.js';

/** A coarser map. `regionOf` gives each original label's new one. */
export type JoinedMap = LabelMap & { connected: true; regionOf: Int32Array };

/** Makes one region of each set in `parents`, a union-find forest, which becomes `regionOf`. */
export function joinSets(result: LabelMap, parents: Int32Array): JoinedMap {
  const count = numberSets(parents, result.count);
  const labels = mapLabels(result, parents, -1, new Int32Array(result.labels.length));
  return { labels, count, ...sizeOf(result), connected: true, regionOf: parents };
}

/** Joins those of the chosen regions that touch, so every region is still one piece. */
export function joinRegions(result: ConnectedMap, regions: Selection): JoinedMap {
  checkMapOrVolume(result);
  checkConnected(result);
  const chosen = selectionFlags(result, regions);
  const { offsets, neighbors } = regionAdjacency(result);
  const parents = identity(result.count);
  for (let region = 0; region < result.count; region++) {
    for (let at = offsets[region]; chosen[region] && at < offsets[region + 1]; at++)
      if (chosen[neighbors[at]]) unite(parents, region, neighbors[at]);
  }
  return joinSets(result, parents);
}
