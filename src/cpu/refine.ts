import type { Pass } from '../plan/passes.js';
import { settle } from './dispute.js';
import { any } from './distance.js';
import type { State } from './state.js';

/** Bits for the eight neighbours go clockwise from the right one; these are the four that share an edge. */
const EDGE_BITS = 0x55;

const countBits = (byte: number): number => {
  const pairs = byte - ((byte >> 1) & 0x55);
  const nibbles = (pairs & 0x33) + ((pairs >> 2) & 0x33);
  return (nibbles + (nibbles >> 4)) & 15;
};

/** A bit for each neighbour in `region`. An offset of 0 stands for the outside, and is masked by the caller. */
const ringOf = (
  labels: Int32Array,
  pixel: number,
  left: number,
  right: number,
  up: number,
  down: number,
  region: number,
): number => {
  const above = (pixel - up) | 0;
  const below = (pixel + down) | 0;
  const others =
    any(labels[(pixel + right) | 0] ^ region) |
    (any(labels[(below + right) | 0] ^ region) << 1) |
    (any(labels[below] ^ region) << 2) |
    (any(labels[(below - left) | 0] ^ region) << 3) |
    (any(labels[(pixel - left) | 0] ^ region) << 4) |
    (any(labels[(above - left) | 0] ^ region) << 5) |
    (any(labels[above] ^ region) << 6) |
    (any(labels[(above + right) | 0] ^ region) << 7);
  return others ^ 255;
};

/** Lists every second column of a row, from `first`, that has an edge neighbour in another region. */
function findBoundary(
  labels: Int32Array,
  columns: Int32Array,
  rowStart: number,
  first: number,
  width: number,
  up: number,
  down: number,
): number {
  const last = (rowStart + width - 1) | 0;
  let count = 0;
  let left = labels[rowStart];
  for (let pixel = (rowStart + first) | 0; pixel <= last; pixel = (pixel + 2) | 0) {
    const own = labels[pixel];
    const right = pixel < last ? labels[(pixel + 1) | 0] : own;
    columns[count] = pixel - rowStart;
    count =
      (count +
        any((own ^ left) | (own ^ right) | (own ^ labels[(pixel - up) | 0]) | (own ^ labels[(pixel + down) | 0]))) |
      0;
    left = right;
  }
  return count;
}

function refineRow(state: State, pass: Pass, y: number): void {
  const { labels, disputes, terms } = state;
  const { width, height, smoothness } = state.constants;
  const rowStart = y * width;
  const up = y > 0 ? width : 0;
  const down = y + 1 < height ? width : 0;
  const insideRow = (up ? 255 : 0x1f) & (down ? 255 : 0xf1);

  const count = findBoundary(labels, disputes, rowStart, pass.phase & 1, width, up, down);

  // The offset of each edge neighbour, by half its bit's place.
  const offsets = [1, width, -1, -width];
  let open = 0;
  for (let index = 0; index < count; index++) {
    const x = disputes[index];
    const pixel = (rowStart + x) | 0;
    const left = x > 0 ? 1 : 0;
    const right = x + 1 < width ? 1 : 0;
    const inside = insideRow & (left ? 255 : 0xc7) & (right ? 255 : 0x7c);
    const own = ringOf(labels, pixel, left, right, up, down, labels[pixel]) & inside;
    // The rival is the last edge neighbour in another region.
    const toRival = offsets[(31 - Math.clz32(~own & inside & EDGE_BITS)) >> 1];
    const rival = labels[(pixel + toRival) | 0];
    const rivals = ringOf(labels, pixel, left, right, up, down, rival) & inside;
    // The pixel may leave only if its edge allies stay joined around it, in one arc.
    const twice = own | (own << 8);
    const arcs = countBits(own & EDGE_BITS & ~((twice >> 1) & (twice >> 2)));
    disputes[open] = x;
    terms[2 * open] = toRival;
    terms[2 * open + 1] = Math.imul(smoothness, countBits(own) - countBits(rivals));
    open = (open + 1 - any((arcs ^ 1) | ((rival | labels[pixel]) >> 31))) | 0;
  }
  settle(state, pass, open, y, 0);
}

/** Boundary pixels reconsider their region. No two pixels of one phase touch, so their order is free. */
export function refine(state: State, pass: Pass, firstRow: number, endRow: number): void {
  const end = Math.min(2 * endRow, state.constants.height);
  for (let y = 2 * firstRow + (pass.phase >> 1); y < end; y += 2) refineRow(state, pass, y);
}
