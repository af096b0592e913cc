// How a frame continues from the last one. docs/video.md describes it.

import type { MergeBias } from '../graph/merge.js';
import type { Readback } from '../plan/buffers.js';
import { COUNT_CHANGED_TILES, COUNT_CUT_TILES } from '../plan/layout.js';
import type { MergeRule } from '../plan/merge-rule.js';
import { clusterPasses, extentOf, type PassSettings, pass, type Start, searchPasses } from '../plan/passes.js';
import { type Phase, type Phases, phasesOf } from '../plan/phases.js';
import type { Plan } from '../plan/plan.js';

/** Change that `hold` takes for noise, in units of colour at steadiness 1. */
const NOISE = { drift: 6.5, churn: 17, outlier: 48, margin: 16 };
/** Noise at lattice steps 1 and 2, against that on a coarser one, where a tile averages more pixels. */
const GRAIN = [2, 1.35];
/** A tile whose mean colour moves this far votes for a scene cut, and this share of the tiles makes one. */
const CUT_DRIFT = 24;
const CUT_SHARE = 0.45;
/**
 * The camera is taken to move, and the next frame holds nothing, when a frame let go of this share of
 * its tiles; and to go on moving while this share changes.
 */
const STARTS_MOVING = 0.6;
const KEEPS_MOVING = 0.15;
/** Pieces that shared a region in the last frame join at 0.5 of the cost, which is this to the power 1/4. */
const SAME_REGION_DISCOUNT = 1 / 16;

/** Frames with the same key leave buffers that mean the same. A mask's area moves three harmless constants. */
export function keyOf({ constants, merge, options }: Plan): string {
  const { method = 'fast', steadiness = 1 } = options;
  return JSON.stringify([
    method,
    steadiness,
    merge?.kind,
    { ...constants, speckArea: 0, vividArea: 0, regionScale: 0 },
  ]);
}

function limitsOf({ scale, method, constants, options: { steadiness = 1 } }: Plan): PassSettings {
  const noise = (units: number): number => Math.round(units * steadiness * scale.costUnit);
  // Most of the noise is in a and b, which the published methods weigh half as much.
  const grain = method.tuning ? (GRAIN[(1 << constants.shift) - 1] ?? 1) : 1;
  return {
    drift: noise(NOISE.drift * grain),
    churn: noise(NOISE.churn * grain),
    outlier: noise(NOISE.outlier * grain),
    margin: noise(NOISE.margin),
    cutDrift: Math.round(CUT_DRIFT * scale.costUnit),
  };
}

export function framePhases(plan: Plan, start: Start, frame: number): Phases {
  if (start === 'cold') return phasesOf(plan, start, clusterPasses(plan, true));
  const limits = limitsOf(plan);
  if (start === 'held') {
    const warm = { ...limits, warm: 1, accumulate: 1, frame };
    const release = [pass('update', { ...warm, reseed: 1 }), pass('lab', warm), pass('hold', warm), pass('seed', warm)];
    return phasesOf(plan, start, [...release, ...searchPasses(plan, warm)], warm);
  }
  const search = searchPasses(plan, { accumulate: 1 });
  // Here `hold` only counts the tiles that changed, and a quarter of them will do.
  const passes = [pass('lab'), pass('hold', { ...limits, step: 2 }), pass('update', { reseed: 1 }), ...search];
  // The published methods need longer to settle.
  return phasesOf(plan, start, plan.method.tuning ? passes : [...passes, pass('update'), ...search]);
}

/** How the frame after this one starts; 'cold' when this one is a scene cut, and must itself start again. */
export function judgeFrame({ constants }: Plan, { passes, start }: Phase, { counters }: Readback): Start {
  const hold = passes.find(({ stage }) => stage === 'hold');
  const [across, down] = hold ? extentOf(hold, constants) : [1, 1];
  if (counters[COUNT_CUT_TILES] / (across * down) > CUT_SHARE) return 'cold';
  const changed = counters[COUNT_CHANGED_TILES] / (across * down);
  return changed > (start === 'moving' ? KEEPS_MOVING : STARTS_MOVING) ? 'moving' : 'held';
}

/** The published rules have no count to trade against, and a bias would only make them swing. */
export function mergeBias({ kind }: MergeRule, lastRegions: Int32Array | undefined): MergeBias | undefined {
  return lastRegions && kind === 'count' ? { groups: lastRegions, discount: SAME_REGION_DISCOUNT } : undefined;
}
