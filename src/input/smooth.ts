import { inBands, type Work } from '../pacer.js';
import type { Constants } from '../plan/constants.js';

/** Whole weights out to four sigma, so that the result does not rest on an engine's last bit of exp. */
function gaussianWeights(sigma: number): Int32Array {
  const radius = Math.ceil(4 * sigma);
  return Int32Array.from({ length: 2 * radius + 1 }, (_, tap) => {
    const offset = (tap - radius) / sigma;
    return Math.round(4096 * Math.exp((-offset * offset) / 2));
  });
}

/** Gaussian smoothing of levels, in place. Masked pixels and the outside carry no weight. */
export function* smooth(levels: Uint16Array, mask: Uint8Array | undefined, constants: Constants, sigma: number): Work {
  const { width, height, groups } = constants;
  const stride = 4 * groups;
  const weights = gaussianWeights(sigma);
  const radius = weights.length >> 1;
  const halfway = new Uint16Array(levels.length);

  const blur = (
    source: Uint16Array,
    target: Uint16Array,
    vertical: boolean,
    firstRow: number,
    endRow: number,
  ): void => {
    const jump = vertical ? width : 1;
    for (let y = firstRow; y < endRow; y++) {
      for (let x = 0; x < width; x++) {
        const pixel = y * width + x;
        if (mask?.[pixel] === 0) continue;
        const first = Math.max(-radius, vertical ? -y : -x);
        const last = Math.min(radius, vertical ? height - 1 - y : width - 1 - x);
        for (let group = 0; group < stride; group += 4) {
          let total = 0;
          let one = 0;
          let two = 0;
          let three = 0;
          let four = 0;
          for (let tap = first; tap <= last; tap++) {
            const neighbor = pixel + tap * jump;
            const weight = mask?.[neighbor] === 0 ? 0 : weights[tap + radius];
            const at = neighbor * stride + group;
            total += weight;
            one += weight * source[at];
            two += weight * source[at + 1];
            three += weight * source[at + 2];
            four += weight * source[at + 3];
          }
          const to = pixel * stride + group;
          target[to] = one / total + 0.5;
          target[to + 1] = two / total + 0.5;
          target[to + 2] = three / total + 0.5;
          target[to + 3] = four / total + 0.5;
        }
      }
    }
  };
  const rowCost = width * groups * radius;
  yield* inBands(rowCost, height, (firstRow, endRow) => blur(levels, halfway, false, firstRow, endRow));
  yield* inBands(rowCost, height, (firstRow, endRow) => blur(halfway, levels, true, firstRow, endRow));
}
