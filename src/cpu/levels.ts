import type { Constants } from '../plan/constants.js';
import { moveListLength } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { Uses } from './arrays.js';

/** One slice's labels in rows of `width`, each for a square of pixels. */
export interface Level {
  labels: Int32Array;
  width: number;
  height: number;
  /** Of each of its lists in `moves`. */
  listLength: number;
  /** The labels of the slices on either side: none, one or two. */
  adjacent: Int32Array[];
}

function levelOf(all: Int32Array, { width, height, depth }: Constants, step: number, slice: number): Level {
  const columns = Math.ceil(width / step) | 0;
  const rows = Math.ceil(height / step) | 0;
  const labelsAt = (z: number): Int32Array => (z ? all.subarray(z * columns * rows) : all);
  const adjacent = [slice - 1, slice + 1].filter((z) => z >= 0 && z < depth).map(labelsAt);
  return { labels: labelsAt(slice), width: columns, height: rows, listLength: moveListLength(columns), adjacent };
}

/** The level that a pass reads, and the one that it writes. */
export interface Levels {
  from: Level;
  to: Level;
}

export type LevelArrays = 'labels' | 'draft' | 'slice';

export function levelsOf({ labels, draft, constants, slice }: Uses<LevelArrays>, pass: Pass): Levels {
  const { stage, step, swapped } = pass;
  return {
    from: levelOf(swapped ? labels : draft, constants, stage === 'refine' ? step : 2 * step, slice),
    to: levelOf(swapped ? draft : labels, constants, step, slice),
  };
}
