import { checkChoice, checkLength, checkNumber, checkOptions, checkType, complaint } from '../base/errors.js';
import { type SampleOptions, sampleChecks } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { type Selection, selectionFlags } from '../regions/check.js';
import type { ViewOptions } from './view.js';

/** Red, green, blue and optionally alpha, from 0 to 255. */
export type Color = readonly [number, number, number] | readonly [number, number, number, number];

export interface DrawStyle extends SampleOptions, ViewOptions {
  /** What covers each region: nothing (default), its mean colour, a colour per id, or its entry in `values`. */
  fill?: 'none' | 'mean' | 'id' | 'value' | undefined;
  /** Of the fill over the picture. Default 1. */
  opacity?: number | undefined;
  /** One per region, drawn from blue through white to red. NaN is left unfilled. */
  values?: ArrayLike<number> | undefined;
  /** The values at the two ends. Default: as far below 0 as above, holding them all. */
  valueRange?: readonly [number, number] | undefined;
  /** Default: yellow without a fill, else none. */
  boundaries?: boolean | Color | undefined;
  /** A dot on each centroid. */
  centers?: boolean | Color | undefined;
  highlight?: Selection | undefined;
  highlightColor?: Color | undefined;
}

/** A style as packed RGBA words, which the CPU and the GPU then draw alike. Alpha 0 draws nothing. */
export interface Paints {
  /** Per region: its fill, then its highlight. With `useMeans`, the fill gives only its alpha. */
  regions: Uint32Array<ArrayBuffer>;
  useMeans: boolean;
  boundary: number;
  center: number;
}

const BOUNDARY: Color = [255, 230, 0];
const CENTER: Color = [255, 40, 40];
const HIGHLIGHT: Color = [0, 170, 255, 130];
const [COLD, NEUTRAL, HOT] = [
  [33, 102, 172],
  [247, 247, 247],
  [178, 24, 43],
];

function pack(name: string, color: boolean | Color, standard: Color): number {
  if (color === false) return 0;
  const parts = color === true ? standard : color;
  if (parts?.length !== 3 && parts?.length !== 4)
    throw new TypeError(complaint(name, '[red, green, blue] or [red, green, blue, alpha]', color));
  return (
    [0, 1, 2, 3].reduce(
      (word, at) => word | (Math.round(checkNumber(name, parts[at] ?? 255, 0, 255)) << (8 * at)),
      0,
    ) >>> 0
  );
}

/** Scattered, and never dark, so that neighbours differ. */
function colorOfId(id: number): number {
  let hash = Math.imul(id + 1, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  hash ^= hash >>> 13;
  return (hash & 0x7f7f7f) + ((hash >> 1) & 0x404040) + 0x303030;
}

function colorOfShare(share: number): number {
  const end = share < 0.5 ? COLD : HOT;
  const strength = Math.min(Math.abs(2 * share - 1), 1);
  return NEUTRAL.reduce((word, level, at) => word | (Math.round(level + (end[at] - level) * strength) << (8 * at)), 0);
}

function checkValueRange(name: string, value: unknown): void {
  const allowed = '[low, high], finite, with low below high';
  const ends = value as readonly number[];
  checkType(name, value, ends?.length === 2 && typeof ends[0] === 'number' && typeof ends[1] === 'number', allowed);
  if (!(ends[0] < ends[1] && Number.isFinite(ends[1] - ends[0]))) throw new RangeError(complaint(name, allowed, value));
}

function valueShares({ values, valueRange }: DrawStyle, count: number): number[] {
  checkLength('values', values as ArrayLike<number>, count, 'one per region');
  // Arithmetic would take null for 0, and throw on the BigInts of an int64 tensor.
  const list = Array.from(values as ArrayLike<number>, (value) => Number(value ?? Number.NaN));
  const reach = list.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0) || 1;
  const [low, high] = valueRange ?? [-reach, reach];
  return list.map((value) => (value - low) / (high - low));
}

export function resolveStyle(result: Omit<LabelMap, 'labels'> & { ids?: Int32Array }, style: DrawStyle): Paints {
  const { count, ids } = result;
  checkOptions(style, {
    fill: null,
    opacity: null,
    values: null,
    valueRange: checkValueRange,
    boundaries: null,
    centers: null,
    highlight: null,
    highlightColor: null,
    width: null,
    height: null,
    viewport: null,
    lineWidth: null,
    ...sampleChecks(),
  });
  const fill = checkChoice('fill', style.fill ?? (style.values ? 'value' : 'none'), ['none', 'mean', 'id', 'value']);
  const alpha = Math.round(255 * checkNumber('opacity', style.opacity ?? 1, 0, 1)) << 24;
  const shares = fill === 'value' ? valueShares(style, count) : [];
  const highlighted = selectionFlags(result, style.highlight ?? [], 'highlight');
  const highlight = pack('highlightColor', style.highlightColor ?? true, HIGHLIGHT);
  const regions = new Uint32Array(2 * count);
  for (let region = 0; region < count; region++) {
    if (fill === 'mean') regions[2 * region] = alpha;
    else if (fill === 'id') regions[2 * region] = alpha | colorOfId(ids?.[region] ?? region);
    else if (fill === 'value' && !Number.isNaN(shares[region]))
      regions[2 * region] = alpha | colorOfShare(shares[region]);
    if (highlighted[region]) regions[2 * region + 1] = highlight;
  }
  return {
    regions,
    useMeans: fill === 'mean',
    boundary: pack('boundaries', style.boundaries ?? fill === 'none', BOUNDARY),
    center: pack('centers', style.centers ?? false, CENTER),
  };
}
