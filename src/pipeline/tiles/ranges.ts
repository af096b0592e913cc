// `measureRanges`, for a source that comes a strip at a time. One reading gives each strip's extremes, and the draws
// if no pixel is left out. Else the draws take a second. A strip is read once more only if its outliers could matter.

import { inSlices, type Pacer } from '../../base/pacer.js';
import type { Range, Samples } from '../../base/types.js';
import {
  type ChannelSpan,
  channelSpans,
  drawRanks,
  type Extremes,
  endsOf,
  findPixels,
  type Gauge,
  gaugeOf,
  rangeOf,
  scan,
} from '../../input/ranges.js';
import { type CheckedImage, newSamples } from '../../input/raw-image.js';
import type { SourceFormat } from './source-reader.js';

/** Some rows, after the row above them if there is one. */
export interface Strip {
  image: CheckedImage;
  /** Zero for the pixels that are not measured. */
  mask: Uint8Array | undefined;
  /** The first pixel of its own rows, and how many of those are measured. */
  start: number;
  area: number;
}

/** The drawn pixels, as an image in which each has a row to itself and to the pixel that came before it. */
class Draws {
  readonly image: CheckedImage;
  readonly mask: Uint8Array;
  private readonly ranks: Float64Array;
  private taken = 0;
  private passed = 0;

  constructor(
    { data, channels }: SourceFormat,
    readonly area: number,
  ) {
    this.ranks = drawRanks(area);
    const height = this.ranks.length;
    this.image = { data: newSamples<Samples>(data, 2 * height * channels), width: 2, height, channels };
    this.mask = new Uint8Array(2 * height).fill(1);
  }

  get pixels(): Int32Array {
    return Int32Array.from(this.ranks, (_, draw) => 2 * draw + 1);
  }

  /** The strips come in order. One that is not read must have no draws. */
  async take(area: number, read: () => Strip | Promise<Strip>, pacer: Pacer): Promise<void> {
    const { ranks, passed } = this;
    this.passed += area;
    let end = this.taken;
    while (ranks[end] < this.passed) end++;
    if (end === this.taken) return;
    const { image, mask, start } = await read();
    const { data, width, height, channels } = image;
    const own = ranks.subarray(this.taken, end).map((rank) => rank - passed);
    const pixels = await pacer.run('input', findPixels(own, width, height - start / width, mask?.subarray(start)));
    for (const pixel of pixels.map((place) => start + place)) {
      const hasPrevious = pixel > 0 && mask?.[pixel - 1] !== 0;
      const pair = data.subarray((pixel - +hasPrevious) * channels, (pixel + 1) * channels);
      this.image.data.set(pair, (2 * this.taken + 1 - +hasPrevious) * channels);
      this.mask[2 * this.taken++] = +hasPrevious;
    }
  }
}

const EVERYTHING: Range = [-Infinity, Infinity];

const hull = (one: readonly number[], other: readonly number[]): number[] => [
  Math.min(one[0], other[0]),
  Math.max(one[1], other[1]),
];

/** Whether a strip with these extremes could widen the range, were its outliers all that they might be. */
function couldWiden(gauge: Gauge, [low, high]: readonly number[]): boolean {
  const { fence, bulk, ordinary, objects } = gauge;
  const widest = endsOf({
    ...gauge,
    ordinary: hull(ordinary, [Math.max(low, fence[0]), Math.min(high, fence[1])]),
    objects: hull(objects, [low < fence[0] ? low : bulk[0], high > fence[1] ? high : bulk[1]]),
  });
  return endsOf(gauge).some((end, side) => end !== widest[side]);
}

export class RangeSurvey {
  private readonly spans: ChannelSpan[];
  /** Each one's measured pixels, and the extremes of each span of channels. */
  private readonly strips: { area: number; extremes: number[][] }[] = [];
  private draws: Draws;

  constructor(
    private readonly format: SourceFormat,
    shared: boolean,
    private readonly pacer: Pacer,
  ) {
    this.spans = channelSpans(format.roles.bands, shared);
    this.draws = new Draws(format, format.width * format.height);
  }

  async add(strip: Strip): Promise<void> {
    const found = this.spans.map((span) => {
      const none = (): number[] => [Infinity, -Infinity];
      return { span, fence: EVERYTHING, ordinary: none(), objects: none(), all: none() };
    });
    await this.scan(strip, found);
    this.strips.push({ area: strip.area, extremes: found.map(({ all }) => all) });
    await this.draws.take(strip.area, () => strip, this.pacer);
  }

  /** `read` gives a strip again, and is told the share of this call that is done. */
  async finish(read: (index: number, share: number) => Promise<Strip>): Promise<Range[]> {
    const { strips, pacer } = this;
    const area = strips.reduce((sum, strip) => sum + strip.area, 0);
    if (area === 0) return [[0, 1]];
    if (area < this.draws.area) {
      this.draws = new Draws(this.format, area);
      for (const [index, strip] of strips.entries())
        await this.draws.take(strip.area, () => read(index, index / strips.length), pacer);
    }
    const { image, mask, pixels } = this.draws;
    const gauges = this.spans.map((span) => gaugeOf({ image, mask, ...span }, pixels));
    for (const [span, gauge] of gauges.entries()) {
      for (const [low, high] of strips.map(({ extremes }) => extremes[span])) {
        const { fence, bulk } = gauge;
        gauge.all = hull(gauge.all, [low, high]);
        gauge.ordinary = hull(gauge.ordinary, [low < fence[0] ? bulk[0] : low, high > fence[1] ? bulk[1] : high]);
      }
    }
    for (const [index, { extremes }] of strips.entries()) {
      const doubtful = gauges.filter((gauge, span) => couldWiden(gauge, extremes[span]));
      if (doubtful.length > 0) await this.scan(await read(index, index / strips.length), doubtful);
    }
    return gauges.map(rangeOf);
  }

  private scan(
    { image, mask, start }: Strip,
    found: (Extremes & { span: ChannelSpan; fence: Range })[],
  ): Promise<void> {
    const { width, height, channels } = image;
    const scanRows = (firstRow: number, endRow: number): void => {
      for (const each of found)
        scan({ image, mask, ...each.span }, each.fence, each, start + firstRow * width, start + endRow * width);
    };
    return this.pacer.run('input', inSlices(width * channels, height - start / width, scanRows));
  }
}
