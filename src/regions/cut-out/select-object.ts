import { checkOptions } from '../../base/errors.js';
import { type SampleOptions, sampleChecks } from '../../base/options.js';
import type { LabelMap } from '../../base/types.js';
import { checkLabelMap, type ReadyImage } from '../check.js';
import { regionAt } from '../pick.js';
import { objectGraphOf } from './graph-cache.js';
import { type Box, checkBox, markedSides, type ObjectMarks, OUTSIDE } from './marks.js';
import { solve } from './solve.js';

/** An unmarked region is outside if its centre is; but not the one under the box's middle, which may be larger than the box. */
function withinBox(
  result: LabelMap,
  centers: Float64Array,
  marked: Int8Array,
  [left, top, right, bottom]: Box,
): Int8Array {
  const middle = regionAt(result, (left + right) / 2, (top + bottom) / 2);
  return marked.map((side, region) => {
    const x = centers[2 * region];
    const y = centers[2 * region + 1];
    return side || (region === middle || (x >= left && x <= right && y >= top && y <= bottom) ? 0 : OUTSIDE);
  });
}

/** The regions of the object that the marks point to, in rising order. Marked regions are obeyed. */
export function selectObject(
  result: LabelMap,
  image: ReadyImage,
  options: ObjectMarks & SampleOptions = {},
): Int32Array {
  checkLabelMap(result, 'selectObject');
  checkOptions(options, { inside: null, outside: null, box: null, ...sampleChecks() });
  const { colorSpace, range, nodata } = options;
  const box = options.box === undefined ? undefined : checkBox(options.box, result);
  const marked = markedSides(result, options);
  const graph = objectGraphOf(result, image, { colorSpace, range, nodata });
  return solve(graph, marked, box ? withinBox(result, graph.centers, marked, box) : marked, box);
}
