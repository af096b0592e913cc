import type { LabelMap } from '../base/types.js';
import { numberSets } from '../base/union-find.js';
import { findFragments } from '../cpu/stages/pieces.js';
import { pass } from '../plan/passes.js';

/** Gives each 4-connected piece of equal values a label of its own. -1 stays masked. */
export function splitIntoPieces(values: Int32Array, width: number, height: number): LabelMap {
  const [labels, parents, areas, firstSamples] = [0, 0, 0, 0].map(() => new Int32Array(values.length));
  const fragmentCounts = new Int32Array(1);
  const band = { index: 0, firstRow: 0, endRow: height };
  const arrays = { subclusters: values, pieceOf: labels, parents, areas, firstSamples, fragmentCounts, band };
  findFragments({ ...arrays, constants: { latticeWidth: width } }, pass('pieces'), 0, height);
  const count = numberSets(parents, fragmentCounts[0]);
  for (let pixel = 0; pixel < labels.length; pixel++) if (labels[pixel] >= 0) labels[pixel] = parents[labels[pixel]];
  return { labels, count, width, height };
}
