import type { Samples } from '../base/types.js';
import type { CheckedImage } from '../input/raw-image.js';
import { grown } from './int-list.js';

/** Sums each region's samples, and their squares, as offsets from its first pixel: large values then lose no digits. */
export class Moments {
  readonly channels: number;
  private data: Samples;
  private origins: Float64Array;
  private sums: Float64Array;
  private squares: Float64Array;

  constructor({ data, channels }: CheckedImage, slots: number) {
    this.channels = channels;
    this.data = data;
    this.origins = new Float64Array(slots * channels);
    this.sums = new Float64Array(slots * channels);
    this.squares = new Float64Array(slots * channels);
  }

  /** Goes on in the image of another window. */
  moveTo({ data, channels }: CheckedImage): this {
    if (channels !== this.channels)
      throw new RangeError(`Every window's image must have ${this.channels} channels, as the first; got ${channels}`);
    this.data = data;
    return this;
  }

  /** A region's first run takes the slot over. */
  addRun(slot: number, start: number, end: number, isFirst: boolean): void {
    const { data, channels } = this;
    if (isFirst && (slot + 1) * channels > this.sums.length) this.grow((slot + 1) * channels);
    const { origins, sums, squares } = this;
    const stop = end * channels;
    for (let channel = 0; channel < channels; channel++) {
      const to = slot * channels + channel;
      const first = start * channels + channel;
      if (isFirst) {
        origins[to] = Number.isFinite(data[first]) ? data[first] : 0;
        sums[to] = 0;
        squares[to] = 0;
      }
      const origin = origins[to];
      let sum = 0;
      let square = 0;
      for (let at = first; at < stop; at += channels) {
        const offset = data[at] - origin;
        sum += offset;
        square += offset * offset;
      }
      sums[to] += sum;
      squares[to] += square;
    }
  }

  mean(slot: number, channel: number, area: number): number {
    const at = slot * this.channels + channel;
    return this.origins[at] + this.sums[at] / area;
  }

  /** Turns the sums of every slot into means and variances, in place. */
  finish(areas: Int32Array): { channels: number; means: Float64Array; variances: Float64Array } {
    const { sums, squares, channels } = this;
    for (let slot = 0, at = 0; slot < areas.length; slot++) {
      for (let channel = 0; channel < channels; channel++, at++) {
        const offset = sums[at] / areas[slot];
        squares[at] = Math.max(squares[at] / areas[slot] - offset * offset, 0);
        sums[at] = this.mean(slot, channel, areas[slot]);
      }
    }
    return { channels, means: sums, variances: squares };
  }

  private grow(length: number): void {
    this.origins = grown(this.origins, length);
    this.sums = grown(this.sums, length);
    this.squares = grown(this.squares, length);
  }
}
