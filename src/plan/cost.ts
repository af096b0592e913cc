import type { SegmentOptions } from '../base/options.js';
import { METHODS } from './methods.js';

/** A search of every pixel takes about this many times as long as all of `fast`. */
const SEARCH_WORK = 3;
/** VLFeat's test usually stops it by then. */
const USUAL_ITERATIONS = 40;

/** Roughly how long a job takes on one CPU thread, in pixels of `fast`: about 10 ns each. */
export function cpuWork(
  pixels: number,
  { method = 'fast', iterations = METHODS[method].iterations }: SegmentOptions,
): number {
  if (METHODS[method].tuning) return pixels * (method === 'fast' ? 1 : 2.5);
  return pixels * SEARCH_WORK * Math.min(iterations, USUAL_ITERATIONS);
}
