import type { SegmentOptions } from '../base/options.js';
import type { Range } from '../base/types.js';
import { CHROMA_BIAS, PULL_SHIFT } from './layout.js';
import type { Method } from './methods.js';

/** Integer steps per unit of Lab at full precision: a and b then fill 15 bits. The tuned methods need half. */
const FINEST_UNIT = 128;
/** Scaled length of one cell, at most. A candidate is under four cells away, so offsets fit 14 bits. */
export const LONGEST_CELL = 4096;
/** Bound on a squared raw distance; sRGB's is 1.1e9. With three squared offsets, a distance stays under 2^31. */
const COLOR_BUDGET = 2 ** 30;
/** Above compactness 10, both tuned methods' pulls grow by this much per unit of stiffness: as SLIC's does at 40. */
const STIFF_PULL = 2.7;
/** SLICO divides colour by its spread, which leaves 2^16 for a whole spread; one cell costs the same. */
const ADAPTIVE_CELL = 256;

/** Data with this much grain or more spans 100 units, and cleaner data up to this many times as many. */
const USUAL_GRAIN = 0.048;
const MOST_CONTRAST_GAIN = 16;

export interface SampleFormat {
  /** Channels of a feature: 3 for Lab. */
  channels: number;
  raw: boolean;
  /** The samples that the lowest and highest level stand for: one pair for all channels, or one for each. */
  ranges: readonly Range[];
  /** Of a volume's data: the usual difference between neighbours, as a share of the range. */
  grain?: number;
}

/** How colours and positions become the integers that both backends compare. */
export interface Scale {
  /** Steps per unit of lightness or raw data, and per unit of a and b. */
  unit: number;
  chromaUnit: number;
  /** Steps that stand for one unit in a cost or threshold; it grows with the channels. */
  costUnit: number;
  /** Raw data: steps from `low` to `high`. */
  rawSteps: number;
  /** Scaled length of one grid step, and of one region width. */
  cellLength: number;
  regionLength: number;
  /** (compactness / 10)^2, which multiplies every cost of irregularity. */
  stiffness: number;
  /** The features of a zero colour: the first channel, and the others. */
  zero: readonly [number, number];
}

/** VLFeat compares values as they are, so all channels share one scale. */
export function keepsUnits({ method, colorSpace }: SegmentOptions): boolean {
  return method === 'vlfeat' && colorSpace === 'raw';
}

/** A scan's range is set by air and bone, and its organs differ by little. So differences are counted against its noise. */
function contrastGain({ grain = 1 }: SampleFormat): number {
  return Math.min(Math.max(USUAL_GRAIN / grain, 1), MOST_CONTRAST_GAIN);
}

export function chooseScale(format: SampleFormat, options: SegmentOptions, method: Method): Scale {
  const { channels, raw, ranges } = format;
  const [low, high] = ranges[0];
  const { tuning } = method;
  const adaptive = options.compactness === 'adaptive';
  // From 10^6 on, colour has no say at all; the cap keeps the squares finite.
  const compactness = typeof options.compactness === 'number' ? Math.min(options.compactness, 1e6) : 10;
  const stiffness = (compactness / 10) * (compactness / 10);
  const unscaled = keepsUnits(options) && ranges.length === 1;
  const span = unscaled ? high - low : 100 * (tuning ? contrastGain(format) : 1);
  const chromaWeight = raw ? 1 : (tuning?.chromaWeight ?? 1);
  const breadth = tuning ? Math.sqrt(Math.max(1, channels / 3)) : 1;

  // High compactness coarsens colour, so that distances never overflow.
  let unit = unscaled ? Infinity : FINEST_UNIT / (tuning ? 2 * chromaWeight : 1);
  if (raw) unit = Math.min(unit, Math.floor(Math.sqrt(COLOR_BUDGET / Math.max(channels, 3))) / span);
  const pullPerStep = (pull: number): number =>
    (pull * Math.min(stiffness, 1) + STIFF_PULL * Math.max(stiffness - 1, 0)) * breadth * 2 ** PULL_SHIFT;
  const largest = tuning ? (LONGEST_CELL * LONGEST_CELL) / pullPerStep(tuning.clusterPull) : LONGEST_CELL / compactness;
  unit = Math.min(unit, largest);

  const publishedLength = adaptive ? ADAPTIVE_CELL : compactness * unit;
  const rawSteps = span * unit;
  const rawZero = Math.round(Math.min(Math.max(-low / (high - low), 0), 1) * rawSteps);
  return {
    unit,
    chromaUnit: unit * chromaWeight,
    costUnit: unit * breadth * (unscaled ? span / 100 : 1),
    rawSteps,
    cellLength: tuning ? Math.sqrt(pullPerStep(tuning.clusterPull) * unit) : publishedLength,
    regionLength: tuning ? Math.sqrt(pullPerStep(tuning.regionPull) * unit) : 0,
    stiffness,
    zero: raw ? [rawZero, rawZero] : [0, CHROMA_BIAS],
  };
}

/** For each channel of a feature, the gain and offset that give Lab or the caller's own units. */
export function unitsOf({ channels, raw, ranges }: SampleFormat, { unit, chromaUnit, rawSteps }: Scale): Float32Array {
  const units = Array.from({ length: channels }, (_, channel) => {
    if (!raw) return channel ? [1 / chromaUnit, -CHROMA_BIAS / chromaUnit] : [1 / unit, 0];
    const [low, high] = ranges[channel] ?? ranges[0];
    return [(high - low) / rawSteps, low];
  });
  return Float32Array.from(units.flat());
}
