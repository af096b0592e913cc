// How a frame continues from the last one. docs/video.md describes it.

import type { Range } from '../base/types.js';
import type { Readback } from '../plan/buffers.js';
import { COUNT_CHANGED_TILES } from '../plan/layout.js';
import { MOTION_FIELDS } from '../plan/motion-layout.js';
import { clusterPasses, extentOf, type Pass, type PassSettings, pass, searchPasses } from '../plan/passes.js';
import { type Phase, type Phases, phasesOf } from '../plan/phases.js';
import type { Plan } from '../plan/plan.js';
import { type MotionSearch, sketchGrid } from './motion-passes.js';

/**
 * Where a frame's pieces come from: from seeds, as a still's do; from the last frame's regions, moved; from its
 * centres alone, while most of the picture moves; or from its centres and all that has not changed.
 */
export type Start = 'seeded' | 'carried' | 'moving' | 'held';

/** Change that `hold` takes for noise, in units of colour at steadiness 1. */
const NOISE = { drift: 6.5, churn: 17, outlier: 48 };
/** Noise at lattice steps 1 and 2, against that on a coarser one, where a tile averages more pixels. */
const GRAIN = [2, 1.35];
/** A tile whose mean colour moves this far has something new in it. */
const REPLACED_DRIFT = 24;
/**
 * The camera is taken to move, and the next frame holds nothing, when a frame let go of this share of
 * its tiles; and to go on moving while this share changes.
 */
const STARTS_MOVING = 0.6;
const KEEPS_MOVING = 0.15;

/** At steadiness 1: the units of colour by which a border must gain to leave where motion put it. */
const MARGIN = 5;
/** At steadiness 1: a carried sample whose bytes change by this much in all, beyond the camera's mismatch, is altered. */
const ALTERED_BYTES = 24;

/** A measured range is kept until one of its ends has moved by this share of it. */
const RANGE_SLACK = 1 / 8;

/** Extremes wander from frame to frame, and a new range would change every colour. */
export function steadyRanges(measured: readonly Range[], last: readonly Range[] = []): readonly Range[] {
  if (measured.length !== last.length) return measured;
  return measured.map((range, band) => {
    const [low, high] = last[band];
    return Math.max(Math.abs(range[0] - low), Math.abs(range[1] - high)) <= RANGE_SLACK * (high - low)
      ? last[band]
      : range;
  });
}

/** Frames with the same key belong to one video. Masks, missing pixels and ranges may differ. */
export function videoKey({ shape, options }: Plan): string {
  const { method = 'fast', connectivity = true, superpixels, regionSize, compactness, minRegionSize, sigma } = options;
  const choices = [method, connectivity, superpixels, regionSize, compactness, minRegionSize, sigma, shape.spacing];
  return JSON.stringify([shape.frameWidth, shape.frameHeight, shape.channels, shape.raw, choices]);
}

/** Frames with the same key leave clusters that mean the same. A mask's area and a range move harmless constants. */
export function clusterKey({ constants }: Plan): string {
  return JSON.stringify({ ...constants, speckArea: 0, regionScaleX: 0, regionScaleY: 0, zeroFirst: 0, zeroOthers: 0 });
}

/** Carried regions need a merge that keeps their count, and cells that can be divided. Other clusters are tied to the grid. */
export const carriesRegions = ({ constants }: Plan): boolean => constants.outlierGap > 0;

function steps({ scale, options: { steadiness = 1 } }: Plan, units: number): number {
  return Math.round(units * steadiness * scale.costUnit);
}

function gridPasses(plan: Plan, start: 'moving' | 'held', frame: number): Pass[] {
  const { scale, method, constants } = plan;
  // Most of the noise is in a and b, which the published methods weigh half as much.
  const grain = method.tuning ? (GRAIN[(1 << constants.shift) - 1] ?? 1) : 1;
  const limits = {
    drift: steps(plan, NOISE.drift * grain),
    churn: steps(plan, NOISE.churn * grain),
    outlier: steps(plan, NOISE.outlier * grain),
    replacedDrift: Math.round(REPLACED_DRIFT * scale.costUnit),
  };
  if (start === 'held') {
    const warm = { ...limits, warm: 1, accumulate: 1, frame };
    const release = [pass('update', { ...warm, reseed: 1 }), pass('lab', warm), pass('hold', warm), pass('seed', warm)];
    return [...release, ...searchPasses(plan, warm)];
  }
  const search = searchPasses(plan, { accumulate: 1 });
  // Here `hold` only counts the tiles that changed, and a quarter of them will do.
  const passes = [pass('lab'), pass('hold', { ...limits, step: 2 }), pass('update', { reseed: 1 }), ...search];
  // The published methods need longer to settle.
  return method.tuning ? passes : [...passes, pass('update'), ...search];
}

function clusteringOf(plan: Plan, start: Start, frame: number, lookBack: PassSettings): Pass[] {
  if (start === 'seeded') return clusterPasses(plan, !carriesRegions(plan));
  if (start !== 'carried') return gridPasses(plan, start, frame);
  const [lab, ...clustering] = clusterPasses(plan, false);
  return [lab, pass('carry', { ...lookBack, step: 1 << plan.constants.shift }), ...clustering, pass('divide')];
}

/** `search` is absent for a frame that owes nothing to the last one. */
export function framePhases(plan: Plan, start: Start, frame: number, search?: MotionSearch): Phases {
  const outlier = Math.round(16 * ALTERED_BYTES * (plan.options.steadiness ?? 1));
  const lookBack = { ...search?.settings, outlier };
  const grid = sketchGrid(plan);
  const isTraced = !!search && start !== 'carried';
  const keepsBorders = start === 'carried' || (start === 'held' && !plan.merge);
  const { first, last } = phasesOf(
    plan,
    [pass('sketch', grid), ...(search?.passes ?? []), ...clusteringOf(plan, start, frame, lookBack)],
    keepsBorders ? { ...lookBack, warm: 1, margin: steps(plan, MARGIN) } : {},
  );
  const points = grid.gridColumns * grid.gridRows;
  const samples = plan.constants.latticeWidth * plan.constants.latticeHeight;
  const isOnGrid = start === 'held' || start === 'moving';
  first.lengths = last.lengths = {
    sketch: points,
    motions: search ? search.records * MOTION_FIELDS : 0,
    carried: start === 'carried' ? samples : 0,
    fresh: isOnGrid ? 4 * plan.constants.groups * (samples + plan.constants.plainOffset) : 0,
    traces: isTraced ? 2 * points : 0,
  };
  if (isOnGrid) first.clears = start === 'held' ? ['counters'] : ['counters', 'tiles'];
  // A speck that joined a neighbour would give its piece a second origin. The merge takes them all.
  if (start === 'carried') first.passes = first.passes.filter(({ stage }) => stage !== 'absorb');
  if (search) first.reads.push('motions');
  if (isTraced) {
    // Before `number`, which on the GPU writes over the source.
    last.passes.splice(-1, 0, pass('trace', { ...lookBack, ...grid }));
    last.reads.push('traces');
  }
  return { first, last };
}

/** How clusters on the grid start in the frame after this one. */
export function nextStart({ constants }: Plan, start: Start, { passes }: Phase, { counters }: Readback): Start {
  if (start === 'carried') return 'seeded';
  const hold = passes.find(({ stage }) => stage === 'hold');
  const [across, down] = hold ? extentOf(hold, constants) : [1, 1];
  const changed = counters[COUNT_CHANGED_TILES] / (across * down);
  return changed > (start === 'moving' ? KEEPS_MOVING : STARTS_MOVING) ? 'moving' : 'held';
}
