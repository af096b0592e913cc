// For a graph that is too large to merge whole. Batches of pieces make their cheapest joins as they arrive, and the one
// merge makes the rest, among them all those between batches. A batch is a count of pieces, so windows have no bearing on it.

import type { Work } from '../../base/pacer.js';
import { Merger } from '../../graph/merge.js';
import type { PieceGraph } from '../../graph/piece-graph.js';
import { BORDER_FIELDS, SUM_COUNT, sumStride } from '../../plan/layout.js';
import type { CountRule } from '../../plan/merge-rule.js';
import { GrowingGraph } from './growing-graph.js';
import { Scratch } from './windows.js';

/** A batch keeps this many groups for each region that its area is worth, and at least this share of its pieces. */
const GROUPS_PER_REGION = 2;
const LEAST_SHARE = 1 / 4;

export class Thinner {
  /** Of groups of pieces. Their borders are the pieces' own, as they are within one merge. */
  readonly graph: GrowingGraph;
  /** For each batch that is done, its pieces' groups. */
  private readonly groups: Int32Array[] = [];
  private readonly merger = new Merger();
  private readonly scratch = {
    sums: new Scratch(new Float64Array(0)),
    due: new Scratch(new Int32Array(0)),
    inner: new Scratch(new Int32Array(0)),
  };
  private doneArea = 0;

  constructor(
    /** The pieces that are not yet in a batch, and the borders that they have. Those give the pieces' numbers in the image. */
    private readonly pending: GrowingGraph,
    private readonly rule: CountRule,
    private readonly batchPieces: number,
    /** Samples in the image, and in a mean region. */
    private readonly areas: { whole: number; region: number },
  ) {
    this.graph = new GrowingGraph(pending.channels);
  }

  /** Takes the batches that lie within the first `complete` pieces, whose borders among each other have all arrived. */
  *thin(complete: number, isLast: boolean): Work {
    for (let first = this.groups.length * this.batchPieces; first < complete; first += this.batchPieces) {
      const count = Math.min(this.batchPieces, complete - first);
      if (count < this.batchPieces && !isLast) return;
      yield* this.thinBatch(first, count);
    }
  }

  /** From the region of each group to that of each piece. */
  regionsOfPieces(regionOf: Int32Array): Int32Array {
    const regions = new Int32Array(this.groups.length * this.batchPieces);
    for (const [batch, groups] of this.groups.entries()) {
      for (let piece = 0; piece < groups.length; piece++)
        regions[batch * this.batchPieces + piece] = regionOf[groups[piece]];
    }
    return regions;
  }

  private *thinBatch(first: number, count: number): Work {
    const { pending, merger, graph } = this;
    const { channels } = pending;
    const fields = sumStride(channels);
    const due = this.takeBorders(first + count);
    const inner = renumbered(due, this.scratch.inner.take(due.length), (piece) => piece - first);
    const sums = pending.sums.subarray(0, count * fields);
    let area = 0;
    for (let at = SUM_COUNT; at < sums.length; at += fields) area += sums[at];
    const target = Math.ceil(Math.max((GROUPS_PER_REGION * area) / this.areas.region, LEAST_SHARE * count));
    const batch: PieceGraph = { count, channels, sums, borders: inner, borderCount: inner.length / BORDER_FIELDS };
    yield* merger.merge(batch, { ...this.rule, target, leastArea: 0 });
    merger.finish();

    const { parents } = merger;
    const totals = this.scratch.sums.take(merger.count * fields).fill(0);
    for (let piece = 0; piece < count; piece++) {
      for (let field = 0; field < fields; field++)
        totals[parents[piece] * fields + field] += sums[piece * fields + field];
    }
    const { groups, batchPieces } = this;
    groups.push(parents.subarray(0, count).map((group) => graph.count + group));
    const borders = renumbered(due, due, (piece) => groups[(piece / batchPieces) | 0][piece % batchPieces]);
    this.doneArea += area;
    graph.add(totals, borders, Math.min(this.doneArea / this.areas.whole, 1));
    pending.sums.copyWithin(0, count * fields, pending.count * fields);
    pending.count -= count;
  }

  /** Removes from the pending borders those between pieces before `end`. */
  private takeBorders(end: number): Int32Array {
    const { borders, borderCount } = this.pending;
    const due = this.scratch.due.take(borderCount * BORDER_FIELDS);
    let [taken, kept] = [0, 0];
    for (let at = 0; at < due.length; at += BORDER_FIELDS) {
      if (borders[at + 1] < end) for (let field = 0; field < BORDER_FIELDS; field++) due[taken++] = borders[at + field];
      else for (let field = 0; field < BORDER_FIELDS; field++) borders[kept++] = borders[at + field];
    }
    this.pending.borderCount = kept / BORDER_FIELDS;
    return due.subarray(0, taken);
  }
}

/** Copies borders with new numbers for their sides. It leaves out those whose sides become one, or whose earlier side becomes negative. */
function renumbered(borders: Int32Array, target: Int32Array, numberOf: (piece: number) => number): Int32Array {
  let end = 0;
  for (let at = 0; at < borders.length; at += BORDER_FIELDS) {
    const one = numberOf(borders[at]);
    const other = numberOf(borders[at + 1]);
    if (one < 0 || one === other) continue;
    target[end++] = one;
    target[end++] = other;
    target[end++] = borders[at + 2];
    target[end++] = borders[at + 3];
  }
  return target.subarray(0, end);
}
