import type { LabelMap } from '../base/types.js';
import { findFragments } from '../cpu/stages/pieces.js';
import { numberSets } from '../graph/union-find.js';
import { COUNT_FRAGMENTS, COUNTERS } from '../plan/layout.js';
import { pass } from '../plan/passes.js';

/** Gives each 4-connected piece of equal values a label of its own. -1 stays masked. */
export function splitIntoPieces(values: Int32Array, width: number, height: number): LabelMap {
  const [labels, parents, areas, firstSamples] = [0, 0, 0, 0].map(() => new Int32Array(values.length));
  const counters = new Float64Array(COUNTERS);
  const band = { firstRow: 0, endRow: height };
  const arrays = { clusters: values, pieceOf: labels, parents, areas, firstSamples, counters, band };
  findFragments({ ...arrays, constants: { latticeWidth: width } }, pass('pieces'), 0, height);
  const count = numberSets(parents, counters[COUNT_FRAGMENTS]);
  for (let pixel = 0; pixel < labels.length; pixel++) if (labels[pixel] >= 0) labels[pixel] = parents[labels[pixel]];
  return { labels, count, width, height };
}
