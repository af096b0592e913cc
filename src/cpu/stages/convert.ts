import { viewOf } from '../../base/arrays.js';
import { pixelCount } from '../../base/options.js';
import type { Samples } from '../../base/types.js';
import { asBytes } from '../../input/raw-image.js';
import { levelOf, SAMPLE_TYPES } from '../../plan/conversion.js';
import { OPAQUE_LEVEL, SCALING_FIELDS } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';

type ConvertArrays = 'samples' | 'scaling' | 'converted' | 'halfway';

/** A constant of this module, which V8 inlines without a check. */
const toLevel = levelOf;

/** The level of each sample of one channel. `from` and `stop` index the samples, and `to` the target. */
function convertChannel(
  { constants, scaling }: Uses<'scaling'>,
  samples: Samples,
  channel: number,
  from: number,
  stop: number,
  target: Uint8Array | Uint16Array,
  to: number,
): void {
  const step = constants.sampleChannels | 0;
  const stride = constants.levelLanes | 0;
  // Read by index: destructuring them slows the loop in V8.
  const halfLow = scaling[SCALING_FIELDS * channel];
  const gain = scaling[SCALING_FIELDS * channel + 1];
  const top = scaling[SCALING_FIELDS * channel + 2];
  for (let at = from | 0, into = to | 0; at < stop; at = (at + step) | 0, into = (into + stride) | 0)
    target[into] = toLevel(samples[at], halfLow, gain, top);
}

/** The byte or level for each value of a sample of up to 16 bits, and what it was made for. */
const table = /* @__PURE__ */ new Uint16Array(2 ** 16);
let tableKey = '';

function fillTable({ constants: { sampleBytes, signedSamples }, scaling }: Uses<'scaling'>): void {
  const [halfLow, gain, top] = scaling;
  const key = `${sampleBytes} ${signedSamples} ${halfLow} ${gain} ${top}`;
  const size = 256 ** sampleBytes;
  for (let value = (signedSamples * -size) / 2, end = value + size; key !== tableKey && value < end; value++)
    table[value & 0xffff] = toLevel(value, halfLow, gain, top);
  tableKey = key;
}

// The common case in one go: grey or colour of one range, to a word a pixel. Small integers go by the table.

function lookUpWords(
  samples: Samples,
  step: number,
  next: number,
  words: Int32Array,
  start: number,
  end: number,
): void {
  for (let pixel = start | 0, at = Math.imul(start, step); pixel < end; pixel++, at = (at + step) | 0) {
    const green = table[samples[(at + next) | 0] & 0xffff];
    const blue = table[samples[(at + next + next) | 0] & 0xffff];
    words[pixel] = table[samples[at] & 0xffff] | (green << 8) | (blue << 16) | (255 << 24);
  }
}

function lookUpLevels(samples: Samples, levels: Uint8Array | Uint16Array, start: number, end: number): void {
  for (let pixel = start | 0; pixel < end; pixel++) levels[pixel] = table[samples[pixel] & 0xffff];
}

function computeWords(
  samples: Samples,
  step: number,
  next: number,
  words: Int32Array,
  start: number,
  end: number,
  scaling: Float64Array,
): void {
  const halfLow = scaling[0];
  const gain = scaling[1];
  for (let pixel = start | 0, at = Math.imul(start, step); pixel < end; pixel++, at = (at + step) | 0) {
    const green = toLevel(samples[(at + next) | 0], halfLow, gain, 255);
    const blue = toLevel(samples[(at + next + next) | 0], halfLow, gain, 255);
    words[pixel] = toLevel(samples[at], halfLow, gain, 255) | (green << 8) | (blue << 16) | (255 << 24);
  }
}

/** RGBA bytes that are only to be blurred need no more than a copy. Returns false if one of them is translucent. */
function copyOpaque(bytes: Uint8Array, words: Int32Array, start: number, end: number): boolean {
  asBytes(words).set(bytes.subarray(4 * start, 4 * end), 4 * start);
  let all = -1;
  for (let pixel = start | 0; pixel < end; pixel++) all &= words[pixel];
  return all >> 24 === -1;
}

/** A level times an alpha stays under 2^27. */
function blendAlpha(
  { constants, scaling }: Uses<'scaling'>,
  samples: Samples,
  target: Uint8Array | Uint16Array,
  start: number,
  end: number,
): void {
  const { sampleChannels, bands, channels, levelLanes, groundLevel } = constants;
  const [halfLow, gain, top] = scaling.subarray(SCALING_FIELDS * bands);
  let surelyOpaque = Infinity;
  for (
    let pixel = start | 0, from = (start * sampleChannels + bands) | 0;
    pixel < end;
    pixel++, from = (from + sampleChannels) | 0
  ) {
    if (samples[from] >= surelyOpaque) continue;
    const alpha = toLevel(samples[from], halfLow, gain, top);
    if (alpha === OPAQUE_LEVEL) surelyOpaque = samples[from];
    for (let to = levelLanes * pixel; to < levelLanes * pixel + channels; to++)
      target[to] = (target[to] * alpha + groundLevel * (OPAQUE_LEVEL - alpha) + OPAQUE_LEVEL / 2) / OPAQUE_LEVEL;
  }
}

/** Makes opaque RGBA bytes or 16-bit levels of any samples. Grey fills three channels, and the padding of levels is zero. */
export const convert: RowsStep<ConvertArrays> = (arrays, { swapped }, firstRow, endRow) => {
  const { scaling, constants } = arrays;
  const converted = swapped ? arrays.halfway : arrays.converted;
  const pixels = pixelCount(constants);
  const { width, sampleType, sampleChannels, bands, channels, levelLanes: stride, byteChannels, hasAlpha } = constants;
  const samples = viewOf<Samples>(SAMPLE_TYPES[sampleType], arrays.samples, pixels * sampleChannels);
  const [start, end] = [firstRow * width, endRow * width];
  const hasOneRange = scaling
    .subarray(0, SCALING_FIELDS * bands)
    .every((value, at) => value === scaling[at % SCALING_FIELDS]);
  const target = byteChannels ? converted : viewOf(Uint16Array, converted, end * stride);
  const isRgba = sampleType === 0 && sampleChannels === 4 && scaling[0] === 0 && scaling[1] === 2;
  if (
    byteChannels &&
    hasOneRange &&
    isRgba &&
    copyOpaque(arrays.samples, viewOf(Int32Array, converted, end), start, end)
  )
    return;
  // The table is worth making for an image that is larger than it.
  const looksUp = constants.sampleBytes <= 2 && pixels >= 256 ** constants.sampleBytes;
  if (looksUp && stride === 1 && sampleChannels === 1) {
    fillTable(arrays);
    lookUpLevels(samples, target, start, end);
  } else if (byteChannels && hasOneRange) {
    if (looksUp) fillTable(arrays);
    (looksUp ? lookUpWords : computeWords)(
      samples,
      sampleChannels | 0,
      +(bands > 1),
      viewOf(Int32Array, converted, end),
      start,
      end,
      scaling,
    );
  } else {
    for (let lane = 0; lane < stride; lane++) {
      const band = bands === 1 ? 0 : lane;
      if (lane < channels)
        convertChannel(
          arrays,
          samples,
          band,
          start * sampleChannels + band,
          end * sampleChannels,
          target,
          start * stride + lane,
        );
      else for (let to = start * stride + lane; to < end * stride; to += stride) target[to] = byteChannels ? 255 : 0;
    }
  }
  if (hasAlpha) blendAlpha(arrays, samples, target, start, end);
};
