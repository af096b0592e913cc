import { sized } from '../base/arrays.js';
import { inSlices, type Work } from '../base/pacer.js';
import { findRoot, numberSets } from '../base/union-find.js';
import { HEADROOM } from '../plan/buffers.js';
import {
  BORDER_FIELDS,
  CHROMA_BIAS,
  CONTRAST_SHIFT,
  PIECE_BEFORE,
  PIECE_TEXTURE,
  SUM_COLOR,
  SUM_COUNT,
  SUM_X,
  SUM_Y,
  SUM_Z,
  sumStride,
} from '../plan/layout.js';
import type { CountRule, MergeRule, Stretch } from '../plan/merge-rule.js';
import { BorderTable } from './border-table.js';
import type { PieceGraph } from './piece-graph.js';

/**
 * Costs are compared by their fourth power, which needs no root. Its bucket is the top of its float64
 * bits: 32 buckets for each octave of the cost, from 2^-8 to 2^56.
 */
const BUCKET_SHIFT = 17;
const FIRST_BUCKET = (1023 - 32) << (20 - BUCKET_SHIFT);
const BUCKETS = 256 << (20 - BUCKET_SHIFT);
/** Oversize joins come after all others, smallest first. */
const OVERSIZE_PENALTY = 2 ** 160;
/** The merge starts again if they leave a region of this many times the largest area. */
const MOST_OVERSIZE = 1.3;
/** Borders handled between pauses. */
const BATCH = 1 << 16;

/** Pieces of one group, but for -1, join at its discount times the cost's fourth power. */
export interface MergeBias {
  groups: Int32Array;
  discounts: Float64Array;
}

/** A record of means: area, x, y, z, texture, then the channels. In 2-D, z means nothing and has no weight. */
const MEAN_TEXTURE = 4;
export const MEAN_COLOR = 5;

/** A band's length is over this many times its width, and under this share of its difference shows at its border. */
const BAND = { elongation: 2.5, shown: 0.5 };

/** How much a region is like a band along a blurred edge, from 0. `contrast` is summed along its border with another. */
function banding(difference: number, length: number, contrast: number, area: number): number {
  const shown = contrast / (length * (Math.min(difference / 2 ** CONTRAST_SHIFT, 255) + 1 / 256));
  return Math.max(1 - shown / BAND.shown, 0) * Math.max((length * length) / area - BAND.elongation, 0);
}

/** What a join costs whatever the colours, where pixels are not squares. `at` stands for the border. */
function stretchedGap(
  { base, pull }: CountRule,
  { x, y, z, scatter }: Stretch,
  across: number,
  down: number,
  deep: number,
  at: number,
): number {
  const share = Math.imul(Math.imul(at, at), 0x9e3779b1) / 2 ** 31;
  return base + scatter * share + pull * (across * across * x + down * down * y + deep * deep * z);
}

function hasPieceOver({ count, sums, channels }: PieceGraph, area: number): boolean {
  for (let piece = 0; piece < count; piece++) if (sums[piece * sumStride(channels) + SUM_COUNT] > area) return true;
  return false;
}

/**
 * Greedy merging on a bucket queue of borders. A border is priced again when its turn comes and
 * queued anew if it has become dearer, so a join never has to visit its neighbours.
 * Only +, -, * and / are used, which every JavaScript engine rounds alike.
 */
export class Merger {
  /** Regions left. */
  count = 0;
  /** Union-find over the pieces; after `finish`, the region of each piece. */
  parents = new Int32Array(0);
  /** Area and means of each root piece; after `finish`, of each region. */
  means = new Float64Array(0);
  stride = 0;
  /** Called with the two roots of each join, the surviving one first. */
  onJoin: ((kept: number, joined: number) => void) | undefined;

  private pieces = 0;
  private borders: Int32Array = new Int32Array(0);
  private borderCount = 0;
  private groups: Int32Array | undefined;
  private discounts: Float64Array = new Float64Array(0);
  private countRule: CountRule | undefined;
  private readonly table = new BorderTable();
  private readonly heads = new Int32Array(BUCKETS);
  private links = new Int32Array(0);
  private bucket = 0;
  private readonly cost = new Float64Array(1);
  private readonly costBits = new Int32Array(this.cost.buffer);

  *merge(graph: PieceGraph, rule: MergeRule, bias?: MergeBias): Work {
    yield* this.mergeOnce(graph, rule, bias);
    if (rule.kind !== 'count' || this.count !== rule.target) return;
    // No limit helps a region that a video has carried over too large. Its next review splits it.
    if (bias && hasPieceOver(graph, rule.largestArea)) return;
    // A ground that has grown to its limit must still take in the islands on it. A lower limit leaves room for them.
    for (let share = 1 / 2; share >= 1 / 4 && this.hasRegionOver(MOST_OVERSIZE * rule.largestArea); share /= 2)
      yield* this.mergeOnce(graph, { ...rule, largestArea: share * rule.largestArea }, bias);
  }

  private hasRegionOver(area: number): boolean {
    const { parents, means, stride } = this;
    for (let piece = 0; piece < this.pieces; piece++) {
      if (parents[piece] === piece && means[piece * stride] > area) return true;
    }
    return false;
  }

  private *mergeOnce(graph: PieceGraph, rule: MergeRule, bias?: MergeBias): Work {
    this.reserve(graph);
    yield* inSlices(1, graph.count, (start, end) => this.load(graph, start, end));
    this.countRule = rule.kind === 'count' ? rule : undefined;
    this.groups = bias?.groups.slice();
    this.discounts = bias?.discounts ?? this.discounts;
    if (rule.kind === 'raster') this.joinInRasterOrder(graph, rule.leastArea);
    else if (rule.leastArea > 1) yield* this.joinCheapest(1, rule.leastArea);
    if (rule.kind !== 'count') return;
    for (;;) {
      const before = this.count;
      yield* this.joinCheapest(Math.max(rule.target, Math.floor(before * rule.shrink)), Infinity);
      if (this.count <= rule.target || this.count === before) return;
      this.sumBordersAnew();
      yield;
    }
  }

  /** Numbers the regions in order of their first piece. */
  finish(): void {
    const { parents, means, stride, pieces } = this;
    for (let piece = 0, to = 0; piece < pieces; piece++) {
      if (parents[piece] !== piece) continue;
      for (let field = 0; field < stride; field++) means[to++] = means[piece * stride + field];
    }
    numberSets(parents, pieces);
  }

  private reserve({ count, channels, borders, borderCount }: PieceGraph): void {
    const stride = MEAN_COLOR + Math.max(channels, 3);
    this.parents = sized(this.parents, count, HEADROOM.graph);
    this.means = sized(this.means, count * stride, HEADROOM.graph);
    this.links = sized(this.links, borderCount, HEADROOM.graph);
    this.stride = stride;
    this.count = this.pieces = count;
    this.borders = borders;
    this.borderCount = borderCount;
  }

  private load({ channels, sums }: PieceGraph, start: number, end: number): void {
    const { parents, means, stride } = this;
    const fields = sumStride(channels);
    for (
      let piece = start, from = start * fields, to = start * stride;
      piece < end;
      piece++, from += fields, to += stride
    ) {
      const share = 1 / sums[from + SUM_COUNT];
      parents[piece] = piece;
      means[to] = sums[from + SUM_COUNT];
      means[to + 1] = sums[from + SUM_X] * share;
      means[to + 2] = sums[from + SUM_Y] * share;
      means[to + 3] = sums[from + SUM_Z] * share;
      means[to + MEAN_TEXTURE] = sums[from + PIECE_TEXTURE] * share;
      for (let channel = 0; channel < stride - MEAN_COLOR; channel++) {
        means[to + MEAN_COLOR + channel] = channel < channels ? sums[from + SUM_COLOR + channel] * share : 0;
      }
    }
  }

  private join(one: number, other: number): void {
    const { means, stride } = this;
    const kept = Math.min(one, other);
    const joined = one + other - kept;
    const to = kept * stride;
    const from = joined * stride;
    const area = means[to] + means[from];
    const share = means[from] / area;
    if (this.groups && share > 0.5) this.groups[kept] = this.groups[joined];
    means[to] = area;
    for (let field = 1; field < stride; field++) means[to + field] += (means[from + field] - means[to + field]) * share;
    this.parents[joined] = kept;
    this.count--;
    this.onJoin?.(kept, joined);
  }

  private joinInRasterOrder({ sums, channels }: PieceGraph, leastArea: number): void {
    const fields = sumStride(channels);
    for (let piece = 0; piece < this.pieces; piece++) {
      const before = sums[piece * fields + PIECE_BEFORE];
      if (before === piece || sums[piece * fields + SUM_COUNT] >= leastArea) continue;
      this.join(findRoot(this.parents, before), piece);
    }
  }

  /** The fourth power of the cost of joining two roots across the border whose fields start at `at`. */
  private countCost(rule: CountRule, first: number, second: number, at: number): number {
    const { means, borders } = this;
    const area = means[first] + means[second];
    if (area > rule.largestArea) return area * area * OVERSIZE_PENALTY;
    const across = means[first + 1] - means[second + 1];
    const down = means[first + 2] - means[second + 2];
    const { stretch } = rule;
    const shapeGap = stretch
      ? stretchedGap(rule, stretch, across, down, means[first + 3] - means[second + 3], at)
      : rule.base + rule.pull * (across * across + down * down);
    const one = first + MEAN_COLOR;
    const other = second + MEAN_COLOR;
    let chroma = Math.abs(means[one + 1] - means[other + 1]) + Math.abs(means[one + 2] - means[other + 2]);
    for (let channel = 3; channel < this.stride - MEAN_COLOR; channel++)
      chroma += Math.abs(means[one + channel] - means[other + channel]);
    const brightness = 1 + rule.glare * (means[one] + means[other]);
    const saturation =
      1 +
      rule.saturation *
        (Math.abs(means[one + 1] + means[other + 1] - 2 * CHROMA_BIAS) +
          Math.abs(means[one + 2] + means[other + 2] - 2 * CHROMA_BIAS));
    const gap =
      shapeGap +
      rule.textureWeight * Math.abs(means[first + MEAN_TEXTURE] - means[second + MEAN_TEXTURE]) +
      (rule.lightnessWeight * Math.abs(means[one] - means[other])) / brightness +
      (rule.chromaWeight * chroma) / saturation;
    // gap * n1 * n2 / area^0.75 * sqrt(contrast / (length * brightness)): small regions and long, faint borders go first.
    const length = borders[at + 2];
    let weighted = gap * means[first] * means[second];
    if (rule.bandDiscount > 0) {
      const difference = Math.abs(means[one] - means[other]) + chroma;
      weighted /=
        1 + rule.bandDiscount * banding(difference, length, borders[at + 3], Math.min(means[first], means[second]));
    }
    const squared =
      (weighted * weighted * (length + rule.contrastWeight * borders[at + 3])) /
      (area * length * (length + rule.slack) * brightness);
    return (squared * squared) / area;
  }

  private colorCost(first: number, second: number): number {
    const { means } = this;
    let squared = 0;
    for (let field = MEAN_COLOR; field < this.stride; field++) {
      const gap = means[first + field] - means[second + field];
      squared += gap * gap;
    }
    return squared * squared * (squared * squared);
  }

  /** The bucket for joining two roots. */
  private price(one: number, other: number, at: number): number {
    const { stride, countRule, groups } = this;
    const first = Math.imul(one, stride);
    const second = Math.imul(other, stride);
    const cost = countRule ? this.countCost(countRule, first, second, at) : this.colorCost(first, second);
    this.cost[0] =
      groups && groups[one] === groups[other] && groups[one] >= 0 ? cost * this.discounts[groups[one]] : cost;
    return Math.min(Math.max((this.costBits[1] >> BUCKET_SHIFT) - FIRST_BUCKET, 0), BUCKETS - 1);
  }

  /** Joins until `target` regions are left, across borders with a side smaller than `leastArea`. */
  private *joinCheapest(target: number, leastArea: number): Work {
    if (this.count <= target) return;
    this.heads.fill(-1);
    this.bucket = 0;
    for (let end = this.borderCount; end > 0; end -= BATCH) {
      this.enqueue(Math.max(end - BATCH, 0), end);
      yield;
    }
    while (this.drain(target, leastArea)) yield;
  }

  /** Backwards, so that equal costs come out in raster order. */
  private enqueue(start: number, end: number): void {
    const { parents, borders, heads, links } = this;
    for (let border = end - 1; border >= start; border--) {
      const at = border * BORDER_FIELDS;
      const one = findRoot(parents, borders[at]);
      const other = findRoot(parents, borders[at + 1]);
      if (one === other) continue;
      const bucket = this.price(one, other, at);
      links[border] = heads[bucket];
      heads[bucket] = border;
    }
  }

  /** Returns true when it paused with work left. */
  private drain(target: number, leastArea: number): boolean {
    const { parents, borders, heads, links, means, stride } = this;
    let { bucket } = this;
    for (let handled = 0; handled < BATCH; handled++) {
      while (bucket < BUCKETS && heads[bucket] < 0) bucket++;
      if (bucket === BUCKETS || this.count <= target) return false;
      const border = heads[bucket];
      heads[bucket] = links[border];
      const at = border * BORDER_FIELDS;
      const one = findRoot(parents, borders[at]);
      const other = findRoot(parents, borders[at + 1]);
      if (one === other || (means[one * stride] >= leastArea && means[other * stride] >= leastArea)) continue;
      const due = this.price(one, other, at);
      if (due <= bucket) this.join(one, other);
      else {
        links[border] = heads[due];
        heads[due] = border;
      }
    }
    this.bucket = bucket;
    return true;
  }

  /** Sums the borders between the regions as they now are. Safe in place: the table never writes past the border being read. */
  private sumBordersAnew(): void {
    const { parents, borders, borderCount, table } = this;
    table.reset(this.count, !!this.countRule?.stretch?.z);
    for (let at = 0; at < borderCount * BORDER_FIELDS; at += BORDER_FIELDS) {
      const one = findRoot(parents, borders[at]);
      const other = findRoot(parents, borders[at + 1]);
      if (one !== other) table.add(one, other, borders[at + 2], borders[at + 3]);
    }
    this.borders = table.borders;
    this.borderCount = table.count;
  }
}
