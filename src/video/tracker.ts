import type { Regions } from '../backend.js';
import { type PieceGraph, sumStride } from '../connectivity/graph.js';
import { PIECE_CLUSTER, SUM_COUNT, SUM_X, SUM_Y } from '../plan/layout.js';

/** Carries region ids from frame to frame, by way of the pieces. */
export class Tracker {
  private nextId = 0;
  /** The last frame's pieces, listed by cluster, with their centroids and ids. */
  private heads = new Int32Array(0);
  private links = new Int32Array(0);
  private centroids = new Float64Array(0);
  private ids = new Int32Array(0);

  /** Each piece's id in the last frame: that of the nearest piece of the same cluster, or -1. */
  recall({ count, sums, channels }: PieceGraph): Int32Array {
    const { heads, links, centroids, ids } = this;
    const fields = sumStride(channels);
    const lastIds = new Int32Array(count).fill(-1);
    for (let piece = 0, at = 0; piece < count; piece++, at += fields) {
      const x = sums[at + SUM_X] / sums[at + SUM_COUNT];
      const y = sums[at + SUM_Y] / sums[at + SUM_COUNT];
      let least = Infinity;
      for (let old = heads[sums[at + PIECE_CLUSTER]]; old >= 0; old = links[old]) {
        const across = centroids[2 * old] - x;
        const down = centroids[2 * old + 1] - y;
        const gap = across * across + down * down;
        if (gap >= least) continue;
        least = gap;
        lastIds[piece] = ids[old];
      }
    }
    return lastIds;
  }

  /** Gives each region the id that covers most of it, unless another region holds more of that id. */
  identify(graph: PieceGraph, { count, regionOf }: Regions, clusters: number, lastIds?: Int32Array): Int32Array {
    const regionIds = new Int32Array(count).fill(-1);
    if (lastIds) inherit(graph, regionOf, lastIds, regionIds);
    for (let region = 0; region < count; region++) {
      if (regionIds[region] >= 0) continue;
      regionIds[region] = this.nextId;
      this.nextId = (this.nextId + 1) & 0x7fffffff;
    }

    const { sums } = graph;
    const fields = sumStride(graph.channels);
    if (this.heads.length !== clusters) this.heads = new Int32Array(clusters);
    if (this.links.length < graph.count) {
      this.links = new Int32Array(2 * graph.count);
      this.ids = new Int32Array(2 * graph.count);
      this.centroids = new Float64Array(4 * graph.count);
    }
    const { heads, links, centroids, ids } = this;
    heads.fill(-1);
    for (let piece = 0, at = 0; piece < graph.count; piece++, at += fields) {
      links[piece] = heads[sums[at + PIECE_CLUSTER]];
      heads[sums[at + PIECE_CLUSTER]] = piece;
      centroids[2 * piece] = sums[at + SUM_X] / sums[at + SUM_COUNT];
      centroids[2 * piece + 1] = sums[at + SUM_Y] / sums[at + SUM_COUNT];
      ids[piece] = regionIds[regionOf[piece]];
    }
    return regionIds;
  }
}

function inherit(
  { count, sums, channels }: PieceGraph,
  regionOf: Int32Array,
  lastIds: Int32Array,
  regionIds: Int32Array,
): void {
  // A claim is the area of one id in one region. It is kept at the first piece that makes it.
  const fields = sumStride(channels);
  const heads = new Int32Array(regionIds.length).fill(-1);
  const links = new Int32Array(count);
  const claims = new Int32Array(count);
  const strongest = new Int32Array(regionIds.length);
  for (let piece = 0; piece < count; piece++) {
    if (lastIds[piece] < 0) continue;
    const region = regionOf[piece];
    let claim = heads[region];
    while (claim >= 0 && lastIds[claim] !== lastIds[piece]) claim = links[claim];
    if (claim < 0) {
      links[piece] = heads[region];
      claim = heads[region] = piece;
    }
    claims[claim] += sums[piece * fields + SUM_COUNT];
    if (claims[claim] <= strongest[region]) continue;
    strongest[region] = claims[claim];
    regionIds[region] = lastIds[claim];
  }

  const holders = new Map<number, number>();
  for (let region = 0; region < regionIds.length; region++) {
    const id = regionIds[region];
    if (id < 0) continue;
    const holder = holders.get(id);
    if (holder !== undefined && strongest[holder] >= strongest[region]) {
      regionIds[region] = -1;
      continue;
    }
    if (holder !== undefined) regionIds[holder] = -1;
    holders.set(id, region);
  }
}
