// The passes that find how each block and region of the last frame has moved.

import type { Constants } from '../plan/constants.js';
import { WORKGROUP } from '../plan/layout.js';
import { MOST_POINTS, SUBPIXELS, WHOLE_SLACK, WIDE_SIDE } from '../plan/motion-layout.js';
import { type Pass, type PassSettings, pass } from '../plan/passes.js';
import type { Plan } from '../plan/plan.js';

/** The fastest motion that is searched for, as a share of the frame's longer side. */
const FASTEST = 0.04;
/** The side of the finest blocks, in points of the sketch, and that of a block over its children's. */
const BLOCK_POINTS = 12;
const LEVEL_RATIO = 3;
/** Points each way by which a patch is matched, and the threads that share them on the GPU. See `WORKGROUP_POINTS`. */
const PATCHES = {
  camera: { points: MOST_POINTS, lanes: WORKGROUP },
  coarse: { points: 8, lanes: 64 },
  finest: { points: 6, lanes: 16 },
  region: { points: 5, lanes: 8 },
};
/** A sketch has at least this many points across a region, and one in each square of 8 pixels. */
const LEAST_POINTS_ACROSS = 3.5;
/** The mean mismatch that counts as noise at steadiness 1, at most, in sixteenths of a grey. */
const NOISE = 128;

/** Square blocks that cover the last frame's window, and where their records start. */
export interface BlockLevel {
  side: number;
  columns: number;
  rows: number;
  firstRecord: number;
  /** Without those that the window's edge cuts to under half. */
  fullColumns: number;
  fullRows: number;
  /** How a block is matched, and the distinct points that this gives a whole one. */
  patch: PassSettings;
  points: number;
}

export interface MotionSearch {
  /** From the camera's one block to the finest. */
  levels: BlockLevel[];
  /** Where the regions' records start, and how many there are in all. */
  firstRecord: number;
  records: number;
  passes: Pass[];
  /** What later passes need to look back into the last frame. */
  settings: PassSettings;
}

function sketchShiftOf({ shape, grid }: Plan): number {
  const side = Math.sqrt(shape.area / Math.max(grid.target, 1));
  return Math.min(Math.max(31 - Math.clz32(side / LEAST_POINTS_ACROSS), 0), 3);
}

/** The settings of a pass that visits each square of this frame's sketch. */
export function sketchGrid(plan: Plan): { step: number; gridColumns: number; gridRows: number } {
  const step = 1 << sketchShiftOf(plan);
  return { step, gridColumns: Math.ceil(plan.shape.width / step), gridRows: Math.ceil(plan.shape.height / step) };
}

function levelsOf({ width, height }: Constants, sketchShift: number): BlockLevel[] {
  const longer = Math.max(width, height);
  const sides = [Math.min(BLOCK_POINTS << sketchShift, Math.max(longer >> 3, 4 << sketchShift))];
  while (sides[0] * LEVEL_RATIO * 2 < longer) sides.unshift(sides[0] * LEVEL_RATIO);
  let firstRecord = 0;
  return [longer, ...sides].map((side, depth) => {
    const patch = depth === 0 ? PATCHES.camera : depth === sides.length ? PATCHES.finest : PATCHES.coarse;
    const level = {
      side,
      columns: Math.ceil(width / side),
      rows: Math.ceil(height / side),
      firstRecord,
      fullColumns: Math.round(width / side),
      fullRows: Math.round(height / side),
      patch,
      points: Math.min(patch.points, side >> sketchShift) ** 2,
    };
    firstRecord += level.columns * level.rows;
    return level;
  });
}

/** Labels move by whole pixels, so motion is rounded up or down in turn, by the golden ratio's sequence. */
function ditherOf(frame: number): number {
  return WHOLE_SLACK + ((((frame * 40503) & 0xffff) * (SUBPIXELS - 2 * WHOLE_SLACK)) >> 16);
}

const parentSettings = ({ side, columns, rows, firstRecord }: BlockLevel): PassSettings => ({
  parentSide: side,
  parentColumns: columns,
  parentRows: rows,
  parentRecord: firstRecord,
});

export function planMotionSearch(plan: Plan, lastPlan: Plan, regions: number, frame: number): MotionSearch {
  const { constants, options } = plan;
  const last = lastPlan.constants;
  const lastShift = sketchShiftOf(lastPlan);
  const levels = levelsOf(last, lastShift);
  const finest = levels[levels.length - 1];
  const firstRecord = finest.firstRecord + finest.columns * finest.rows;
  const common: PassSettings = {
    lastShift,
    lastWidth: last.width,
    lastHeight: last.height,
    lastLeft: last.left - constants.left,
    lastTop: last.top - constants.top,
    noise: Math.round(NOISE * (options.steadiness ?? 1)),
    dither: ditherOf(frame),
  };
  // A small window cannot show a long move.
  const fastest = Math.min(FASTEST * Math.max(last.frameWidth, last.frameHeight), levels[0].side / 2);
  const passes = levels.map((level, depth) =>
    pass('match', {
      ...common,
      ...(depth > 0 && parentSettings(levels[depth - 1])),
      gridColumns: level.columns,
      gridRows: level.rows,
      blockSide: level.side,
      firstRecord: level.firstRecord,
      reach: Math.ceil(fastest / (WIDE_SIDE >> 1)),
      ...level.patch,
    }),
  );
  const settings = { ...common, ...parentSettings(finest), firstRecord };
  if (regions > 0) passes.push(pass('match', { ...settings, gridColumns: 1, gridRows: regions, ...PATCHES.region }));
  return { levels, firstRecord, records: firstRecord + regions, passes, settings };
}
