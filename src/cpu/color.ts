import {
  LINEAR_ENTRIES,
  LINEAR_SUBSTEPS,
  TABLES,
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
/** V8 compiles the address of a module's own constant into hot loops, but not that of an import. */
const tables = TABLES;

/** Turns the sRGB levels from `start` to `end`, four to a pixel, into L, a and b. Products stay under 2^31. */
export function levelsToLab(colors: Uint16Array, start: number, end: number, constants: Constants): void {
  const { lightnessGain, redGreenGain, yellowBlueGain } = constants;
  for (let at = start | 0; at < end; at = (at + 4) | 0) {
    const red = tables[colors[at]];
    const green = tables[colors[at | 1]];
    const blue = tables[colors[at | 2]];
    const x = tables[LINEAR_ENTRIES + ((red * X_RED + green * X_GREEN + blue * X_BLUE + ROUND) >> 14)];
    const y = tables[LINEAR_ENTRIES + ((red * Y_RED + green * Y_GREEN + blue * Y_BLUE + ROUND) >> 14)];
    const z = tables[LINEAR_ENTRIES + ((red * Z_RED + green * Z_GREEN + blue * Z_BLUE + ROUND) >> 14)];
    colors[at] = (Math.imul(y, lightnessGain) + ROUND) >> 14;
    colors[at | 1] = ((Math.imul(x - y, redGreenGain) + ROUND) >> 14) + CHROMA_BIAS;
    colors[at | 2] = ((Math.imul(y - z, yellowBlueGain) + ROUND) >> 14) + CHROMA_BIAS;
  }
}

/** Each term is rounded alone, so a browser's premultiplied copy of a pixel gives the same value. */
export function overGrey(value: number, alpha: number): number {
  return (((value * alpha + 127) / 255) | 0) + (((128 * (255 - alpha) + 127) / 255) | 0);
}

/** Reads grey or sRGB bytes, with or without alpha, as opaque pixels: red in the low byte, the top byte unspecified. */
export class ByteImage {
  private readonly view: DataView;
  /** The last offset from which colour can be read as one word; -1 for grey. */
  private readonly lastWord: number;
  /** Makes a word without alpha look opaque. */
  private readonly alphaFill: number;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly channels: number,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.lastWord = channels > 2 ? bytes.length - 4 : -1;
    this.alphaFill = channels === 3 ? -1 : 0;
  }

  /** Kept small, so that it is inlined five times over. */
  read(pixel: number): number {
    const from = Math.imul(pixel, this.channels);
    if (from > this.lastWord) return this.readSlowly(from);
    const word = this.view.getInt32(from, true);
    return ((word >> 24) | this.alphaFill) === -1 ? word : this.readSlowly(from);
  }

  private readSlowly(from: number): number {
    const { bytes, channels } = this;
    if (channels === 1) return bytes[from] * 0x10101;
    if (channels === 2) return overGrey(bytes[from], bytes[from + 1]) * 0x10101;
    const alpha = channels === 4 ? bytes[from + 3] : 255;
    return (
      overGrey(bytes[from], alpha) | (overGrey(bytes[from + 1], alpha) << 8) | (overGrey(bytes[from + 2], alpha) << 16)
    );
  }
}

export const writeLevels = (colors: Uint16Array, at: number, word: number): void => {
  colors[at] = (word & 255) * LINEAR_SUBSTEPS;
  colors[at | 1] = ((word >> 8) & 255) * LINEAR_SUBSTEPS;
  colors[at | 2] = ((word >> 16) & 255) * LINEAR_SUBSTEPS;
};
