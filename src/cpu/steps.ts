import type { Lifetime } from '../plan/buffers.js';
import type { Pass, Stage } from '../plan/passes.js';
import type { Arrays, RowsStep } from './arrays.js';
import { MOVE_TURNS, takeOuterTurn } from './moves.js';
import { chooseHosts, joinHosts, sumAreas } from './stages/absorb.js';
import { assign } from './stages/assign.js';
import { borders, gatherBorders } from './stages/borders.js';
import { convert } from './stages/convert.js';
import { expand } from './stages/expand.js';
import { fill } from './stages/fill.js';
import { interpolate } from './stages/interpolate.js';
import { lab } from './stages/lab.js';
import { finishPieces, measure, numberPieces } from './stages/measure.js';
import { number } from './stages/number.js';
import { outliers } from './stages/outliers.js';
import { paint } from './stages/paint.js';
import { findFragments, joinBands } from './stages/pieces.js';
import { refine } from './stages/refine.js';
import { seed } from './stages/seed.js';
import { update } from './stages/update.js';

/**
 * A stage is a list of steps. The bands of a `rows` step may run in any order, or at once: none reads what
 * another writes. A `once` step joins the bands up, on the calling thread. So does a
 * `whole` step, as one band: only that thread can reach the caller's array.
 */
export type Step =
  | { rows: RowsStep<keyof Arrays> }
  | { once(arrays: Arrays, pass: Pass): void }
  | { whole: RowsStep<keyof Arrays> }
  | { reserve: Lifetime };

const MOVES: Step[] = /* @__PURE__ */ Array.from({ length: MOVE_TURNS }, (_, turn) => ({
  rows: takeOuterTurn(turn),
}));

/** The rest are in rare-steps.ts. */
export const STEPS: Partial<Record<Stage, Step[]>> = {
  convert: [{ rows: convert }],
  lab: [{ rows: lab }],
  seed: [{ rows: seed }],
  assign: [{ rows: assign }],
  fill: [{ rows: fill }],
  update: [{ rows: update }],
  outliers: [{ rows: outliers }],
  pieces: [{ rows: findFragments }, { once: joinBands }],
  absorb: [{ once: sumAreas }, { rows: chooseHosts }, { once: joinHosts }],
  measure: [{ once: numberPieces }, { reserve: 'graph' }, { rows: measure }, { once: finishPieces }],
  borders: [{ rows: borders }, { once: gatherBorders }],
  paint: [{ rows: paint }],
  expand: [{ rows: expand }, ...MOVES],
  interpolate: [{ rows: interpolate }],
  refine: [{ rows: refine }, ...MOVES],
  number: [{ whole: number }],
};
