import { BORDER_FIELDS, SUM_COLOR } from '../plan/layout.js';

/** Connected pieces in raster order of their first sample, and their borders in raster order too. */
export interface PieceGraph {
  count: number;
  channels: number;
  /** One record of `SUM_COLOR + channels` sums per piece. */
  sums: Float64Array;
  borderCount: number;
  borders: Int32Array;
}

export function sumStride(channels: number): number {
  return SUM_COLOR + channels;
}

/** Union-find with path halving. */
export function findRoot(parents: Int32Array, item: number): number {
  let root = item;
  while (parents[root] !== root) {
    parents[root] = parents[parents[root]];
    root = parents[root];
  }
  return root;
}

/** Joins two sets under the lower root, which is returned: a root is always its set's first member. */
export function unite(parents: Int32Array, one: number, other: number): number {
  const first = findRoot(parents, one);
  const second = findRoot(parents, other);
  if (first < second) parents[second] = first;
  else parents[first] = second;
  return first < second ? first : second;
}

/** Numbers the sets from 0 in order of their roots, overwriting `parents`. Returns how many there are. */
export function numberSets(parents: Int32Array, size: number): number {
  let count = 0;
  // A parent precedes its child, so it has its number already.
  for (let item = 0; item < size; item++) parents[item] = parents[item] === item ? count++ : parents[parents[item]];
  return count;
}

/** Sums borders by pair of pieces, in order of first mention. */
export class BorderTable {
  count = 0;
  borders = new Int32Array(0);
  /** Each border is on the list of its later piece, which stays short: one large piece cannot own them all. */
  private heads = new Int32Array(0);
  private links = new Int32Array(0);

  get byteLength(): number {
    return this.borders.byteLength + this.heads.byteLength + this.links.byteLength;
  }

  /** Empties the table. A planar graph has under three borders a piece. */
  reset(pieces: number, capacity = 3 * pieces): void {
    if (this.heads.length < pieces) this.heads = new Int32Array(pieces + (pieces >> 2));
    if (this.links.length < capacity) {
      this.links = new Int32Array(capacity + (capacity >> 2));
      this.borders = new Int32Array(this.links.length * BORDER_FIELDS);
    }
    this.heads.fill(-1, 0, pieces);
    this.count = 0;
  }

  add(one: number, other: number, length: number, contrast: number): void {
    const { borders, heads, links } = this;
    const swap = (one - other) & ((one - other) >> 31);
    const earlier = other + swap;
    const later = one - swap;
    let border = heads[later];
    while (border >= 0 && borders[border * BORDER_FIELDS] !== earlier) border = links[border];
    if (border >= 0) {
      borders[border * BORDER_FIELDS + 2] += length;
      borders[border * BORDER_FIELDS + 3] += contrast;
      return;
    }
    const at = this.count * BORDER_FIELDS;
    links[this.count] = heads[later];
    heads[later] = this.count++;
    borders[at] = earlier;
    borders[at + 1] = later;
    borders[at + 2] = length;
    borders[at + 3] = contrast;
  }
}
