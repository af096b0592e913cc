// How samples that are not plain sRGB bytes become levels: what the `convert` and `blur` stages need.

import type { SegmentOptions } from '../base/options.js';
import { LINEAR_ENTRIES } from './color-tables.js';
import type { Extent } from './grid.js';
import { OPAQUE_LEVEL, SCALING_FIELDS } from './layout.js';
import { METHODS } from './methods.js';
import type { SampleFormat, Scale } from './scale.js';

/** The types of sample. `constants.sampleType` is a place in this list. */
export const SAMPLE_TYPES = [
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
];

/** Samples as they are given, where they need converting. */
export interface Conversion {
  sampleType: number;
  /** Channels of a pixel, and how many of them are not alpha. */
  channels: number;
  bands: number;
  /** The alpha that means opaque; 0 when there is nothing to blend. */
  opaque: number;
}

/** From this compactness up, the step between two bytes is small beside the pull of a centre. */
const LEAST_BYTE_COMPACTNESS = 5;
/** Wider Gaussians need finer weights than bytes are blurred with. */
const MOST_BYTE_SIGMA = 2;

/** The tuned methods convert colour to bytes where that is fine enough, and then run as fast as on any picture. */
export function convertsToBytes({ method = 'fast', compactness = 10, sigma = 0 }: SegmentOptions): boolean {
  const isCoarse = compactness !== 'adaptive' && compactness >= LEAST_BYTE_COMPACTNESS;
  return !!METHODS[method].tuning && isCoarse && sigma <= MOST_BYTE_SIGMA;
}

/** Per channel, `SCALING_FIELDS` numbers: half the lowest sample, the gain, and the top level. */
export function scalingOf(
  { raw, ranges }: SampleFormat,
  { channels, bands, opaque }: Conversion,
  toBytes: boolean,
  { rawSteps }: Scale,
): Float64Array {
  const scaling = new Float64Array(SCALING_FIELDS * channels);
  for (let channel = 0; channel < channels; channel++) {
    const [low, high] = channel < bands ? (ranges[channel] ?? ranges[0]) : [0, opaque || 1];
    const top = channel >= bands ? OPAQUE_LEVEL : raw ? rawSteps : toBytes ? 255 : LINEAR_ENTRIES - 1;
    // Halves keep the widest float ranges finite.
    scaling.set([low / 2, top / (high / 2 - low / 2), top], SCALING_FIELDS * channel);
  }
  return scaling;
}

/** The one definition of a sample's level. The GPU finds the same by a table of where it steps. */
export const levelOf = (sample: number, halfLow: number, gain: number, top: number): number => {
  const level = (sample * 0.5 - halfLow) * gain;
  return level > 0 ? (level > top ? top + 0.5 : level + 0.5) | 0 : 0;
};

/** Past two sigmas, weights for bytes would be 1 in 256 or less. */
const radiusOf = (sigma: number, forBytes: boolean): number => Math.ceil((forBytes ? 2 : 3) * sigma);

/**
 * Whole weights, so that the result does not rest on an engine's last bit of exp. They sum to about 2^15
 * for levels. For bytes they sum to exactly 2^8, which lets one word hold two sums.
 */
function gaussianWeights(sigma: number, forBytes: boolean): Int32Array {
  const radius = radiusOf(sigma, forBytes);
  const curve = Array.from({ length: 2 * radius + 1 }, (_, tap) => Math.exp(-(((tap - radius) / sigma) ** 2) / 2));
  const total = curve.reduce((sum, height) => sum + height);
  const weights = Int32Array.from(curve, (height) => Math.round(((forBytes ? 2 ** 8 : 2 ** 15) * height) / total));
  if (forBytes) weights[radius] += 2 ** 8 - weights.reduce((sum, weight) => sum + weight);
  return weights;
}

/** The weights for each axis, or none. `sigma` is along a pixel's shortest side. */
export function blurWeights({ depth, spacing }: Extent, forBytes: boolean, sigma = 0): Int32Array[] {
  return spacing.slice(0, sigma ? 2 + +(depth > 1) : 0).map((size) => gaussianWeights(sigma / size, forBytes));
}

/** As the `blur` stage reads them: each axis has room for the widest. */
export function packWeights(weights: Int32Array[], blurRadius: number): Int32Array {
  const packed = new Int32Array(weights.length * (2 * blurRadius + 1));
  for (const [axis, own] of weights.entries()) packed.set(own, axis * (2 * blurRadius + 1));
  return packed;
}

/** Their share of a plan's constants. All are 0 for plain bytes. */
export function conversionConstants(
  conversion: Conversion | undefined,
  scaling: Float64Array,
  raw: boolean,
  sigma = 0,
) {
  const type = conversion && SAMPLE_TYPES[conversion.sampleType];
  const top = Math.round(scaling[2] ?? 0);
  return {
    sampleType: conversion?.sampleType ?? 0,
    sampleBytes: type?.BYTES_PER_ELEMENT ?? 0,
    signedSamples: +!!type?.name.startsWith('Int'),
    floatSamples: +!!type?.name.startsWith('Float'),
    sampleChannels: conversion?.channels ?? 0,
    bands: conversion?.bands ?? 0,
    hasAlpha: +!!conversion?.opaque,
    /** What shows through alpha: mid-grey. */
    groundLevel: raw ? top >> 1 : (128 * top) / 255,
    blurRadius: radiusOf(sigma, top === 255 && !raw),
  };
}
