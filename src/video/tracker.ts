// What the host remembers of a frame's regions, and how the next frame's continue them.

import type { PieceGraph } from '../graph/piece-graph.js';
import type { Regions } from '../plan/backend.js';
import type { Constants } from '../plan/constants.js';
import {
  BORDER_FIELDS,
  CENTER_COLOR,
  CENTER_ORIGIN,
  CENTER_SHIFT,
  PIECE_CLUSTER,
  SUM_COUNT,
  SUM_X,
  SUM_Y,
  sumStride,
} from '../plan/layout.js';
import {
  FIRM,
  MOTION_FIELDS,
  MOTION_SHIFT_X,
  MOTION_SHIFT_Y,
  MOTION_STATE,
  MOTION_X,
  MOTION_Y,
  PATCH_FIELDS,
  PATCH_GUESS_X,
  PATCH_GUESS_Y,
  PATCH_SIDE,
  PATCH_X,
  PATCH_Y,
} from '../plan/motion-layout.js';
import { Claims } from './claims.js';

/** The result of a motion search, and where the regions' records start in it. */
export interface Motions {
  records: Int32Array;
  firstRecord: number;
}

/** A patch's side, over that of a square of the region's area. */
const PATCH_SPAN = 1.1;
/** A region's origin is in doubt when more than this share of it is altered or uncovered. */
const DOUBTFUL_SHARE = 0.4;

/** The patch of each merged region, as yet with no motion. */
export function regionPatches(graph: PieceGraph, { count, regionOf }: Regions, { shift }: Constants): Int32Array {
  const { sums } = graph;
  const fields = sumStride(graph.channels);
  const totals = new Float64Array(3 * count);
  for (let piece = 0, at = 0; piece < graph.count; piece++, at += fields) {
    const to = 3 * regionOf[piece];
    totals[to] += sums[at + SUM_COUNT];
    totals[to + 1] += sums[at + SUM_X];
    totals[to + 2] += sums[at + SUM_Y];
  }
  const patches = new Int32Array(count * PATCH_FIELDS);
  const step = 1 << shift;
  for (let from = 0, to = 0; to < patches.length; from += 3, to += PATCH_FIELDS) {
    patches[to + PATCH_X] = totals[from + 1] / totals[from] + step / 2;
    patches[to + PATCH_Y] = totals[from + 2] / totals[from] + step / 2;
    patches[to + PATCH_SIDE] = Math.max(PATCH_SPAN * step * Math.sqrt(totals[from]), 5);
  }
  return patches;
}

/** Unmerged clusters are matched by their cells. */
export function cellPatches({ width, height, columns, rows, cellWidth, cellHeight }: Constants): Int32Array {
  const patches = new Int32Array(columns * rows * PATCH_FIELDS);
  for (let cell = 0, to = 0; to < patches.length; cell++, to += PATCH_FIELDS) {
    patches[to + PATCH_X] = Math.min(((cell % columns) + 0.5) * cellWidth, width - 1);
    patches[to + PATCH_Y] = Math.min((Math.floor(cell / columns) + 0.5) * cellHeight, height - 1);
    patches[to + PATCH_SIDE] = Math.max(Math.min(cellWidth, cellHeight), 5);
  }
  return patches;
}

/**
 * Altered ground was most likely reached by something whose motion was missed. So a region with much of it
 * takes its origin from a neighbour, if that one's was nearer to it in colour.
 */
function correctAltered(
  claims: Claims,
  graph: PieceGraph,
  { count, regionOf, centers }: Regions,
  lastCenters: Int32Array,
): void {
  const { origins, strengths } = claims;
  const stride = centers.length / count;
  const gapTo = (region: number, old: number): number => {
    let gap = 0;
    for (let field = CENTER_COLOR; field < stride; field++)
      gap += Math.abs(centers[region * stride + field] - lastCenters[old * stride + field]);
    return gap;
  };
  const least = new Float64Array(count);
  let isAny = false;
  for (let region = 0; region < count; region++) {
    if (origins[region] < 0 || claims.looseShare(region) <= DOUBTFUL_SHARE) continue;
    least[region] = gapTo(region, origins[region]);
    isAny = true;
  }
  for (let end = 0; isAny && end < 2 * graph.borderCount; end++) {
    const at = (end >> 1) * BORDER_FIELDS;
    const region = regionOf[graph.borders[at + (end & 1)]];
    if (least[region] === 0) continue;
    const neighbor = regionOf[graph.borders[at + (~end & 1)]];
    const gap = origins[neighbor] < 0 ? Infinity : gapTo(region, origins[neighbor]);
    if (gap >= least[region]) continue;
    least[region] = gap;
    origins[region] = origins[neighbor];
    strengths[region] = 0;
  }
}

/** After `divide`, each piece has one origin. */
export function claimsOfPieces(graph: PieceGraph, regions: Regions, lastCenters: Int32Array): Claims {
  const { count, sums, channels } = graph;
  const claims = new Claims(regions.count);
  const fields = sumStride(channels);
  for (let piece = 0, at = 0; piece < count; piece++, at += fields)
    claims.add(regions.regionOf[piece], sums[at + PIECE_CLUSTER] | 0, sums[at + SUM_COUNT]);
  correctAltered(claims, graph, regions, lastCenters);
  return claims;
}

/** A region too small to hold one of the traced pixels takes the origin of that nearest to its middle. */
export function claimsOfTraces(
  traces: Int32Array,
  { step, gridColumns, gridRows }: { step: number; gridColumns: number; gridRows: number },
  patches: Int32Array,
): Claims {
  const count = patches.length / PATCH_FIELDS;
  const claims = new Claims(count);
  for (let at = 0; at < 2 * gridColumns * gridRows; at += 2)
    if (traces[at] >= 0) claims.add(traces[at], traces[at + 1], 1);
  for (let region = 0, at = 0; region < count; region++, at += PATCH_FIELDS) {
    if (claims.neighbors[region] >= 0) continue;
    const column = Math.min(Math.floor(patches[at + PATCH_X] / step), gridColumns - 1);
    const row = Math.min(Math.floor(patches[at + PATCH_Y] / step), gridRows - 1);
    claims.add(region, traces[2 * (row * gridColumns + column) + 1], 1 / 8);
  }
  return claims;
}

/** Tells the passes after the merge where each region was. */
export function noteOrigins({ count, centers }: Regions, claims: Claims, { records, firstRecord }: Motions): void {
  const stride = centers.length / count;
  for (let region = 0; region < count; region++) {
    const old = claims.origins[region];
    const at = (firstRecord + old) * MOTION_FIELDS;
    const shift = (records[at + MOTION_SHIFT_X] << 17) | ((records[at + MOTION_SHIFT_Y] & 0xffff) << 1);
    const isFirm = records[at + MOTION_STATE] === FIRM && claims.looseShare(region) === 0;
    // No pixel is in region -2.
    centers[region * stride + CENTER_ORIGIN] = old < 0 ? -2 : old;
    centers[region * stride + CENTER_SHIFT] = old < 0 ? 0 : shift | +isFirm;
  }
}

/** Gives each patch the motion of its region's origin; failing that a neighbour's, or the camera's. */
export function noteMotion(
  patches: Int32Array,
  { origins, neighbors }: Claims,
  { records, firstRecord }: Motions,
): void {
  for (let region = 0; region < origins.length; region++) {
    const old = origins[region] < 0 ? neighbors[region] : origins[region];
    const at = old < 0 ? 0 : (firstRecord + old) * MOTION_FIELDS;
    patches[region * PATCH_FIELDS + PATCH_GUESS_X] = records[at + MOTION_X];
    patches[region * PATCH_FIELDS + PATCH_GUESS_Y] = records[at + MOTION_Y];
  }
}

/** Each old region's id goes to the new one that it has most claim to. The others get -1. */
export function inheritIds({ origins, strengths }: Claims, lastIds: Int32Array): Int32Array {
  const heirs = new Int32Array(lastIds.length).fill(-1);
  for (let region = 0; region < origins.length; region++) {
    const old = origins[region];
    if (old >= 0 && (heirs[old] < 0 || strengths[region] > strengths[heirs[old]])) heirs[old] = region;
  }
  const ids = new Int32Array(origins.length).fill(-1);
  for (let old = 0; old < heirs.length; old++) if (heirs[old] >= 0) ids[heirs[old]] = lastIds[old];
  return ids;
}
