// How the stages run on a volume. Most take its rows as they lie, slice after slice. Those that work on a picture
// are shown one slice at a time.

import type { Constants } from '../plan/constants.js';
import { extentOf, type Stage, skipsSlices } from '../plan/passes.js';
import { type Arrays, type RowsStep, sourceArrays } from './arrays.js';
import { joinAcross } from './stages/pieces.js';
import type { Step } from './steps.js';

type Rows = RowsStep<keyof Arrays>;

/** The arrays that go by pixel or by sample, from one slice on. The levels of labels find their own. */
function sliceOf(arrays: Arrays, slice: number): Partial<Arrays> {
  const { width, height, latticeWidth, latticeHeight, groups, byteChannels, levelLanes } = arrays.constants;
  const source = arrays.constants.sampleBytes ? arrays.converted : arrays.samples;
  const sliceBytes = width * height * (byteChannels || 2 * levelLanes);
  const sample = slice * latticeWidth * latticeHeight;
  return {
    ...sourceArrays(source.subarray(slice * sliceBytes, (slice + 1) * sliceBytes), arrays.constants),
    features: arrays.features.subarray(4 * groups * sample),
    clusters: arrays.clusters.subarray(sample),
    mask: arrays.mask.subarray(sample),
    moves: arrays.sliceMoves,
    slice,
  };
}

/** Runs the first step on the rows, and the others on each slice that those rows finish. A slice is its own band. */
export function bySlice(first: Rows, ...others: Rows[]): Rows {
  return (arrays, pass, firstRow, endRow) => {
    const [, rows] = extentOf(pass, arrays.constants);
    const { bytes, levels, features, clusters, mask, moves, band } = arrays;
    for (let index = Math.floor(firstRow / rows); index * rows < endRow; index++) {
      const slice = skipsSlices(pass, arrays.constants) ? 2 * index + pass.phase : index;
      const end = Math.min(endRow - index * rows, rows);
      // In place, since a copy would have another hidden class in V8, and slow every stage.
      Object.assign(arrays, sliceOf(arrays, slice), { band: { index: 0, firstRow: 0, endRow: rows } });
      first(arrays, pass, Math.max(firstRow - index * rows, 0), end);
      for (const step of end === rows ? others : []) step(arrays, pass, 0, rows);
      Object.assign(arrays, { bytes, levels, features, clusters, mask, moves, band, slice: 0 });
    }
  };
}

/** Unites the fragments that meet from slice to slice. */
function joinSlices(
  arrays: Pick<Arrays, 'subclusters' | 'pieceOf' | 'parents'> & {
    constants: Pick<Constants, 'latticeWidth' | 'latticeHeight'>;
  },
  _pass: unknown,
  firstRow: number,
  endRow: number,
): void {
  const { latticeWidth, latticeHeight } = arrays.constants;
  const plane = latticeWidth * latticeHeight;
  joinAcross(arrays, Math.max(firstRow * latticeWidth, plane), endRow * latticeWidth, plane);
}

const PICTURE_STAGES: Stage[] = ['lab', 'assign', 'fill', 'refine', 'expand', 'interpolate'];

/** A stage's steps for a volume, given those for a picture. */
export function volumeSteps(stage: Stage, steps: Step[]): Step[] {
  if (stage === 'pieces') return [steps[0], { whole: joinSlices }];
  if (!PICTURE_STAGES.includes(stage)) return steps;
  const [first, ...others] = steps.flatMap((step) => ('rows' in step ? step.rows : []));
  return [{ rows: bySlice(first, ...others) }];
}
