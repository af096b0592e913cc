import type { Size } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { numberSets } from '../base/union-find.js';
import { findFragments, joinAcross } from '../cpu/stages/pieces.js';
import { pass } from '../plan/passes.js';
import { sizeOf } from './check.js';

/** Gives each piece of equal values, 4-connected or in a volume 6-connected, a label of its own. -1 stays masked. */
export function splitIntoPieces(values: Int32Array, size: Size): LabelMap {
  const { width, height, depth = 1 } = size;
  const rows = height * depth;
  const [labels, parents, areas, firstSamples] = [0, 0, 0, 0].map(() => new Int32Array(values.length));
  const fragmentCounts = new Int32Array(1);
  const band = { index: 0, firstRow: 0, endRow: rows };
  const arrays = { subclusters: values, pieceOf: labels, parents, areas, firstSamples, fragmentCounts, band };
  findFragments({ ...arrays, constants: { latticeWidth: width, latticeHeight: height } }, pass('pieces'), 0, rows);
  if (depth > 1) joinAcross(arrays, width * height, values.length, width * height);
  const count = numberSets(parents, fragmentCounts[0]);
  for (let pixel = 0; pixel < labels.length; pixel++) if (labels[pixel] >= 0) labels[pixel] = parents[labels[pixel]];
  return { labels, count, ...sizeOf(size) };
}
