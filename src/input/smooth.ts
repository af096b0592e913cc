import { inSlices, type Work } from '../base/pacer.js';
import type { Constants } from '../plan/constants.js';

/** Whole weights, so that the result does not rest on an engine's last bit of exp. They sum to about 2^15. */
function gaussianWeights(sigma: number): Int32Array {
  const radius = Math.ceil(3 * sigma);
  const curve = Array.from({ length: 2 * radius + 1 }, (_, tap) => Math.exp(-(((tap - radius) / sigma) ** 2) / 2));
  const total = curve.reduce((sum, height) => sum + height);
  return Int32Array.from(curve, (height) => Math.round((2 ** 15 * height) / total));
}

interface Blur {
  source: Uint16Array;
  target: Uint16Array;
  mask: Uint8Array | undefined;
  weights: Int32Array;
  constants: Constants;
  vertical: boolean;
}

/** Levels have 15 bits, so the sums stay under 2^31. */
function blurWithGaps(blur: Blur, y: number, group: number, start: number, end: number): void {
  const { source, target, mask, weights, constants, vertical } = blur;
  const { width, height } = constants;
  const stride = 4 * constants.groups;
  const radius = weights.length >> 1;
  const jump = vertical ? width : 1;
  for (let x = start; x < end; x++) {
    const pixel = y * width + x;
    const first = Math.max(radius - (vertical ? y : x), 0);
    const last = radius + Math.min(radius, vertical ? height - 1 - y : width - 1 - x);
    let total = 0;
    let one = 0;
    let two = 0;
    let three = 0;
    let four = 0;
    for (let tap = first, neighbor = pixel + (first - radius) * jump; tap <= last; tap++, neighbor += jump) {
      if (mask !== undefined && mask[neighbor] === 0) continue;
      const weight = weights[tap];
      const at = neighbor * stride + group;
      total = (total + weight) | 0;
      one = (one + Math.imul(weight, source[at])) | 0;
      two = (two + Math.imul(weight, source[at + 1])) | 0;
      three = (three + Math.imul(weight, source[at + 2])) | 0;
      four = (four + Math.imul(weight, source[at + 3])) | 0;
    }
    const share = 1 / (total || 1);
    const to = pixel * stride + group;
    target[to] = one * share + 0.5;
    target[to + 1] = two * share + 0.5;
    target[to + 2] = three * share + 0.5;
    target[to + 3] = four * share + 0.5;
  }
}

/**
 * The same where every tap counts. It takes two levels to a word, and adds the taps on either side before
 * weighing them. `start`, `end` and `jump` are in words.
 */
function blurWhole({ source, target, weights }: Blur, start: number, end: number, jump: number): void {
  const words = new Int32Array(source.buffer);
  const radius = weights.length >> 1;
  const share = 1 / weights.reduce((sum, weight) => sum + weight);
  for (let at = start | 0; at < end; at = (at + 2) | 0) {
    let one = 0;
    let two = 0;
    let three = 0;
    let four = 0;
    let low = words[at];
    let high = words[at | 1];
    for (let tap = radius, offset = jump | 0; ; offset = (offset + jump) | 0) {
      const weight = weights[tap];
      one = (one + Math.imul(weight, low & 0xffff)) | 0;
      two = (two + Math.imul(weight, low >>> 16)) | 0;
      three = (three + Math.imul(weight, high & 0xffff)) | 0;
      four = (four + Math.imul(weight, high >>> 16)) | 0;
      if (--tap < 0) break;
      low = (words[(at - offset) | 0] + words[(at + offset) | 0]) | 0;
      high = (words[(at - offset) | 1] + words[(at + offset) | 1]) | 0;
    }
    const to = 2 * at;
    target[to] = one * share + 0.5;
    target[to + 1] = two * share + 0.5;
    target[to + 2] = three * share + 0.5;
    target[to + 3] = four * share + 0.5;
  }
}

function blurRow(blur: Blur, y: number): void {
  const { mask, weights, constants, vertical } = blur;
  const { width, height, groups } = constants;
  const radius = weights.length >> 1;
  const hasGaps = mask !== undefined || (vertical ? y < radius || y + radius >= height : width <= 2 * radius);
  const left = hasGaps ? width : vertical ? 0 : radius;
  const right = hasGaps ? width : width - left;
  const stride = 2 * groups;
  if (!hasGaps)
    blurWhole(blur, (y * width + left) * stride, (y * width + right) * stride, (vertical ? width : 1) * stride);
  for (let group = 0; group < 4 * groups; group += 4) {
    blurWithGaps(blur, y, group, 0, left);
    blurWithGaps(blur, y, group, right, width);
  }
}

/** Gaussian smoothing of levels, in place. Masked pixels and the outside carry no weight. */
export function* smooth(levels: Uint16Array, mask: Uint8Array | undefined, constants: Constants, sigma: number): Work {
  const { width, height, groups } = constants;
  const weights = gaussianWeights(sigma);
  const halfway = new Uint16Array(levels.length);
  for (const vertical of [false, true]) {
    const blur = {
      source: vertical ? halfway : levels,
      target: vertical ? levels : halfway,
      mask,
      weights,
      constants,
      vertical,
    };
    yield* inSlices(width * groups * (weights.length >> 1), height, (firstRow, endRow) => {
      for (let y = firstRow; y < endRow; y++) blurRow(blur, y);
    });
  }
}
