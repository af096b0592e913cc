import type { Stage } from '../plan/passes.js';
import { blur } from './stages/blur.js';
import { carry } from './stages/carry.js';
import { converge } from './stages/converge.js';
import { divide } from './stages/divide.js';
import { hold } from './stages/hold.js';
import { match } from './stages/match.js';
import { rim } from './stages/rim.js';
import { sketch } from './stages/sketch.js';
import { trace } from './stages/trace.js';
import type { Step } from './steps.js';

/** The stages that steps.ts leaves out, so that a page's first result need not wait for them. */
export const RARE_STEPS: Partial<Record<Stage, Step[]>> = {
  blur: [{ rows: blur }],
  hold: [{ rows: hold }],
  sketch: [{ rows: sketch }],
  match: [{ rows: match }],
  carry: [{ rows: carry }],
  divide: [{ rows: divide }],
  trace: [{ rows: trace }],
  converge: [{ once: converge }],
  rim: [{ rows: rim }],
};
