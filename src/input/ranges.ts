// Finds the range of deep samples. It is their extremes, but for outliers: a lone hot pixel is clamped,
// and a patch of them is an object, which gets enough room to stand out and no more.

import { inSlices, type Work } from '../base/pacer.js';
import type { Range, Samples } from '../base/types.js';
import type { Coverage } from './missing.js';
import type { CheckedImage } from './raw-image.js';

/** Pixels from which the bulk is estimated. */
const DRAWS = 16384;
/** The share at each end that lies outside the bulk. With 0.1% of outliers, that is 6 standard errors more. */
const TAIL = 0.0025;
/** Samples within this many spreads of the bulk are ordinary. */
const FENCE = 0.5;
/** Objects get this many more spreads over a bulk of pure noise, which then weighs about one unit of colour. */
const NOISE_ROOM = 8;

/** Channels from `first` up to `end`, which share a range. */
export interface ChannelSpan {
  first: number;
  end: number;
}

/** Those of an image, in the pixels that `mask` keeps. */
interface Channels extends ChannelSpan {
  image: CheckedImage;
  mask: Uint8Array | undefined;
}

/** The extremes so far: of the ordinary samples, of the objects, and of all. */
export interface Extremes {
  ordinary: number[];
  objects: number[];
  all: number[];
}

/** One from each equal share of the unmasked pixels, at a scattered place, so that no pattern is favoured. */
export function drawRanks(area: number): Float64Array {
  const count = Math.min(area, DRAWS);
  return new Float64Array(count).map((_, draw) => {
    const start = Math.floor((draw * area) / count);
    const share = Math.floor(((draw + 1) * area) / count) - start;
    return start + ((Math.imul(draw * draw, 0x9e3779b1) >>> 8) % share);
  });
}

/** The pixels that have these ranks among the unmasked ones. */
export function* findPixels(ranks: Float64Array, width: number, height: number, mask?: Uint8Array): Work<Int32Array> {
  const pixels = new Int32Array(ranks);
  let [draw, rank] = [0, 0];
  yield* inSlices(width, mask ? height : 0, (firstRow, endRow) => {
    for (let pixel = firstRow * width; mask && pixel < endRow * width; pixel++) {
      if (mask[pixel] !== 0 && rank++ === pixels[draw]) pixels[draw++] = pixel;
    }
  });
  return pixels;
}

/** The value with `rank` below it, or with `sign` -1 above it. `rank` is small. */
function nthFromEnd(values: Float64Array, rank: number, sign: number): number {
  const least = new Float64Array(rank + 1).fill(Infinity);
  for (let index = 0; index < values.length; index++) {
    const value = sign * values[index];
    if (value >= least[rank]) continue;
    let at = rank;
    for (; at > 0 && least[at - 1] > value; at--) least[at] = least[at - 1];
    least[at] = value;
  }
  return sign * least[rank];
}

function bulkOf({ image: { data, channels }, first, end }: Channels, pixels: Int32Array): Range {
  const values = new Float64Array(pixels.length);
  // From 40 pixels up, one outlier is always allowed for.
  const tail = Math.floor(TAIL * pixels.length + 0.9);
  let [low, high] = [Infinity, -Infinity];
  for (let channel = first; channel < end; channel++) {
    for (let draw = 0; draw < pixels.length; draw++) values[draw] = data[pixels[draw] * channels + channel];
    low = Math.min(low, nthFromEnd(values, tail, 1));
    high = Math.max(high, nthFromEnd(values, tail, -1));
  }
  return [low, high];
}

/** How much neighbours differ, over how much any two pixels do: 1 for noise, and under 0.5 for most pictures. */
function noisiness({ image, mask, first, end }: Channels, pixels: Int32Array, [low, high]: Range): number {
  const { data, channels } = image;
  const gap = (one: number, other: number, channel: number): number =>
    Math.min(Math.abs(data[one * channels + channel] - data[other * channels + channel]) / (high - low), 1);
  let [near, far] = [0, 0];
  pixels.forEach((pixel, draw) => {
    if (pixel === 0 || mask?.[pixel - 1] === 0) return;
    for (let channel = first; channel < end; channel++) {
      near += gap(pixel, pixel - 1, channel);
      far += gap(pixel, pixels[(draw * 7919) % pixels.length], channel);
    }
  });
  return near < far ? near / far : 1;
}

/** Whether the sample at `at` is the corner of a 2 x 2 block that lies wholly outside the fence. */
function isInObject({ image, mask }: Channels, at: number, [low, high]: Range): boolean {
  const { data, width, height, channels } = image;
  const pixel = Math.floor(at / channels);
  const across = pixel % width > 0 ? -1 : +(width > 1);
  const down = pixel >= width ? -width : height > 1 ? width : 0;
  const isOutside = (offset: number): boolean =>
    mask?.[pixel + offset] !== 0 && (data[at + offset * channels] < low || data[at + offset * channels] > high);
  return isOutside(across) && isOutside(down) && isOutside(across + down);
}

function widen(range: number[], value: number): void {
  if (value < range[0]) range[0] = value;
  if (value > range[1]) range[1] = value;
}

function nextOutside(data: Samples, range: number[], start: number, stop: number, step: number): number {
  const low = +range[0];
  const high = +range[1];
  let at = start | 0;
  // Four at a time, because the engine checks the array again on every turn of a loop.
  for (const last = (stop - 3 * step) | 0; at < last; at = (at + 4 * step) | 0) {
    const one = data[at];
    const two = data[(at + step) | 0];
    const three = data[(at + 2 * step) | 0];
    const four = data[(at + 3 * step) | 0];
    if (
      !(
        one >= low &&
        one <= high &&
        two >= low &&
        two <= high &&
        three >= low &&
        three <= high &&
        four >= low &&
        four <= high
      )
    )
      break;
  }
  while (at < stop && data[at] >= low && data[at] <= high) at = (at + step) | 0;
  return at;
}

/** Returns false at an unmasked sample that is not finite. */
export function scan(
  group: Channels,
  fence: Range,
  { ordinary, objects, all }: Extremes,
  start: number,
  end: number,
): boolean {
  const { image, mask, first } = group;
  const { data, channels } = image;
  // All the channels together lie end to end.
  const step = group.end - first === channels ? 1 : channels;
  const stop = end * channels;
  for (let channel = first; channel < (step === 1 ? 1 : group.end); channel++) {
    for (
      let at = nextOutside(data, ordinary, start * channels + channel, stop, step);
      at < stop;
      at = nextOutside(data, ordinary, at + step, stop, step)
    ) {
      const value = data[at];
      if (mask?.[Math.floor(at / channels)] === 0) continue;
      if (!Number.isFinite(value)) return false;
      widen(all, value);
      if (value >= fence[0] && value <= fence[1]) widen(ordinary, value);
      else if ((value < objects[0] || value > objects[1]) && isInObject(group, at, fence)) widen(objects, value);
    }
  }
  return true;
}

/** All of the first `bands` channels if they are `shared`, else each by itself. */
export function channelSpans(bands: number, shared: boolean): ChannelSpan[] {
  return Array.from({ length: shared ? 1 : bands }, (_, first) => ({ first, end: shared ? bands : first + 1 }));
}

/** What the drawn pixels say of one range, and the extremes that `scan` has found since. */
export interface Gauge extends Extremes {
  span: ChannelSpan;
  bulk: Range;
  fence: Range;
  /** How far objects may reach beyond the bulk. */
  room(): number;
}

export function gaugeOf(drawn: Channels, pixels: Int32Array): Gauge {
  const bulk = bulkOf(drawn, pixels);
  const spread = bulk[1] - bulk[0];
  let noise: number | undefined;
  const room = (): number => {
    noise ??= noisiness(drawn, pixels, bulk);
    return spread * (FENCE + NOISE_ROOM * (noise * noise) * (noise * noise)) || Infinity;
  };
  const fence: Range = [bulk[0] - FENCE * spread, bulk[1] + FENCE * spread];
  const span = { first: drawn.first, end: drawn.end };
  return { span, bulk, fence, room, ordinary: [...bulk], objects: [...bulk], all: [...bulk] };
}

export function endsOf({ bulk, room, ordinary, objects }: Gauge): Range {
  const reach = objects[0] < bulk[0] || objects[1] > bulk[1] ? room() : 0;
  return [
    Math.min(ordinary[0], Math.max(objects[0], bulk[0] - reach)),
    Math.max(ordinary[1], Math.min(objects[1], bulk[1] + reach)),
  ];
}

export function rangeOf(gauge: Gauge): Range {
  const [low, high] = endsOf(gauge);
  const { all } = gauge;
  // A flat channel has no range of its own; any will do.
  return low < high ? [low, high] : all[0] < all[1] ? [all[0], all[1]] : [0, 1];
}

/** One range for each of `channelSpans`. None if a sample is not finite. */
export function* measureRanges(
  image: CheckedImage,
  { mask, area }: Coverage,
  bands: number,
  shared: boolean,
): Work<Range[] | undefined> {
  const { width, height, channels } = image;
  if (area === 0) return [[0, 1]];
  const pixels = yield* findPixels(drawRanks(area), width, height, mask);
  const groups = channelSpans(bands, shared).map((span): Channels => ({ image, mask, ...span }));
  const gauges: Gauge[] = [];
  for (const group of groups) {
    gauges.push(gaugeOf(group, pixels));
    yield;
  }
  let isWhole = gauges.every(({ bulk }) => bulk.every(Number.isFinite));
  yield* inSlices(width * channels, height, (firstRow, endRow) => {
    isWhole &&= gauges.every((gauge, at) => scan(groups[at], gauge.fence, gauge, firstRow * width, endRow * width));
  });
  return isWhole ? gauges.map(rangeOf) : undefined;
}
