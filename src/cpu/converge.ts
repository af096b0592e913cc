import type { Pass } from '../plan/passes.js';
import type { State } from './state.js';

/** VLFeat's test: stop once an iteration gains under 1e-5 of all that has been gained. */
export function converge(state: State, { phase }: Pass): void {
  if (state.converged) return;
  const { energy, firstEnergy, lastEnergy } = state;
  if (phase === 0) state.firstEnergy = energy;
  else state.converged = energy > lastEnergy || lastEnergy - energy < Math.ceil((firstEnergy - energy) / 100000);
  state.lastEnergy = energy;
  state.energy = 0;
}
