import { checkInteger } from '../errors.js';

/** The bands to read, counted from 0, of a file that has `count`. `bands` counts from 1; the default is all. */
export function chooseBands(bands: readonly number[] | undefined, count: number): number[] {
  if (!bands) return Array.from({ length: count }, (_, band) => band);
  return bands.map((band) => checkInteger('bands', band, 1, count) - 1);
}
