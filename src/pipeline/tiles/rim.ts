import type { Window } from '../../base/types.js';

/** A mask's rim, sorted into strips of rows. Its pairs are as `CoarseMask` has them. */
export class RimStrips {
  /** The pairs' places in the rim, strip after strip, and where each strip's begin. */
  private readonly places: Int32Array;
  private readonly starts: Int32Array;
  /** For each strip, how far across or down one of its pixels is from the one whose region it takes. */
  readonly reaches: Int32Array;

  constructor(
    private readonly rim: Int32Array,
    private readonly bounds: Pick<Window, 'width' | 'height'>,
    stripRows: number,
  ) {
    const { width, height } = bounds;
    const strips = Math.ceil(height / stripRows);
    const stripOf = (at: number): number => Math.floor(rim[at] / (width * stripRows));
    this.places = new Int32Array(rim.length / 2);
    this.reaches = new Int32Array(strips);
    const starts = new Int32Array(strips + 1);
    for (let at = 0; at < rim.length; at += 2) {
      const [strip, pixel, from] = [stripOf(at), rim[at], rim[at + 1] < 0 ? rim[at] : rim[at + 1]];
      const across = (pixel % width) - (from % width);
      starts[strip]++;
      this.reaches[strip] = Math.max(this.reaches[strip], Math.abs(across), Math.abs(pixel - from - across) / width);
    }
    for (let strip = 0; strip < strips; strip++) starts[strip + 1] += starts[strip];
    for (let at = 0; at < rim.length; at += 2) this.places[--starts[stripOf(at)]] = at;
    this.starts = starts;
  }

  /** Calls `visit` with the region of each pixel of a strip that lies in an islet. */
  forEachIslet(strip: number, visit: (region: number) => void): void {
    for (const at of this.placesOf(strip)) if (this.rim[at + 1] < 0) visit(~this.rim[at + 1]);
  }

  /** The pairs of a strip's tile, as pixels of the `window` round it. */
  pairsOf(strip: number, tile: Window, window: Window, regionOf: (islet: number) => number): Int32Array {
    const { rim } = this;
    const { width } = this.bounds;
    const inWindow = (pixel: number): number =>
      (Math.floor(pixel / width) - window.top) * window.width + (pixel % width) - window.left;
    const places = this.placesOf(strip).filter((at) => {
      const [x, y] = [(rim[at] % width) - tile.left, Math.floor(rim[at] / width) - tile.top];
      return x >= 0 && x < tile.width && y >= 0 && y < tile.height;
    });
    const pairs = new Int32Array(2 * places.length);
    places.forEach((at, index) => {
      pairs[2 * index] = inWindow(rim[at]);
      pairs[2 * index + 1] = rim[at + 1] < 0 ? ~regionOf(~rim[at + 1]) : inWindow(rim[at + 1]);
    });
    return pairs;
  }

  private placesOf(strip: number): Int32Array {
    return this.places.subarray(this.starts[strip], this.starts[strip + 1]);
  }
}
