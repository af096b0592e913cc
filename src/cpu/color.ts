import {
  LINEAR_ENTRIES,
  LINEAR_SUBSTEPS,
  X_BLUE,
  X_GREEN,
  X_RED,
  Y_BLUE,
  Y_GREEN,
  Y_RED,
  Z_BLUE,
  Z_GREEN,
  Z_RED,
} from '../plan/color-tables.js';
import type { Constants } from '../plan/constants.js';
import { CHROMA_BIAS } from '../plan/layout.js';

const ROUND = 1 << 13;

/** Writes L, a and b at `at`, from levels of the linear table. Products stay under 2^30. */
export function writeLab(
  tables: Uint16Array,
  constants: Constants,
  redLevel: number,
  greenLevel: number,
  blueLevel: number,
  target: Uint16Array,
  at: number,
): void {
  const red = tables[redLevel];
  const green = tables[greenLevel];
  const blue = tables[blueLevel];
  const x = tables[LINEAR_ENTRIES + ((red * X_RED + green * X_GREEN + blue * X_BLUE + ROUND) >> 14)];
  const y = tables[LINEAR_ENTRIES + ((red * Y_RED + green * Y_GREEN + blue * Y_BLUE + ROUND) >> 14)];
  const z = tables[LINEAR_ENTRIES + ((red * Z_RED + green * Z_GREEN + blue * Z_BLUE + ROUND) >> 14)];
  target[at] = (Math.imul(y, constants.lightnessGain) + ROUND) >> 14;
  target[at + 1] = ((Math.imul(x - y, constants.redGreenGain) + ROUND) >> 14) + CHROMA_BIAS;
  target[at + 2] = ((Math.imul(y - z, constants.yellowBlueGain) + ROUND) >> 14) + CHROMA_BIAS;
}

/** Each term is rounded alone, so a browser's premultiplied copy of a pixel gives the same value. */
export function overGrey(value: number, alpha: number): number {
  return (((value * alpha + 127) / 255) | 0) + (((128 * (255 - alpha) + 127) / 255) | 0);
}

/** Converts one pixel of grey or sRGB bytes, with or without alpha. */
export function convertBytes(
  tables: Uint16Array,
  constants: Constants,
  bytes: Uint8Array,
  pixel: number,
  target: Uint16Array,
  at: number,
): void {
  const channels = constants.byteChannels;
  const from = pixel * channels;
  const next = channels > 2 ? 1 : 0;
  let red = bytes[from];
  let green = bytes[from + next];
  let blue = bytes[from + 2 * next];
  if ((channels & 1) === 0) {
    const alpha = bytes[from + channels - 1];
    if (alpha !== 255) {
      red = overGrey(red, alpha);
      green = overGrey(green, alpha);
      blue = overGrey(blue, alpha);
    }
  }
  writeLab(tables, constants, red * LINEAR_SUBSTEPS, green * LINEAR_SUBSTEPS, blue * LINEAR_SUBSTEPS, target, at);
}
