import type { PieceGraph } from '../../graph/piece-graph.js';
import { newSamples } from '../../input/raw-image.js';
import { BORDER_FIELDS, sumStride } from '../../plan/layout.js';
import { checkPieceCount, mostPieces } from './limits.js';

/** Room is made for this many times what is expected. Pages that are never written cost nothing. */
const HEADROOM = 1.5;

function withRoom<Data extends PieceGraph['sums' | 'borders']>(
  array: Data,
  used: number,
  added: number,
  growth: number,
): Data {
  if (used + added <= array.length) return array;
  const larger = newSamples(array, Math.ceil((used + added) * growth));
  larger.set(array.subarray(0, used));
  return larger;
}

/** A graph that pieces and borders are added to. */
export class GrowingGraph implements PieceGraph {
  count = 0;
  borderCount = 0;
  /** Of 32 bits, which is enough where pieces are many, until one needs more. */
  sums: PieceGraph['sums'] = new Uint32Array(0);
  borders = new Int32Array(0);

  constructor(readonly channels: number) {}

  /** With these, it has about `share` of all that it will have. */
  add(sums: PieceGraph['sums'], borders: Int32Array, share: number): void {
    const fields = sumStride(this.channels);
    const [start, firstBorder] = [this.count * fields, this.borderCount * BORDER_FIELDS];
    this.count += sums.length / fields;
    this.borderCount += borders.length / BORDER_FIELDS;
    checkPieceCount(this.count, this.channels);
    const growth = Math.min(HEADROOM / share, mostPieces(this.channels) / this.count);
    this.sums = withRoom(this.sums, start, sums.length, growth);
    this.borders = withRoom(this.borders, firstBorder, borders.length, growth);

    let largest = 0;
    for (let at = 0; at < sums.length; at++) if (sums[at] > largest) largest = sums[at];
    if (largest >= 2 ** 32 && this.sums instanceof Uint32Array) {
      const wider = new Float64Array(this.sums.length);
      wider.set(this.sums.subarray(0, start));
      this.sums = wider;
    }
    this.sums.set(sums, start);
    this.borders.set(borders, firstBorder);
  }
}
