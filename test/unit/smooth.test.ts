import { expect, test } from 'vitest';
import { blur } from '../../src/cpu/stages/blur.js';
import { gaussianWeights } from '../../src/plan/conversion.js';
import { paint, random } from '../support/synthetic.js';

const TOP_LEVEL = 2 ** 15 - 1;

/** A float64 Gaussian over a square of three sigmas, with no weight outside the image. */
function blurred({ data, width, height }, channels, sigma) {
  const radius = Math.ceil(3 * sigma);
  const meanAround = (x, y, channel) => {
    let [sum, total] = [0, 0];
    for (let row = Math.max(y - radius, 0); row <= Math.min(y + radius, height - 1); row++) {
      for (let column = Math.max(x - radius, 0); column <= Math.min(x + radius, width - 1); column++) {
        const weight = Math.exp(-((row - y) ** 2 + (column - x) ** 2) / (2 * sigma * sigma));
        sum += weight * data[(row * width + column) * channels + channel];
        total += weight;
      }
    }
    return sum / total;
  };
  return paint(width, height, channels, meanAround, Float64Array).data;
}

test.each([
  [1, 1, 1, 1],
  [6, 7, 1, 1],
  [7, 6, 2, 1],
  [30, 20, 1, 0.3],
  [30, 20, 3, 2],
])('smoothing %i x %i in %i groups with sigma %f is Gaussian', (width, height, groups, sigma) => {
  const next = random(width);
  const image = paint(width, height, 4 * groups, () => Math.min(2 * TOP_LEVEL * next(), TOP_LEVEL), Uint16Array);
  const expected = blurred(image, 4 * groups, sigma);
  const [unmasked, masked] = [undefined, new Uint8Array(width * height).fill(1)].map((mask) => {
    const levels = image.data.slice();
    const weights = gaussianWeights(sigma, false);
    const constants = { width, height, groups, masked: +!!mask, byteChannels: 0, blurRadius: weights.length >> 1 };
    const arrays = {
      constants,
      mask,
      weights,
      converted: new Uint8Array(levels.buffer),
      halfway: new Uint8Array(levels.byteLength),
    };
    for (const phase of [0, 1]) blur(arrays, { phase }, 0, height);
    return levels;
  });
  expect(unmasked).toEqual(masked);
  expect(Math.max(...expected.map((level, at) => Math.abs(level - unmasked[at])))).toBeLessThan(3);
});
