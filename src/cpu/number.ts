import { MASKED } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { State } from './state.js';

/** A region's label: the next unused one, the first time it is met. `order` is -1 until then. */
function labelOf(state: State, region: number): number {
  if (region < 0) return region;
  if (state.order[region] < 0) state.order[region] = state.numbered++;
  return state.order[region];
}

function renumber(state: State, labels: Int32Array, output: Int32Array): void {
  const { order } = state;
  const end = labels.length | 0;
  const lastFour = (end - 4) | 0;
  let pixel = 0;
  // Four at a time, because the engine checks each array again on every turn of a loop.
  for (; pixel <= lastFour; pixel = (pixel + 4) | 0) {
    const one = labels[pixel];
    const two = labels[(pixel + 1) | 0];
    const three = labels[(pixel + 2) | 0];
    const four = labels[(pixel + 3) | 0];
    if ((one | two | three | four) >= 0) {
      const first = order[one];
      const second = order[two];
      const third = order[three];
      const fourth = order[four];
      output[pixel] = first;
      output[(pixel + 1) | 0] = second;
      output[(pixel + 2) | 0] = third;
      output[(pixel + 3) | 0] = fourth;
      if ((first | second | third | fourth) >= 0) continue;
    }
    for (let at = pixel; at < pixel + 4; at++) output[at] = labelOf(state, labels[at]);
  }
  for (; pixel < end; pixel++) output[pixel] = labelOf(state, labels[pixel]);
}

/** Writes the final labels: regions in raster order of their first pixel, or clusters as they are. */
export function number(state: State, { merged }: Pass, firstRow: number, endRow: number): void {
  const { labels, output } = state;
  const { width, height, left, top, frameWidth } = state.constants;
  if (firstRow === 0) state.numbered = 0;
  if (firstRow === 0 && width * height < output.length) output.fill(MASKED);
  // Rows that fill the frame lie end to end, and go together.
  const rows = width === frameWidth ? endRow - firstRow : 1;
  for (let row = firstRow; row < endRow; row += rows) {
    const regions = labels.subarray(row * width, (row + rows) * width);
    const target = output.subarray((top + row) * frameWidth + left);
    if (merged) renumber(state, regions, target);
    else target.set(regions);
  }
}
