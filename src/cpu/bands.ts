import { inSlices, type Work } from '../base/pacer.js';
import type { Constants } from '../plan/constants.js';
import { MOST_BANDS } from '../plan/layout.js';
import { extentOf, type Pass, sliceCount } from '../plan/passes.js';
import type { Arrays, Band, RowsStep } from './arrays.js';

/** Several to a thread, so that one that starts late or has other work just takes fewer. */
const BANDS_PER_THREAD = 4;

export function bandsOf(pass: Pass, constants: Constants, threads: number): Band[] {
  const [, rows] = extentOf(pass, constants);
  // A volume's rows run on from slice to slice, and its bands are whole slices.
  const [parts, partRows] =
    constants.depth > 1 && pass.stage !== 'rim' ? [sliceCount(pass, constants), rows] : [rows, 1];
  const count = threads === 1 ? 1 : Math.min(BANDS_PER_THREAD * threads, parts, MOST_BANDS);
  const bands: Band[] = [];
  for (let index = 0; index < count; index++)
    bands.push({
      index,
      firstRow: partRows * Math.floor((parts * index) / count),
      endRow: partRows * Math.floor((parts * (index + 1)) / count),
    });
  return bands;
}

export function runBand(step: RowsStep<keyof Arrays>, arrays: Arrays, pass: Pass, band: Band): Work {
  const [columns] = extentOf(pass, arrays.constants);
  const { firstRow, endRow } = band;
  arrays.band = band;
  return inSlices(columns, endRow - firstRow, (start, end) => step(arrays, pass, firstRow + start, firstRow + end));
}
