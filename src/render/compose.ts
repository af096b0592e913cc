// The twin of shaders/render/compose.wgsl. Colours are RGBA words; red and blue are summed together, 16 bits each.

import type { LabelMap } from '../base/types.js';
import { checkLabel } from '../regions/check.js';
import { type Axis, SUBPIXELS, type View } from './view.js';

const OPAQUE = 255 << 24;
const RED_BLUE = 0xff00ff;

function blend(under: number, over: number, alpha: number): number {
  let word = OPAQUE;
  for (let shift = 0; shift < 24; shift += 8)
    word |= ((((under >> shift) & 255) * (255 - alpha) + ((over >> shift) & 255) * alpha + 127) / 255) << shift;
  return word;
}

function blendRun(words: Int32Array, start: number, end: number, paint: number): void {
  const alpha = paint >>> 24;
  if (alpha === 255) words.fill(paint, start, end);
  else for (let at = start; alpha > 0 && at < end; at++) words[at] = blend(words[at], paint, alpha);
}

/** Lays fills and highlights over `words`, whose labels begin at `offset`. */
function paintRegions(words: Int32Array, { labels, count }: LabelMap, offset: number, paints: Uint32Array): void {
  for (let start = 0, end = 0; start < words.length; start = end) {
    const label = labels[offset + start];
    do end++;
    while (end < words.length && labels[offset + end] === label);
    checkLabel(label, count);
    if (label < 0) continue;
    blendRun(words, start, end, paints[2 * label]);
    blendRun(words, start, end, paints[2 * label + 1]);
  }
}

function addRow(words: Int32Array, weight: number, redBlues: Int32Array, greens: Int32Array): void {
  for (let at = 0; at < words.length; at++) {
    redBlues[at] += Math.imul(words[at] & RED_BLUE, weight);
    greens[at] += ((words[at] >> 8) & 255) * weight;
  }
}

function filterRow({ starts, taps, first }: Axis, redBlues: Int32Array, greens: Int32Array, out: Int32Array): void {
  for (let column = 0; column < out.length; column++) {
    if (starts[column] === starts[column + 1]) continue;
    let red = 2 ** 15;
    let green = red;
    let blue = red;
    for (let tap = starts[column]; tap < starts[column + 1]; tap++) {
      const at = (taps[tap] >>> 8) - first;
      const weight = (taps[tap] & 255) + 1;
      red += (redBlues[at] & 0xffff) * weight;
      green += greens[at] * weight;
      blue += (redBlues[at] >>> 16) * weight;
    }
    out[column] = OPAQUE | (red >> 16) | ((green >> 16) << 8) | ((blue >> 16) << 16);
  }
}

/** The picture with its regions painted, as the view shows it. `picture` begins at row `top`. */
export function resample(
  result: LabelMap,
  picture: Int32Array,
  top: number,
  paints: Uint32Array,
  { columns, rows }: View,
): Int32Array<ArrayBuffer> {
  const output = new Int32Array(columns.size * rows.size);
  const [words, redBlues, greens] = [0, 1, 2].map(() => new Int32Array(columns.end - columns.first));
  const keepsColumns =
    words.length === columns.size &&
    columns.taps.length === columns.size &&
    columns.taps.every((tap, column) => tap === 256 * (columns.first + column) + 255);
  let loadedRow = -1;
  const load = (row: number): Int32Array => {
    if (row === loadedRow) return words;
    loadedRow = row;
    const start = (row - top) * result.width + columns.first;
    words.set(picture.subarray(start, start + words.length));
    paintRegions(words, result, row * result.width + columns.first, paints);
    return words;
  };
  for (let row = 0; row < rows.size; row++) {
    const out = output.subarray(row * columns.size, (row + 1) * columns.size);
    const taps = rows.taps.subarray(rows.starts[row], rows.starts[row + 1]);
    if (taps.length === 1 && keepsColumns) out.set(load(taps[0] >>> 8));
    else if (taps.length > 0) {
      redBlues.fill(0);
      greens.fill(0);
      for (const tap of taps) addRow(load(tap >>> 8), (tap & 255) + 1, redBlues, greens);
      filterRow(columns, redBlues, greens, out);
    }
  }
  return output;
}

/** Nothing is drawn outside the source. */
export function paintMarks(output: Int32Array, amounts: Uint8Array, paint: number): void {
  for (let pixel = 0; pixel < output.length; pixel++) {
    if (amounts[pixel] !== 0 && output[pixel] !== 0)
      output[pixel] = blend(output[pixel], paint, (((paint >>> 24) * amounts[pixel]) / SUBPIXELS) | 0);
  }
}
