import { numberSets } from '../connectivity/graph.js';
import { pieces } from '../cpu/pieces.js';
import { State } from '../cpu/state.js';
import type { Constants } from '../plan/constants.js';
import { pass } from '../plan/passes.js';
import type { LabelMap } from '../types.js';

/** Gives each 4-connected piece of equal values a label of its own. -1 stays masked. */
export function splitIntoPieces(values: Int32Array, width: number, height: number): LabelMap {
  const state = new State();
  state.constants = { latticeWidth: width } as Constants;
  state.clusters = values as Int32Array<ArrayBuffer>;
  for (const name of ['pieceOf', 'parents', 'areas', 'firstSamples'] as const)
    state[name] = new Int32Array(values.length);
  pieces(state, pass('pieces'), 0, height);
  const { pieceOf: labels, parents } = state;
  const count = numberSets(parents, state.strands);
  for (let pixel = 0; pixel < labels.length; pixel++) if (labels[pixel] >= 0) labels[pixel] = parents[labels[pixel]];
  return { labels, count, width, height };
}
