import { checkFlag, checkOptions } from '../base/errors.js';
import type { LabelMap } from '../base/types.js';
import { checkLabelMap, checkMapOrVolume, type Selection, selectionFlags } from './check.js';
import { mapLabels } from './runs.js';

/** COCO's run-length encoding: column by column, starting with a run of zeros. */
export interface CocoRle<Counts = string> {
  size: [height: number, width: number];
  counts: Counts;
}

/** 1 for each pixel of the selected regions, else 0. */
export function selectionMask(result: LabelMap, regions: Selection): Uint8Array {
  checkMapOrVolume(result);
  return mapLabels(result, selectionFlags(result, regions), 0, new Uint8Array(result.labels.length));
}

/** Five bits a character from '0', bit 5 for "more follows"; from the fourth on, a run is told against the last but one. */
function compress(runs: number[]): string {
  let text = '';
  runs.forEach((run, index) => {
    let rest = index > 2 ? run - runs[index - 2] : run;
    for (let more = true; more; ) {
      const bits = rest & 31;
      rest >>= 5;
      more = rest !== (bits & 16 ? -1 : 0);
      text += String.fromCharCode(48 + bits + (more ? 32 : 0));
    }
  });
  return text;
}

/** The selection as COCO run lengths: the compressed string, or with `compressed: false` the numbers. */
export function selectionToRle(result: LabelMap, regions: Selection, options?: { compressed?: true }): CocoRle;
export function selectionToRle(result: LabelMap, regions: Selection, options: { compressed: false }): CocoRle<number[]>;
export function selectionToRle(
  result: LabelMap,
  regions: Selection,
  options: { compressed?: boolean } = {},
): CocoRle<string | number[]> {
  checkLabelMap(result, 'selectionToRle');
  checkOptions(options, { compressed: checkFlag });
  const mask = selectionMask(result, regions);
  const { width, height } = result;
  const runs: number[] = [];
  let length = 0;
  for (let x = 0; x < width; x++) {
    for (let pixel = x; pixel < mask.length; pixel += width) {
      if (mask[pixel] !== (runs.length & 1)) {
        runs.push(length);
        length = 0;
      }
      length++;
    }
  }
  runs.push(length);
  return { size: [height, width], counts: options.compressed === false ? runs : compress(runs) };
}
