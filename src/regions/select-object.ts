import { checkOptions } from '../base/errors.js';
import { type SampleOptions, sampleChecks } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { checkLabelMap, type ReadyImage } from './check.js';
import { objectGraphOf } from './graph-cache.js';
import { checkBox, INSIDE, markedSides, type ObjectMarks, OUTSIDE } from './marks.js';
import type { ObjectGraph } from './object-graph.js';

/** A random walker: each open region takes the weighted mean of its neighbours' sides. */
function walk({ count, channels, colors, ends, lengths }: ObjectGraph, sides: Int8Array): Float64Array {
  const weights = lengths.map((length, border) => {
    let gap = 0;
    for (let channel = 0; channel < channels; channel++)
      gap += (colors[ends[2 * border] * channels + channel] - colors[ends[2 * border + 1] * channels + channel]) ** 2;
    return length / (1 + gap / 25) ** 2;
  });
  const values = Float64Array.from(sides);
  const degrees = new Float64Array(count).fill(1e-9);
  for (let at = 0; at < ends.length; at++) degrees[ends[at]] += weights[at >> 1];
  for (let sweep = 0; sweep < 600; sweep++) {
    const sums = new Float64Array(count);
    for (let at = 0; at < ends.length; at++) sums[ends[at]] += weights[at >> 1] * values[ends[at ^ 1]];
    for (let region = 0; region < count; region++) if (!sides[region]) values[region] = sums[region] / degrees[region];
  }
  return values;
}

/** The regions of the object that the marks point to, in rising order. Marked regions are obeyed. */
export function selectObject(result: LabelMap, image: ReadyImage, options: ObjectMarks & SampleOptions): Int32Array {
  checkLabelMap(result);
  checkOptions(options, { inside: null, outside: null, box: null, ...sampleChecks() });
  const { colorSpace, range, nodata } = options;
  const sides = markedSides(result, options);
  const graph = objectGraphOf(result, image, { colorSpace, range, nodata });
  const isOpen = !options.box && !sides.includes(OUTSIDE);
  const { width, height } = result;
  const [left, top, right, bottom] = checkBox(options.box ?? [width / 25, height / 25, width * 0.96, height * 0.96]);
  const hasInside = sides.includes(INSIDE);
  for (let region = 0; (isOpen || options.box) && region < graph.count; region++) {
    const x = (2 * graph.centers[2 * region] - left - right) / (right - left);
    const y = (2 * graph.centers[2 * region + 1] - top - bottom) / (bottom - top);
    const offset = Math.max(Math.abs(x), Math.abs(y));
    sides[region] ||=
      offset > 1 || (offset > 0.9 && right - left >= width)
        ? OUTSIDE
        : offset < 0.3 && !hasInside && options.box
          ? INSIDE
          : 0;
  }
  const values = walk(graph, sides);
  return Int32Array.from([...values.keys()].filter((region) => values[region] > 0));
}
