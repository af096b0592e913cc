import type { LabelMap } from '../base/types.js';
import { BorderTable } from '../graph/border-table.js';
import { BORDER_FIELDS } from '../plan/layout.js';
import { checkLabelMap } from './check.js';
import { forEachRun } from './runs.js';

/** Compressed rows: region `r` borders `neighbors[offsets[r]]` up to `neighbors[offsets[r + 1]]`, in rising order. */
export interface Adjacency {
  offsets: Int32Array;
  neighbors: Int32Array;
  /** In pixel edges, beside `neighbors`. */
  borderLengths: Int32Array;
}

function findBorders(result: LabelMap): BorderTable {
  const { labels, width } = result;
  const table = new BorderTable();
  table.reset(result.count);
  forEachRun(result, (label, start, end, y) => {
    if (label < 0) return;
    if (start > y * width && labels[start - 1] >= 0) table.add(label, labels[start - 1], 1, 0);
    for (let from = start - width, to = from; y > 0 && from < end - width; from = to) {
      const above = labels[from];
      do to++;
      while (to < end - width && labels[to] === above);
      if (above !== label && above >= 0) table.add(label, above, to - from, 0);
    }
  });
  return table;
}

/** Which regions share a pixel edge, in both directions. */
export function regionAdjacency(result: LabelMap): Adjacency {
  checkLabelMap(result);
  const { count } = result;
  const { borders, count: borderCount } = findBorders(result);
  const end = borderCount * BORDER_FIELDS;
  const offsets = new Int32Array(count + 1);
  for (let at = 0; at < end; at += BORDER_FIELDS) {
    offsets[borders[at] + 1]++;
    offsets[borders[at + 1] + 1]++;
  }
  for (let region = 0; region < count; region++) offsets[region + 1] += offsets[region];

  // Listing the borders by region, then transposing the symmetric table, sorts every row.
  const unsorted = new Int32Array(2 * borderCount);
  let next = offsets.slice();
  for (let at = 0; at < end; at += BORDER_FIELDS) {
    unsorted[next[borders[at]]++] = at;
    unsorted[next[borders[at + 1]]++] = at;
  }
  const neighbors = new Int32Array(2 * borderCount);
  const borderLengths = new Int32Array(2 * borderCount);
  next = offsets.slice();
  for (let region = 0; region < count; region++) {
    for (let entry = offsets[region]; entry < offsets[region + 1]; entry++) {
      const at = unsorted[entry];
      const to = next[borders[at] + borders[at + 1] - region]++;
      neighbors[to] = region;
      borderLengths[to] = borders[at + 2];
    }
  }
  return { offsets, neighbors, borderLengths };
}

/** PyTorch Geometric's `edge_index`, of shape [2, edges]: all sources, then all targets, beside `borderLengths`. */
export function edgeIndex({ offsets, neighbors }: Adjacency): Int32Array {
  const index = new Int32Array(2 * neighbors.length);
  for (let region = 0; region + 1 < offsets.length; region++) index.fill(region, offsets[region], offsets[region + 1]);
  index.set(neighbors, neighbors.length);
  return index;
}
