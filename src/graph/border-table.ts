import { BORDER_FIELDS, BORDERS_PER_PIECE } from '../plan/layout.js';

/** Sums borders by pair of pieces, and lists them in order of first mention. */
export class BorderTable {
  count = 0;
  borders = new Int32Array(0);
  /** Hash chains. Neighbours in the image hash near each other, which keeps lookups in cache. */
  private heads = new Int32Array(0);
  private links = new Int32Array(0);
  private hashMask = 0;
  /** Gives each piece about as many chains as it has borders. */
  private spread = 2;

  get byteLength(): number {
    return this.borders.byteLength + this.heads.byteLength + this.links.byteLength;
  }

  /** Empties the table. Connected pieces of a plane have under three borders each; those of a volume usually under nine. */
  reset(count: number, inVolume = false): void {
    const pieces = inVolume ? 3 * count : count;
    const chains = 2 ** Math.ceil(Math.log2(2 * pieces + 1));
    if (this.heads.length < chains) this.heads = new Int32Array(chains);
    this.heads.fill(-1, 0, chains);
    this.hashMask = chains - 1;
    this.spread = inVolume ? 7 : 2;
    this.count = 0;
    if (this.links.length < BORDERS_PER_PIECE * pieces) this.reserve(BORDERS_PER_PIECE * pieces + (pieces >> 1));
  }

  add(one: number, other: number, length: number, contrast: number): void {
    const { borders, heads, links } = this;
    const swap = (one - other) & ((one - other) >> 31);
    const earlier = other + swap;
    const later = one - swap;
    const chain = (later + Math.imul(earlier, this.spread)) & this.hashMask;
    for (let border = heads[chain]; border >= 0; border = links[border]) {
      const at = border * BORDER_FIELDS;
      if (borders[at] !== earlier || borders[at + 1] !== later) continue;
      borders[at + 2] += length;
      borders[at + 3] += contrast;
      return;
    }
    if (this.count === links.length) this.reserve(2 * this.count + 1);
    const at = this.count * BORDER_FIELDS;
    this.links[this.count] = heads[chain];
    heads[chain] = this.count++;
    this.borders[at] = earlier;
    this.borders[at + 1] = later;
    this.borders[at + 2] = length;
    this.borders[at + 3] = contrast;
  }

  private reserve(capacity: number): void {
    const { borders, links, count } = this;
    this.links = new Int32Array(capacity);
    this.links.set(links.subarray(0, count));
    this.borders = new Int32Array(capacity * BORDER_FIELDS);
    this.borders.set(borders.subarray(0, count * BORDER_FIELDS));
  }
}
