import type { Pass } from '../plan/passes.js';
import type { State } from './state.js';

/** Returns the next unused label. `order` is -1 for a region not yet met. */
function renumber(
  labels: Int32Array,
  output: Int32Array,
  order: Int32Array,
  start: number,
  end: number,
  firstUnused: number,
): number {
  let unused = firstUnused;
  for (let pixel = start | 0; pixel < end; pixel++) {
    const region = labels[pixel];
    let label = region;
    if (region >= 0) {
      label = order[region];
      if (label < 0) label = order[region] = unused++;
    }
    output[pixel] = label;
  }
  return unused;
}

/** Writes the final labels: regions in raster order of their first pixel, or clusters as they are. */
export function number(state: State, { merged }: Pass, firstRow: number, endRow: number): void {
  const { labels, output, order } = state;
  const { width } = state.constants;
  if (!merged) {
    output.set(labels.subarray(firstRow * width, endRow * width), firstRow * width);
    return;
  }
  if (firstRow === 0) state.numbered = 0;
  for (let row = firstRow; row < endRow; row++) {
    state.numbered = renumber(labels, output, order, row * width, (row + 1) * width, state.numbered);
  }
}
