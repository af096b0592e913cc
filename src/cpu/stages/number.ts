import { COUNT_REGIONS, MASKED } from '../../plan/layout.js';
import type { Arrays, RowsStep } from '../arrays.js';

type Numbering = Pick<Arrays, 'order' | 'counters'>;

/** A region's label: the next unused one, the first time it is met. `order` is -1 until then. */
function labelOf(arrays: Numbering, region: number): number {
  if (region < 0) return region;
  if (arrays.order[region] < 0) arrays.order[region] = arrays.counters[COUNT_REGIONS]++;
  return arrays.order[region];
}

/** `labels` may be `output` itself. */
export function numberRegions(arrays: Numbering, labels: Int32Array, output: Int32Array): void {
  const { order } = arrays;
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
      if ((first | second | third | fourth) >= 0) {
        output[pixel] = first;
        output[(pixel + 1) | 0] = second;
        output[(pixel + 2) | 0] = third;
        output[(pixel + 3) | 0] = fourth;
        continue;
      }
    }
    for (let at = pixel; at < pixel + 4; at++) output[at] = labelOf(arrays, labels[at]);
  }
  for (; pixel < end; pixel++) output[pixel] = labelOf(arrays, labels[pixel]);
}

/** Writes the final labels: regions in raster order of their first pixel, or clusters as they are. */
export const number: RowsStep<'labels' | 'output' | 'order' | 'counters'> = (arrays, _pass, firstRow, endRow) => {
  const { labels, output } = arrays;
  const { width, height, depth, left, top, front, frameWidth, frameHeight, merged } = arrays.constants;
  if (firstRow === 0) arrays.order.fill(-1);
  if (firstRow === 0 && width * height * depth < output.length) output.fill(MASKED);
  // Rows that fill the frame lie end to end, and go together.
  const rows = width === frameWidth && (depth === 1 || height === frameHeight) ? endRow - firstRow : 1;
  for (let row = firstRow; row < endRow; row += rows) {
    const regions = labels.subarray(row * width, (row + rows) * width);
    const target = output.subarray(
      ((front + ((row / height) | 0)) * frameHeight + top + (row % height)) * frameWidth + left,
    );
    if (merged) numberRegions(arrays, regions, target);
    else target.set(regions);
  }
};
