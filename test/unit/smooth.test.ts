import { expect, test } from 'vitest';
import { blur } from '../../src/cpu/stages/blur.js';
import { rgbaShape } from '../../src/plan/constants.js';
import { packWeights } from '../../src/plan/conversion.js';
import { sourcePasses } from '../../src/plan/passes.js';
import { makePlan } from '../../src/plan/plan.js';
import { paint, random } from '../support/synthetic.js';

const TOP_LEVEL = 2 ** 15 - 1;

/** A float64 Gaussian over a box of three sigmas, with no weight outside the image. */
function blurred(data, size, channels, sigmas) {
  const places = Array.from({ length: data.length / channels }, (_, pixel) => [
    pixel % size[0],
    Math.floor(pixel / size[0]) % size[1],
    Math.floor(pixel / (size[0] * size[1])),
  ]);
  const along = (offset, sigma) =>
    Math.abs(offset) > Math.ceil(3 * sigma) ? 0 : Math.exp(-((offset / sigma) ** 2) / 2);
  return places.flatMap((middle) => {
    const weights = places.map((place) =>
      sigmas.reduce((all, sigma, axis) => all * along(place[axis] - middle[axis], sigma), 1),
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    return Array.from(
      { length: channels },
      (_, channel) =>
        weights.reduce((sum, weight, pixel) => sum + weight * data[pixel * channels + channel], 0) / total,
    );
  });
}

test.each([
  [[1, 1, 1], 1, 1, [1, 1, 1]],
  [[6, 7, 1], 1, 1, [1, 1, 1]],
  [[7, 6, 1], 2, 1, [1, 1, 1]],
  [[30, 20, 1], 1, 0.3, [1, 1, 1]],
  [[30, 20, 1], 3, 2, [1, 1, 1]],
  [[20, 20, 1], 1, 2, [3, 1, 1]],
  [[9, 8, 7], 1, 1, [1, 1, 2]],
])('smoothing %j in %i groups with sigma %f and spacing %j is Gaussian', (size, groups, sigma, spacing) => {
  const [width, height, depth] = size;
  const next = random(width);
  const channels = 4 * groups;
  const { data } = paint(
    width,
    height * depth,
    channels,
    () => Math.min(2 * TOP_LEVEL * next(), TOP_LEVEL),
    Uint16Array,
  );
  const expected = blurred(
    data,
    size,
    channels,
    spacing.map((side) => sigma / side),
  );
  const [unmasked, masked] = [undefined, new Uint8Array(width * height * depth).fill(1)].map((mask) => {
    const conversion = { sampleType: 2, channels, bands: channels, opaque: 0 };
    const shape = {
      ...rgbaShape(width, height, depth, spacing),
      raw: true,
      byteChannels: 0,
      channels,
      conversion,
      masked: !!mask,
    };
    const plan = makePlan(shape, { sigma });
    const [converted, halfway] = [0, 1].map(() => new Uint8Array(data.slice().buffer));
    const { constants } = plan;
    const arrays = { constants, mask, weights: packWeights(plan.weights, constants.blurRadius), converted, halfway };
    for (const pass of sourcePasses(plan).slice(1)) blur(arrays, pass, 0, height * depth);
    return new Uint16Array(converted.buffer);
  });
  expect(unmasked).toEqual(masked);
  expect(Math.max(...expected.map((level, at) => Math.abs(level - unmasked[at])))).toBeLessThan(3);
});
