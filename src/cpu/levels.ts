import type { Constants } from '../plan/constants.js';
import { moveListLength } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { Uses } from './arrays.js';

/** Labels in rows of `width`, each for a square of pixels. */
export interface Level {
  labels: Int32Array;
  width: number;
  height: number;
  /** Of each of its lists in `moves`. */
  listLength: number;
}

function levelOf(labels: Int32Array, { width, height }: Constants, step: number): Level {
  const columns = Math.ceil(width / step) | 0;
  return { labels, width: columns, height: Math.ceil(height / step) | 0, listLength: moveListLength(columns) };
}

/** The level that a pass reads, and the one that it writes. */
export interface Levels {
  from: Level;
  to: Level;
}

export function levelsOf({ labels, draft, constants }: Uses<'labels' | 'draft'>, pass: Pass): Levels {
  const { stage, step, swapped } = pass;
  return {
    from: levelOf(swapped ? labels : draft, constants, stage === 'refine' ? step : 2 * step),
    to: levelOf(swapped ? draft : labels, constants, step),
  };
}
