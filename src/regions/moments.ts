import type { CheckedImage } from '../input/raw-image.js';
import { grown } from './int-list.js';

/** Sums each region's samples, and their squares, as offsets from its first pixel: large values then lose no digits. */
export class Moments {
  private origins: Float64Array;
  private sums: Float64Array;
  private squares: Float64Array;

  constructor(
    readonly channels: number,
    slots: number,
  ) {
    this.origins = new Float64Array(slots * channels);
    this.sums = new Float64Array(slots * channels);
    this.squares = new Float64Array(slots * channels);
  }

  checkChannels({ channels }: CheckedImage): void {
    if (channels !== this.channels)
      throw new RangeError(`Every window's image must have ${this.channels} channels, as the first; got ${channels}`);
  }

  /** Gives `slot` to a region whose first pixel is `pixel`. */
  begin(slot: number, { data }: CheckedImage, pixel: number): void {
    const { channels } = this;
    const end = (slot + 1) * channels;
    if (end > this.sums.length) {
      this.origins = grown(this.origins, end);
      this.sums = grown(this.sums, end);
      this.squares = grown(this.squares, end);
    }
    for (let to = end - channels, from = pixel * channels; to < end; to++, from++) {
      this.origins[to] = Number.isFinite(data[from]) ? data[from] : 0;
      this.sums[to] = 0;
      this.squares[to] = 0;
    }
  }

  addRun(slot: number, { data }: CheckedImage, start: number, end: number): void {
    const { channels } = this;
    const stop = end * channels;
    for (let channel = 0; channel < channels; channel++) {
      const to = slot * channels + channel;
      const origin = this.origins[to];
      let sum = 0;
      let square = 0;
      for (let at = start * channels + channel; at < stop; at += channels) {
        const offset = data[at] - origin;
        sum += offset;
        square += offset * offset;
      }
      this.sums[to] += sum;
      this.squares[to] += square;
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
}
