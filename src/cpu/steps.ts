import type { Lifetime } from '../plan/buffers.js';
import type { Pass, Stage } from '../plan/passes.js';
import type { Arrays, RowsStep } from './arrays.js';
import { MOVE_TURNS, takeOuterTurn } from './moves.js';
import { chooseHosts, joinHosts, sumAreas } from './stages/absorb.js';
import { assign } from './stages/assign.js';
import { blur } from './stages/blur.js';
import { borders, gatherBorders } from './stages/borders.js';
import { carry } from './stages/carry.js';
import { converge } from './stages/converge.js';
import { convert } from './stages/convert.js';
import { divide } from './stages/divide.js';
import { expand } from './stages/expand.js';
import { fill } from './stages/fill.js';
import { hold } from './stages/hold.js';
import { interpolate } from './stages/interpolate.js';
import { lab } from './stages/lab.js';
import { match } from './stages/match.js';
import { finishPieces, measure, numberPieces } from './stages/measure.js';
import { number } from './stages/number.js';
import { outliers } from './stages/outliers.js';
import { paint } from './stages/paint.js';
import { findFragments, joinBands } from './stages/pieces.js';
import { refine } from './stages/refine.js';
import { rim } from './stages/rim.js';
import { seed } from './stages/seed.js';
import { sketch } from './stages/sketch.js';
import { trace } from './stages/trace.js';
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

export const STEPS: Record<Stage, Step[]> = {
  convert: [{ rows: convert }],
  blur: [{ rows: blur }],
  lab: [{ rows: lab }],
  seed: [{ rows: seed }],
  hold: [{ rows: hold }],
  sketch: [{ rows: sketch }],
  match: [{ rows: match }],
  carry: [{ rows: carry }],
  divide: [{ rows: divide }],
  trace: [{ rows: trace }],
  assign: [{ rows: assign }],
  fill: [{ rows: fill }],
  update: [{ rows: update }],
  converge: [{ once: converge }],
  outliers: [{ rows: outliers }],
  pieces: [{ rows: findFragments }, { once: joinBands }],
  absorb: [{ once: sumAreas }, { rows: chooseHosts }, { once: joinHosts }],
  measure: [{ once: numberPieces }, { reserve: 'graph' }, { rows: measure }, { once: finishPieces }],
  borders: [{ rows: borders }, { once: gatherBorders }],
  paint: [{ rows: paint }],
  expand: [{ rows: expand }, ...MOVES],
  interpolate: [{ rows: interpolate }],
  refine: [{ rows: refine }, ...MOVES],
  rim: [{ rows: rim }],
  number: [{ whole: number }],
};
