// Helpers of hot loops are constants: V8 checks a function declaration's binding at every inlined call.

import { CENTER_COLOR, CENTER_SPREAD, CENTER_Z, PULL_SHIFT } from '../plan/layout.js';
import type { Uses } from './arrays.js';

/** Without a branch, which random signs would defeat. */
export const magnitude = (value: number): number => {
  const sign = value >> 31;
  return ((value ^ sign) - sign) | 0;
};

/** 1 unless the bits are all zero. */
export const any = (bits: number): number => {
  return (bits | -bits) >>> 31;
};

/** Manhattan distance between two features. */
export const contrast = (
  one: Uint16Array,
  at: number,
  other: Uint16Array,
  otherAt: number,
  channels: number,
): number => {
  let sum =
    magnitude(one[at] - other[otherAt]) +
    magnitude(one[at + 1] - other[otherAt + 1]) +
    magnitude(one[at + 2] - other[otherAt + 2]);
  for (let channel = 3; channel < channels; channel++) sum += magnitude(one[at + channel] - other[otherAt + channel]);
  return sum;
};

/** Colour distance over the first three channels to the centre whose fields start at `center`. */
export const colorGap = (
  centers: Int32Array,
  center: number,
  first: number,
  second: number,
  third: number,
  manhattan: boolean,
): number => {
  const one = (first - centers[(center + CENTER_COLOR) | 0]) | 0;
  const two = (second - centers[(center + CENTER_COLOR + 1) | 0]) | 0;
  const three = (third - centers[(center + CENTER_COLOR + 2) | 0]) | 0;
  if (manhattan) return (magnitude(one) + magnitude(two) + magnitude(three)) | 0;
  return (Math.imul(one, one) + Math.imul(two, two) + Math.imul(three, three)) | 0;
};

/** Colour distance over the channels after the third. */
export function furtherGap(arrays: Uses, centers: Int32Array, center: number, colors: Uint16Array, at: number): number {
  const { channels, manhattan } = arrays.constants;
  let sum = 0;
  for (let channel = 3; channel < channels; channel++) {
    const gap = (colors[at + channel] - centers[center + CENTER_COLOR + channel]) | 0;
    sum = (sum + (manhattan ? magnitude(gap) : Math.imul(gap, gap))) | 0;
  }
  return sum;
}

/** The squared offset from a scaled slice to a centre. In 2-D a centre has no z, and callers take 0. */
export const depthGap = (centers: Int32Array, center: number, z: number): number => {
  const deep = (z - centers[center | CENTER_Z]) >> 16;
  return Math.imul(deep, deep);
};

/** Spatial distance from a scaled position, given its `depthGap`. */
export const spaceGap = (
  centers: Int32Array,
  center: number,
  x: number,
  y: number,
  deep: number,
  manhattan: boolean,
): number => {
  const across = (x - centers[center]) >> 16;
  const down = (y - centers[center | 1]) >> 16;
  const squared = (Math.imul(across, across) + Math.imul(down, down) + deep) | 0;
  return manhattan ? squared >>> PULL_SHIFT : squared;
};

/** Completes a colour distance to a cluster, for jobs with further channels or SLICO. */
export function completeGap(arrays: Uses<'features' | 'centers'>, gap: number, center: number, at: number): number {
  const { adaptiveGain } = arrays.constants;
  const whole = gap + furtherGap(arrays, arrays.centers, center, arrays.features, at);
  return adaptiveGain ? ((whole * adaptiveGain) / arrays.centers[center + CENTER_SPREAD]) | 0 : whole;
}
