// A review cuts a region up along new clusters, and lets the merge put it together again. That is how regions split,
// end and find new borders. It costs time and steadiness, so a region is reviewed only once enough has happened to it.

import type { MergeBias } from '../graph/merge.js';
import type { PieceGraph } from '../graph/piece-graph.js';
import type { Regions } from '../plan/backend.js';
import { CENTER_COLOR, PIECE_CLUSTER, sumStride } from '../plan/layout.js';
import {
  ALTERED,
  CARRIED_SHIFT,
  FIRM,
  MOTION_FIELDS,
  MOTION_STATE,
  PATCH_DUE,
  PATCH_FIELDS,
  PATCH_SIDE,
  UNDER_REVIEW,
} from '../plan/motion-layout.js';
import type { Plan } from '../plan/plan.js';
import type { Claims } from './claims.js';
import type { Motions } from './tracker.js';

/** A region's record: the reviews that it is owed; how much of it is lately new; then its side and first three channels at its last review. */
const OWED = 0;
const YOUTH = 1;
const SIDE = 2;
const COLOR = 3;
const FIELDS = 6;

/** Reviews that a region earns in a frame: always; if it is not firm; if all of it is uncovered or altered. */
const EARNS = { always: 1 / 128, unsettled: 1 / 8, loose: 4 };
const MOST_OWED = 2;
/** It also earns one when its side has changed by this share, or its colour by these units. */
const SIDE_CHANGE = 0.15;
const COLOR_CHANGE = 6;
/** A region is young, and still finding its shape, while this share of it is new. New ground counts less by the frame. */
const LEAST_YOUTH = 0.3;
const YOUTH_LEFT = 0.85;
/** On the fourth power of the cost of joining two pieces of one region: about 0.38, 0.12 and 0.35 of the cost. */
const DISCOUNT = { young: 0.02, firm: 0.0002, other: 0.015 };

/** The last frame's records, and what became of its regions. */
export interface Lineage {
  records: Float64Array;
  claims: Claims;
  motions: Motions;
}

/** Marks in `patches` the regions to review in the next frame, and returns their records. */
export function scheduleReviews(
  patches: Int32Array,
  { count, centers }: Regions,
  plan: Plan,
  lineage?: Lineage,
): Float64Array {
  const records = new Float64Array(FIELDS * count);
  const stride = centers.length / count;
  const colorLimit = COLOR_CHANGE * plan.scale.costUnit;
  for (let region = 0, to = 0; region < count; region++, to += FIELDS) {
    const side = patches[region * PATCH_FIELDS + PATCH_SIDE];
    const color = region * stride + CENTER_COLOR;
    const old = lineage ? lineage.claims.origins[region] : -1;
    // A first frame's regions start at scattered points of the wait, so their reviews do not come at once.
    let owed = lineage ? MOST_OWED : (region * 0.618) % 1;
    let youth = lineage ? 1 : 0;
    let isReviewed = true;
    if (lineage && old >= 0) {
      const { records: last, motions, claims } = lineage;
      const from = FIELDS * old;
      const state = motions.records[(motions.firstRecord + old) * MOTION_FIELDS + MOTION_STATE];
      isReviewed = (state & UNDER_REVIEW) !== 0;
      youth = last[from + YOUTH] * YOUTH_LEFT + claims.looseShare(region);
      owed = Math.max(last[from + OWED] - +isReviewed, 0) + (state & FIRM ? EARNS.always : EARNS.unsettled);
      owed += EARNS.loose * claims.looseShare(region);
      let colorChange = 0;
      for (let channel = 0; channel < 3; channel++)
        colorChange += Math.abs(centers[color + channel] - last[from + COLOR + channel]);
      if (!isReviewed && (colorChange > colorLimit || Math.abs(side - last[from + SIDE]) > SIDE_CHANGE * side + 1))
        owed = Math.max(owed, 1);
      for (let field = SIDE; field < FIELDS; field++) records[to + field] = last[from + field];
    }
    records[to + YOUTH] = youth;
    records[to + OWED] = Math.min(owed, MOST_OWED);
    patches[region * PATCH_FIELDS + PATCH_DUE] = +(owed >= 1);
    if (!isReviewed) continue;
    records[to + SIDE] = side;
    for (let channel = 0; channel < 3; channel++) records[to + COLOR + channel] = centers[color + channel];
  }
  return records;
}

export function withAllDue(patches: Int32Array): Int32Array {
  return patches.map((value, at) => (at % PATCH_FIELDS === PATCH_DUE ? 1 : value));
}

/** The pieces of an old region, and the ground uncovered beside it, join cheaply. Altered ground is free to go. */
export function mergeBias({ count, sums, channels }: PieceGraph, records: Float64Array, motions: Motions): MergeBias {
  const fields = sumStride(channels);
  const groups = new Int32Array(count);
  for (let piece = 0; piece < count; piece++) {
    const carried = sums[piece * fields + PIECE_CLUSTER];
    groups[piece] = carried & ALTERED ? -1 : (carried >> CARRIED_SHIFT) - 1;
  }
  const discounts = new Float64Array(records.length / FIELDS);
  for (let old = 0; old < discounts.length; old++) {
    const isFirm = motions.records[(motions.firstRecord + old) * MOTION_FIELDS + MOTION_STATE] & FIRM;
    discounts[old] =
      records[FIELDS * old + YOUTH] > LEAST_YOUTH ? DISCOUNT.young : isFirm ? DISCOUNT.firm : DISCOUNT.other;
  }
  return { groups, discounts };
}
