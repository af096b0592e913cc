import { viewOf } from '../../base/arrays.js';
import type { RowsStep, Uses } from '../arrays.js';

/** A little over a half, so that a product with a reciprocal rounds as the exact quotient does. */
const HALF = 0.5 + 2 ** -20;

/** One direction of the blur. */
interface Blur {
  source: Uint8Array | Uint16Array;
  target: Uint8Array | Uint16Array;
  sourceWords: Int32Array;
  targetWords: Int32Array;
  /** Pixels from one tap to the next. */
  jump: number;
  weights: Int32Array;
}

/** `along` is the row's place on the axis, which has `size` pixels; -1 if the row lies along it. Levels have 15 bits, so the sums stay under 2^31. */
function blurWithGaps(
  { constants, mask }: Uses<'mask'>,
  { source, target, jump, weights }: Blur,
  row: number,
  along: number,
  size: number,
  start: number,
  end: number,
): void {
  const { width, masked } = constants;
  const radius = weights.length >> 1;
  const stride = 4 * constants.groups;
  for (let x = start; x < end; x++) {
    const pixel = row * width + x;
    const place = along < 0 ? x : along;
    const first = Math.max(radius - place, 0);
    const last = radius + Math.min(radius, size - 1 - place);
    for (let group = 0; group < stride; group += 4) {
      let total = 0;
      let one = 0;
      let two = 0;
      let three = 0;
      let four = 0;
      for (let tap = first, neighbor = pixel + (first - radius) * jump; tap <= last; tap++, neighbor += jump) {
        if (masked && mask[neighbor] === 0) continue;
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
      target[to] = one * share + HALF;
      target[to + 1] = two * share + HALF;
      target[to + 2] = three * share + HALF;
      target[to + 3] = four * share + HALF;
    }
  }
}

/** The same where every tap counts. It takes two levels to a word, and adds the taps on either side before weighing them. */
function blurLevels({ sourceWords: words, target, weights }: Blur, start: number, end: number, jump: number): void {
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
    target[to] = one * share + HALF;
    target[to + 1] = two * share + HALF;
    target[to + 2] = three * share + HALF;
    target[to + 3] = four * share + HALF;
  }
}

/** Red and blue, whose sums then share a word. */
const OUTER_BYTES = 0xff00ff;

/** The same for opaque bytes, whose weights sum to 256. Two taps each way are spelt out, which is most of them. */
function blurBytes({ sourceWords: words, targetWords, weights }: Blur, start: number, end: number, jump: number): void {
  const radius = weights.length >> 1;
  const own = weights[radius];
  const first = weights[radius + 1];
  const second = radius > 1 ? weights[radius + 2] : 0;
  const near = jump | 0;
  const middle = Math.imul(jump, Math.min(2, radius));
  for (let at = start | 0; at < end; at = (at + 1) | 0) {
    const center = words[at];
    const one = words[(at - near) | 0];
    const two = words[(at + near) | 0];
    const three = words[(at - middle) | 0];
    const four = words[(at + middle) | 0];
    let outer =
      (Math.imul(own, center & OUTER_BYTES) +
        Math.imul(first, (one & OUTER_BYTES) + (two & OUTER_BYTES)) +
        Math.imul(second, (three & OUTER_BYTES) + (four & OUTER_BYTES))) |
      0;
    let green =
      (Math.imul(own, center & 0xff00) +
        Math.imul(first, (one & 0xff00) + (two & 0xff00)) +
        Math.imul(second, (three & 0xff00) + (four & 0xff00))) |
      0;
    for (let tap = 3; tap <= radius; tap++) {
      const before = words[(at - Math.imul(tap, near)) | 0];
      const after = words[(at + Math.imul(tap, near)) | 0];
      outer = (outer + Math.imul(weights[radius + tap], (before & OUTER_BYTES) + (after & OUTER_BYTES))) | 0;
      green = (green + Math.imul(weights[radius + tap], (before & 0xff00) + (after & 0xff00))) | 0;
    }
    targetWords[at] = (((outer + 0x800080) >> 8) & OUTER_BYTES) | (((green + 0x8000) >> 8) & 0xff00) | (255 << 24);
  }
}

/** Gaussian smoothing along the axis `phase`. Masked pixels and the outside carry no weight. */
export const blur: RowsStep<'converted' | 'halfway' | 'mask' | 'weights'> = (arrays, pass, firstRow, endRow) => {
  const { phase: axis, reach: radius, swapped } = pass;
  const { width, height, depth, groups, masked, byteChannels, blurRadius } = arrays.constants;
  const pixels = width * height * depth;
  const stride = byteChannels ? 1 : 2 * groups;
  const buffers = swapped ? [arrays.converted, arrays.halfway] : [arrays.halfway, arrays.converted];
  const [sourceWords, targetWords] = buffers.map((bytes) => viewOf(Int32Array, bytes, pixels * stride));
  const [source, target] = buffers.map((bytes) =>
    byteChannels ? bytes : viewOf(Uint16Array, bytes, 4 * groups * pixels),
  );
  const weights = arrays.weights.subarray(axis * (2 * blurRadius + 1)).subarray(0, 2 * radius + 1);
  const size = [width, height, depth][axis];
  const job = { source, target, sourceWords, targetWords, jump: [1, width, width * height][axis], weights };
  for (let row = firstRow; row < endRow; row++) {
    const along = axis === 0 ? -1 : axis === 1 ? row % height : (row / height) | 0;
    const hasGaps = masked || (axis ? along < radius || along + radius >= size : width <= 2 * radius);
    const left = hasGaps ? width : axis ? 0 : radius;
    const right = hasGaps ? width : width - left;
    const [start, end] = [(row * width + left) * stride, (row * width + right) * stride];
    if (!hasGaps) (byteChannels ? blurBytes : blurLevels)(job, start, end, job.jump * stride);
    blurWithGaps(arrays, job, row, along, size, 0, left);
    blurWithGaps(arrays, job, row, along, size, right, width);
  }
};
