import { splitIntoPieces } from '../../src/regions/split.js';
import { paint, random } from './synthetic.js';

/** Random blots, full of holes, masked specks and regions that touch themselves at a corner. */
export function blots(seed, width = 40, height = 30) {
  const next = random(seed);
  const masked = (seed % 3) / 8;
  const { data } = paint(width, height, 1, () => (next() < masked ? -1 : +(next() < 0.1 + seed / 30)), Int32Array);
  return splitIntoPieces(data, { width, height });
}

/** A map by windows of `rows`. They share one array, so a reader that keeps it goes wrong. */
export function inWindows({ labels, ...size }, rows, image) {
  const { width } = size;
  const shared = new Int32Array(rows * width);
  function* windows() {
    for (let top = 0; top < size.height; top += rows) {
      const height = Math.min(rows, size.height - top);
      const [start, end] = [top * width, (top + height) * width];
      shared.set(labels.subarray(start, end));
      const pixels = image && {
        ...image,
        height,
        data: image.data.slice(start * image.channels, end * image.channels),
      };
      yield { top, height, labels: shared.subarray(0, end - start), image: pixels };
    }
  }
  return { ...size, windows };
}

export async function joined(chunks) {
  let text = '';
  for await (const chunk of chunks) text += chunk;
  return text;
}

export const TRANSFORMS = {
  'north up': [500000, 30, 0, 4649776, 0, -30],
  'south up': [-3.25, 0.1, 0, 51.7, 0, 0.07],
  'east to the left': [900, -2, 0, 40, 0, -3],
  turned: [500000.1, 8.7, 5.1, 4649776.3, 5.1, -8.7],
  'with its axes swapped': [10, 0, 2, 20, 2, 0],
};
