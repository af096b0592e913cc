import { viewOf } from '../../base/arrays.js';
import type { Samples } from '../../base/types.js';
import { levelOf, SAMPLE_TYPES } from '../../plan/conversion.js';
import { OPAQUE_LEVEL, SCALING_FIELDS } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';

type ConvertArrays = 'samples' | 'scaling' | 'converted';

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
  const stride = (4 * constants.groups) | 0;
  const [halfLow, gain, top] = scaling.subarray(SCALING_FIELDS * channel);
  for (let at = from | 0, into = to | 0; at < stop; at = (at + step) | 0, into = (into + stride) | 0)
    target[into] = toLevel(samples[at], halfLow, gain, top);
}

/** The common case in one go: opaque grey or colour of one range, to a word a pixel. */
function convertToWords(
  { constants, scaling }: Uses<'scaling'>,
  samples: Samples,
  words: Int32Array,
  start: number,
  end: number,
): void {
  const step = constants.sampleChannels | 0;
  const isGrey = constants.bands === 1;
  const [halfLow, gain, top] = scaling;
  for (let pixel = start | 0, at = Math.imul(start, step); pixel < end; pixel++, at = (at + step) | 0) {
    const red = toLevel(samples[at], halfLow, gain, top);
    const rest = isGrey
      ? Math.imul(red, 0x10100)
      : (toLevel(samples[(at + 1) | 0], halfLow, gain, top) << 8) |
        (toLevel(samples[(at + 2) | 0], halfLow, gain, top) << 16);
    words[pixel] = red | rest | (255 << 24);
  }
}

/** A level times an alpha stays under 2^27. */
function blendAlpha(
  { constants, scaling }: Uses<'scaling'>,
  samples: Samples,
  target: Uint8Array | Uint16Array,
  start: number,
  end: number,
): void {
  const { sampleChannels, bands, channels, groups, groundLevel } = constants;
  const [halfLow, gain, top] = scaling.subarray(SCALING_FIELDS * bands);
  for (let pixel = start, at = 4 * groups * start; pixel < end; pixel++, at += 4 * groups) {
    const alpha = toLevel(samples[pixel * sampleChannels + bands], halfLow, gain, top);
    for (let to = at; alpha < OPAQUE_LEVEL && to < at + channels; to++)
      target[to] = (target[to] * alpha + groundLevel * (OPAQUE_LEVEL - alpha) + OPAQUE_LEVEL / 2) / OPAQUE_LEVEL;
  }
}

/** Makes opaque RGBA bytes or 16-bit levels of any samples. Grey fills three channels, and the padding of levels is zero. */
export const convert: RowsStep<ConvertArrays> = (arrays, _pass, firstRow, endRow) => {
  const { converted, scaling, constants } = arrays;
  const { width, height, sampleType, sampleChannels, bands, channels, groups, byteChannels, hasAlpha } = constants;
  const samples = viewOf<Samples>(SAMPLE_TYPES[sampleType], arrays.samples, width * height * sampleChannels);
  const [start, end] = [firstRow * width, endRow * width];
  const hasOneRange = scaling
    .subarray(0, SCALING_FIELDS * bands)
    .every((value, at) => value === scaling[at % SCALING_FIELDS]);
  if (byteChannels && hasOneRange && !hasAlpha)
    return convertToWords(arrays, samples, viewOf(Int32Array, converted, end), start, end);

  const stride = 4 * groups;
  const target = byteChannels ? converted : viewOf(Uint16Array, converted, end * stride);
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
  if (hasAlpha) blendAlpha(arrays, samples, target, start, end);
};
