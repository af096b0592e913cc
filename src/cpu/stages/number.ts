import { COUNT_REGIONS, MASKED } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';

/** A region's label: the next unused one, the first time it is met. `order` is -1 until then. */
function labelOf(arrays: Uses<'order' | 'counters'>, region: number): number {
  if (region < 0) return region;
  if (arrays.order[region] < 0) arrays.order[region] = arrays.counters[COUNT_REGIONS]++;
  return arrays.order[region];
}

function numberRegions(arrays: Uses<'order' | 'counters'>, labels: Int32Array, output: Int32Array): void {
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
      output[pixel] = first;
      output[(pixel + 1) | 0] = second;
      output[(pixel + 2) | 0] = third;
      output[(pixel + 3) | 0] = fourth;
      if ((first | second | third | fourth) >= 0) continue;
    }
    for (let at = pixel; at < pixel + 4; at++) output[at] = labelOf(arrays, labels[at]);
  }
  for (; pixel < end; pixel++) output[pixel] = labelOf(arrays, labels[pixel]);
}

/** The band's rows of the output: all together where they lie end to end, else one by one. */
function forEachStretch(
  { output, constants }: Uses<'output'>,
  firstRow: number,
  endRow: number,
  visit: (target: Int32Array, start: number) => void,
): void {
  const { width, left, top, frameWidth } = constants;
  const rows = width === frameWidth ? endRow - firstRow : 1;
  for (let row = firstRow; row < endRow; row += rows) {
    const start = (top + row) * frameWidth + left;
    visit(output.subarray(start, start + rows * width), row * width);
  }
}

export function startNumbering({ output, bands, constants }: Uses<'output' | 'bands'>): void {
  if (constants.width * constants.height < output.length) output.fill(MASKED);
  for (const { order } of bands) order.fill(-1);
}

/** Writes the labels: clusters as they are, or regions in raster order of their first pixel in the band. */
export const number: RowsStep<'labels' | 'output' | 'order' | 'counters'> = (arrays, { merged }, firstRow, endRow) => {
  forEachStretch(arrays, firstRow, endRow, (target, start) => {
    const regions = arrays.labels.subarray(start, start + target.length);
    if (merged) numberRegions(arrays, regions, target);
    else target.set(regions);
  });
};

/** Continues the first band's numbering through the others, so that its `order` is the whole image's. */
export function joinNumbering(arrays: Uses<'order' | 'counters' | 'bands'>): void {
  for (const { order, counters } of arrays.bands.slice(1)) {
    const regions = new Int32Array(counters[COUNT_REGIONS]);
    order.forEach((label, region) => {
      if (label >= 0) regions[label] = region;
    });
    for (const region of regions) labelOf(arrays, region);
  }
}

/** The bands after the first write their labels again, in the whole image's order. */
export const renumber: RowsStep<'labels' | 'output' | 'band' | 'bands'> = (arrays, pass, firstRow, endRow) => {
  const [{ order, counters }] = arrays.bands;
  if (pass.merged && arrays.band.firstRow > 0) number({ ...arrays, order, counters }, pass, firstRow, endRow);
};
