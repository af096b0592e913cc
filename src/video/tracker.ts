import { sized } from '../base/arrays.js';
import type { PieceGraph } from '../graph/piece-graph.js';
import type { Regions } from '../plan/backend.js';
import { CENTER_ORIGIN, PIECE_CLUSTER, SUM_COUNT, SUM_X, SUM_Y, sumStride } from '../plan/layout.js';

/** A cluster's list takes this many pieces, and after that only those of over 1/64 of the mean cluster. */
const FREE_PLACES = 32;
/** Well inside what a Map can hold. */
const MOST_SPECKS = 2 ** 22;

/** Wraps in images of over 32,768 a side, where a rare clash costs a speck its id. */
const placeKey = (x: number, y: number): number => ((y << 15) + (x | 0)) & 0x3fffffff;

/** Follows regions from frame to frame, by way of their pieces. */
export class Tracker {
  /** The id of each region of the latest frame. */
  ids = new Int32Array(0);
  /** Each region's main source in the frame before, or -1, and how far its centroid lies from that one's. */
  sources = new Int32Array(0);
  motion = new Float32Array(0);
  private centroids = new Float64Array(0);
  /** The latest frame's pieces, listed by cluster: the next in the list, the region, and the centroid. */
  private heads = new Int32Array(0);
  private pieces = new Int32Array(0);

  /** The pieces that found no place on a list, by centroid, for as long as they stay put. */
  private readonly specks = new Map<number, number>();

  constructor(public nextId = 0) {}

  /** Each piece's region in the last frame: that of the nearest piece of the same cluster, or -1. */
  recall({ count, sums, channels }: PieceGraph): Int32Array {
    const { heads, pieces } = this;
    const fields = sumStride(channels);
    const lastRegions = new Int32Array(count);
    for (let piece = 0, at = 0; piece < count; piece++, at += fields) {
      const x = (sums[at + SUM_X] / sums[at + SUM_COUNT]) | 0;
      const y = (sums[at + SUM_Y] / sums[at + SUM_COUNT]) | 0;
      let least = Infinity;
      let nearest = -1;
      for (let old = heads[sums[at + PIECE_CLUSTER] | 0]; old >= 0; old = pieces[old]) {
        const gap = Math.abs(pieces[old + 2] - x) + Math.abs(pieces[old + 3] - y);
        if (gap >= least) continue;
        least = gap;
        nearest = pieces[old + 1];
      }
      lastRegions[piece] = least > 0 && this.specks.size > 0 ? (this.specks.get(placeKey(x, y)) ?? nearest) : nearest;
    }
    return lastRegions;
  }

  /** Moves on to a new frame. Notes in each region's centre which region of the last frame it continues, or -1. */
  advance(graph: PieceGraph, { count, regionOf, centers }: Regions, clusters: number, lastRegions?: Int32Array): void {
    const origins = new Int32Array(count).fill(-1);
    this.sources = lastRegions ? inherit(graph, regionOf, lastRegions, this.ids.length, origins) : origins;
    const ids = new Int32Array(count);
    for (let region = 0; region < count; region++) {
      ids[region] = origins[region] < 0 ? this.nextId++ & 0x7fffffff : this.ids[origins[region]];
      centers[(region * centers.length) / count + CENTER_ORIGIN] = origins[region];
    }
    this.ids = ids;

    const { sums } = graph;
    const fields = sumStride(graph.channels);
    const areas = new Float64Array(count);
    const centroids = new Float64Array(2 * count);
    for (let piece = 0; piece < graph.count; piece++) {
      areas[regionOf[piece]] += sums[piece * fields + SUM_COUNT];
      centroids[2 * regionOf[piece]] += sums[piece * fields + SUM_X];
      centroids[2 * regionOf[piece] + 1] += sums[piece * fields + SUM_Y];
    }
    this.motion = new Float32Array(2 * count);
    for (let at = 0; at < 2 * count; at++) {
      centroids[at] /= areas[at >> 1];
      const source = this.sources[at >> 1];
      if (source >= 0) this.motion[at] = centroids[at] - this.centroids[2 * source + (at & 1)];
    }
    this.centroids = centroids;
    this.heads = sized(this.heads, clusters).fill(-1);
    this.pieces = sized(this.pieces, 4 * graph.count, 1.5);
    const { heads, pieces } = this;
    this.specks.clear();
    const listed = new Int32Array(clusters);
    let leastArea = 0;
    for (let at = 0; at < graph.count * fields; at += fields) leastArea += sums[at + SUM_COUNT];
    leastArea /= 64 * clusters;
    for (let piece = 0, at = 0; piece < graph.count; piece++, at += fields) {
      const cluster = sums[at + PIECE_CLUSTER] | 0;
      // Short lists keep `recall` linear when a cluster shatters.
      if (listed[cluster]++ >= FREE_PLACES && sums[at + SUM_COUNT] < leastArea) {
        if (this.specks.size < MOST_SPECKS)
          this.specks.set(
            placeKey(sums[at + SUM_X] / sums[at + SUM_COUNT], sums[at + SUM_Y] / sums[at + SUM_COUNT]),
            regionOf[piece],
          );
        continue;
      }
      pieces[4 * piece] = heads[cluster];
      pieces[4 * piece + 1] = regionOf[piece];
      pieces[4 * piece + 2] = sums[at + SUM_X] / sums[at + SUM_COUNT];
      pieces[4 * piece + 3] = sums[at + SUM_Y] / sums[at + SUM_COUNT];
      heads[cluster] = 4 * piece;
    }
  }
}

/** Each region continues the old one that covers most of it, unless another region holds more of that one. */
function inherit(
  { count, sums, channels }: PieceGraph,
  regionOf: Int32Array,
  lastRegions: Int32Array,
  lastCount: number,
  origins: Int32Array,
): Int32Array<ArrayBuffer> {
  // A claim is the area of one old region in one new one. It is kept at the first piece that makes it.
  const fields = sumStride(channels);
  const heads = new Int32Array(origins.length).fill(-1);
  const links = new Int32Array(count);
  const claims = new Int32Array(count);
  const strongest = new Int32Array(origins.length);
  for (let piece = 0; piece < count; piece++) {
    if (lastRegions[piece] < 0) continue;
    const region = regionOf[piece];
    let claim = heads[region];
    while (claim >= 0 && lastRegions[claim] !== lastRegions[piece]) claim = links[claim];
    if (claim < 0) {
      links[piece] = heads[region];
      claim = heads[region] = piece;
    }
    claims[claim] += sums[piece * fields + SUM_COUNT] | 0;
    if (claims[claim] <= strongest[region]) continue;
    strongest[region] = claims[claim];
    origins[region] = lastRegions[claim];
  }

  const sources = origins.slice();
  const successors = new Int32Array(lastCount).fill(-1);
  for (let region = 0; region < origins.length; region++) {
    const old = origins[region];
    if (old < 0) continue;
    const other = successors[old];
    if (other >= 0 && strongest[other] >= strongest[region]) origins[region] = -1;
    else {
      if (other >= 0) origins[other] = -1;
      successors[old] = region;
    }
  }
  return sources;
}
