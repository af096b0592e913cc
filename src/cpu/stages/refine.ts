import type { Pass } from '../../plan/passes.js';
import type { RowsStep } from '../arrays.js';
import { type BoundaryArrays, settle } from '../boundary.js';
import { any } from '../distance.js';

/** Bits for the eight neighbours go clockwise from the right one; these are the four that share an edge. */
const EDGE_BITS = 0x55;

const countBits = (byte: number): number => {
  const pairs = byte - ((byte >> 1) & 0x55);
  const nibbles = (pairs & 0x33) + ((pairs >> 2) & 0x33);
  return (nibbles + (nibbles >> 4)) & 15;
};

/** The eight neighbours of the pixel in hand, clockwise from the right one. */
const ring = /* @__PURE__ */ new Int32Array(8);

/** A bit for each neighbour in `region`. */
const ringOf = (region: number): number =>
  +(ring[0] === region) |
  (+(ring[1] === region) << 1) |
  (+(ring[2] === region) << 2) |
  (+(ring[3] === region) << 3) |
  (+(ring[4] === region) << 4) |
  (+(ring[5] === region) << 5) |
  (+(ring[6] === region) << 6) |
  (+(ring[7] === region) << 7);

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

function refineRow(arrays: BoundaryArrays, pass: Pass, y: number): void {
  const { labels, undecided, terms } = arrays;
  const { width, height, smoothness } = arrays.constants;
  const rowStart = y * width;
  const up = y > 0 ? width : 0;
  const down = y + 1 < height ? width : 0;
  const insideRow = (up ? 255 : 0x1f) & (down ? 255 : 0xf1);

  const count = findBoundary(labels, undecided, rowStart, pass.phase & 1, width, up, down);

  let open = 0;
  for (let index = 0; index < count; index++) {
    const x = undecided[index];
    const pixel = (rowStart + x) | 0;
    const left = x > 0 ? 1 : 0;
    const right = x + 1 < width ? 1 : 0;
    const inside = insideRow & (left ? 255 : 0xc7) & (right ? 255 : 0x7c);
    // Outside the image the nearest pixel stands in, and `inside` masks it.
    const above = (pixel - up) | 0;
    const below = (pixel + down) | 0;
    ring[0] = labels[pixel + right];
    ring[1] = labels[below + right];
    ring[2] = labels[below];
    ring[3] = labels[below - left];
    ring[4] = labels[pixel - left];
    ring[5] = labels[above - left];
    ring[6] = labels[above];
    ring[7] = labels[above + right];
    const own = ringOf(labels[pixel]) & inside;
    // The candidate is the last edge neighbour in another region: right, below, left or above.
    const place = 31 - Math.clz32(~own & inside & EDGE_BITS);
    const toCandidate = Math.imul(1 + ((width - 1) & -((place >> 1) & 1)), 1 - ((place >> 1) & 2));
    const candidate = ring[place];
    const candidates = ringOf(candidate) & inside;
    // The pixel may leave only if its edge allies stay joined around it, in one arc.
    const twice = own | (own << 8);
    const arcs = countBits(own & EDGE_BITS & ~((twice >> 1) & (twice >> 2)));
    undecided[open] = x;
    terms[2 * open] = toCandidate;
    terms[2 * open + 1] = Math.imul(smoothness, countBits(own) - countBits(candidates));
    open = (open + 1 - any((arcs ^ 1) | ((candidate | labels[pixel]) >> 31))) | 0;
  }
  settle(arrays, pass, open, y, 0);
}

/** Boundary pixels reconsider their region. No two pixels of one phase touch, so their order is free. */
export const refine: RowsStep<keyof BoundaryArrays> = (arrays, pass, firstRow, endRow) => {
  const end = Math.min(2 * endRow, arrays.constants.height);
  for (let y = 2 * firstRow + (pass.phase >> 1); y < end; y += 2) refineRow(arrays, pass, y);
};
