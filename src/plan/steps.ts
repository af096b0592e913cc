// The steps of a run, as a caller sees them. A run that stops early is the same plan with its later passes left out.

import { checkChoice } from '../base/errors.js';
import type { StepName } from '../base/options.js';
import type { Constants } from './constants.js';
import type { MergeRule } from './merge-rule.js';
import { NO_SMOOTHING, type Smoothing } from './smoothing.js';

/** The parts of a plan that say how far it goes. */
interface Course extends Smoothing {
  constants: Constants;
  searches: number;
  merge: MergeRule | undefined;
}

export function stepsOf({ searches, merge, sweeps }: Course): StepName[] {
  const assignments = Array.from({ length: searches }, (_, index): StepName => `assign ${index + 1}`);
  return ['seed', ...assignments, ...(merge ? ['merge' as const] : []), ...(sweeps ? ['smooth' as const] : [])];
}

export function stopAfter<Plan extends Course>(step: StepName, plan: Plan): Plan {
  const steps = stepsOf(plan);
  const searches = steps.indexOf(checkChoice('stopAfter', step, steps));
  if (step === 'smooth') return plan;
  if (step === 'merge') return { ...plan, ...NO_SMOOTHING };
  // In place, since a copy would have another hidden class in V8, and slow every stage.
  const { clusterScaleX: regionScaleX, clusterScaleY: regionScaleY, clusterScaleZ: regionScaleZ } = plan.constants;
  Object.assign(plan.constants, { merged: 0, regionScaleX, regionScaleY, regionScaleZ });
  return { ...plan, searches, merge: undefined, sweeps: 0, pixelSweeps: 0 };
}
