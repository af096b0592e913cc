import { isVolume } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { BorderTable } from '../graph/border-table.js';
import { BORDER_FIELDS } from '../plan/layout.js';
import { checkMapOrVolume } from './check.js';
import { allRows, type LabelRows, type MapSize, RowCursor } from './rows.js';
import { forEachRun } from './runs.js';

/** Compressed rows: region `r` borders `neighbors[offsets[r]]` up to `neighbors[offsets[r + 1]]`, in rising order. */
export interface Adjacency {
  offsets: Int32Array;
  neighbors: Int32Array;
  /** In pixel edges or voxel faces, beside `neighbors`. */
  borderLengths: Int32Array;
}

/** Adds the borders between a run of `label` and the pixels of `others` that lie along it. */
function addBorders(table: BorderTable, label: number, others: Int32Array, start: number, end: number): void {
  for (let from = start, to = from; from < end; from = to) {
    const other = others[from];
    do to++;
    while (to < end && others[to] === other);
    if (other !== label && other >= 0) table.add(label, other, to - from, 0);
  }
}

function toCompressedRows({ borders, count: borderCount }: BorderTable, count: number): Adjacency {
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

/** `regionAdjacency` of a map that comes as windows of rows, from the top. */
export class AdjacencyAccumulator {
  private readonly cursor: RowCursor;
  private readonly table = new BorderTable();

  constructor(private readonly size: MapSize) {
    this.cursor = new RowCursor(size);
    this.table.reset(size.count, isVolume(size));
  }

  add(rows: LabelRows): void {
    const window = this.cursor.next(rows);
    const { labels, width, height, above } = window;
    const { table } = this;
    const slice = width * height;
    forEachRun(window, (label, start, end, y, z) => {
      if (label < 0) return;
      const rowStart = z * slice + y * width;
      if (start > rowStart && labels[start - 1] >= 0) table.add(label, labels[start - 1], 1, 0);
      if (y > 0) addBorders(table, label, labels, start - width, end - width);
      else addBorders(table, label, above, start - rowStart, end - rowStart);
      if (z > 0) addBorders(table, label, labels, start - slice, end - slice);
    });
  }

  /** After the last row. */
  finish(): Adjacency {
    this.cursor.checkDone();
    return toCompressedRows(this.table, this.size.count);
  }
}

/** Which regions share a pixel edge or a voxel face, in both directions. */
export function regionAdjacency(result: LabelMap): Adjacency {
  checkMapOrVolume(result);
  const adjacency = new AdjacencyAccumulator(result);
  adjacency.add(allRows(result));
  return adjacency.finish();
}

/** PyTorch Geometric's `edge_index`, of shape [2, edges]: all sources, then all targets, beside `borderLengths`. */
export function edgeIndex({ offsets, neighbors }: Adjacency): Int32Array {
  const index = new Int32Array(2 * neighbors.length);
  for (let region = 0; region + 1 < offsets.length; region++) index.fill(region, offsets[region], offsets[region + 1]);
  index.set(neighbors, neighbors.length);
  return index;
}
