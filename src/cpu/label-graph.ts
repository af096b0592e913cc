import type { LabelMap, Samples } from '../base/types.js';
import { identity } from '../base/union-find.js';
import { BorderTable } from '../graph/border-table.js';
import type { PieceGraph } from '../graph/piece-graph.js';
import { asBytes } from '../input/raw-image.js';
import type { Pixels } from '../plan/backend.js';
import { sumStride } from '../plan/layout.js';
import { pass } from '../plan/passes.js';
import type { Plan } from '../plan/plan.js';
import { sourceArrays } from './arrays.js';
import { sumBorders } from './stages/borders.js';
import { convert } from './stages/convert.js';
import { lab } from './stages/lab.js';
import { measure } from './stages/measure.js';

/** The graph of regions that are already labelled, each as one piece. The plan's lattice must be every pixel. */
export function graphOfLabels({ labels, count }: LabelMap, pixels: Pixels, { constants, scaling }: Plan): PieceGraph {
  const { width, height, depth, channels, groups, levelLanes } = constants;
  const rows = height * depth;
  const samples = asBytes(pixels.source as Samples);
  const converted = new Uint8Array(constants.sampleBytes ? 2 * levelLanes * labels.length : 0);
  if (constants.sampleBytes)
    convert({ constants, samples, scaling, converted, halfway: converted }, pass('convert'), 0, rows);
  const features = new Uint16Array(4 * groups * labels.length);
  const pieceOf = new Int32Array(labels.length);
  // On such a lattice a feature is of one pixel alone, so slices need not be told apart.
  lab(
    {
      ...sourceArrays(constants.sampleBytes ? converted : samples, constants),
      mask: pixels.mask ?? new Uint8Array(0),
      constants,
      features,
      fresh: features,
      clusters: pieceOf,
      blocks: new Int32Array(0),
    },
    pass('lab'),
    0,
    rows,
  );
  pieceOf.set(labels);
  const pieceSums = new Float64Array(count * sumStride(channels));
  measure({ constants, features, pieceOf, parents: identity(count), pieceSums }, pass('measure'), 0, rows);
  const borderTable = new BorderTable();
  borderTable.reset(count, depth > 1);
  sumBorders(
    { constants, features, pieceOf, borderTable, terms: new Int32Array(3 * width + 1) },
    pass('borders'),
    0,
    rows,
  );
  return { count, channels, sums: pieceSums, borderCount: borderTable.count, borders: borderTable.borders };
}
