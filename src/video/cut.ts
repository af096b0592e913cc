import { MOTION_FIELDS, MOTION_GREY_AFTER, MOTION_GREY_BEFORE, MOTION_MISMATCH } from '../plan/motion-layout.js';
import type { BlockLevel } from './motion-passes.js';

/** The coarsest level with this many blocks is judged: small blocks find a likeness anywhere. */
const LEAST_BLOCKS = 40;
/** Frames of one scene correlate by more than this. */
const LEAST_CORRELATION = 0.7;
/** Noise alone gives steps whose mean square, times a block's points, is 1.6 squared mismatches. A cut needs this many. */
const LEAST_STEPS = 5;

/**
 * Whether two frames show different scenes. It correlates the steps in grey from block to block, before and after
 * their motion, so neither brightness nor contrast matters.
 */
export function isCut(motions: Int32Array, levels: BlockLevel[]): boolean {
  const { columns, firstRecord, fullColumns, fullRows, points } =
    levels.find((level) => level.columns * level.rows >= LEAST_BLOCKS) ?? levels[levels.length - 1];
  let [before, after, product, noise] = [0, 0, 0, 0];
  const addStep = (at: number, from: number): void => {
    const one = motions[at + MOTION_GREY_BEFORE] - motions[from + MOTION_GREY_BEFORE];
    const other = motions[at + MOTION_GREY_AFTER] - motions[from + MOTION_GREY_AFTER];
    before += one * one;
    after += other * other;
    product += one * other;
    // A change of the whole block's brightness is no noise.
    const offset = Math.abs(motions[at + MOTION_GREY_AFTER] - motions[at + MOTION_GREY_BEFORE]);
    const rest = Math.max(motions[at + MOTION_MISMATCH] - offset, 0);
    noise += rest * rest;
  };
  for (let row = 0; row < fullRows; row++) {
    for (let column = 0; column < fullColumns; column++) {
      const at = (firstRecord + row * columns + column) * MOTION_FIELDS;
      if (column > 0) addStep(at, at - MOTION_FIELDS);
      if (row > 0) addStep(at, at - columns * MOTION_FIELDS);
    }
  }
  const isAboveNoise = points * Math.max(before, after) > LEAST_STEPS * noise;
  return isAboveNoise && product <= LEAST_CORRELATION * Math.sqrt(before * after);
}
