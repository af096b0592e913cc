import { CONVERGED, ENERGY, FIRST_ENERGY, LAST_ENERGY } from '../../plan/layout.js';
import type { Pass } from '../../plan/passes.js';
import { totalOf, type Uses } from '../arrays.js';

/** VLFeat's test: stop once an iteration gains under 1e-5 of all that has been gained. */
export function converge({ counters, threads }: Uses<'counters' | 'threads'>, { phase }: Pass): void {
  if (counters[CONVERGED]) return;
  const energy = totalOf(threads, ENERGY);
  const last = counters[LAST_ENERGY];
  if (phase === 0) counters[FIRST_ENERGY] = energy;
  const converged =
    phase > 0 && (energy > last || last - energy < Math.ceil((counters[FIRST_ENERGY] - energy) / 100000));
  counters[LAST_ENERGY] = energy;
  for (const other of threads) {
    other.counters[CONVERGED] = +converged;
    other.counters[ENERGY] = 0;
  }
}
