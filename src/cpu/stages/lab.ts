import { fillTables } from '../../plan/color-tables.js';
import { BLUR_LIMIT, MASKED, UNASSIGNED } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';
import { levelsToLab, writeLevels } from '../color.js';

// On a coarse lattice a sample is 4/16 its own pixel and 3/16 each diagonal neighbour, which quiets
// texture. A neighbour that is `blurLimit` or more away counts as the pixel itself, so edges stay sharp.

/** Red, green and blue are spread 10 bits apart, which leaves room to add four pixels at once. */
const EACH_LANE = 0x100401;
/** After this offset, a difference within the limit shows only bit 8 among `LIMIT_BITS`. */
const LIMIT_OFFSET = (256 + BLUR_LIMIT) * EACH_LANE;
const LIMIT_BITS = (1024 - 2 * BLUR_LIMIT) * EACH_LANE;
const WITHIN_LIMIT = 256 * EACH_LANE;

const spread = (word: number): number => (word & 255) | ((word & 0xff00) << 2) | ((word & 0xff0000) << 4);

function rowFromBytes(arrays: Uses<'bytes'>, features: Uint16Array, row: number): void {
  const { bytes } = arrays;
  const { width } = arrays.constants;
  const rowStart = Math.imul(row, width);
  for (let pixel = rowStart; pixel < rowStart + width; pixel++) writeLevels(features, pixel << 2, bytes.read(pixel));
}

function blurredRowFromBytes(
  arrays: Uses<'bytes'>,
  features: Uint16Array,
  row: number,
  up: number,
  down: number,
): void {
  const { bytes } = arrays;
  const { width, shift, latticeWidth } = arrays.constants;
  const rowStart = Math.imul(row << shift, width);
  const rowLast = (rowStart + width - 1) | 0;
  const [above, below] = [-up | 0, down | 0];
  let at = Math.imul(row, latticeWidth) << 2;
  for (let pixel = rowStart; pixel <= rowLast; pixel = (pixel + (1 << shift)) | 0, at = (at + 4) | 0) {
    const left = pixel > rowStart ? pixel - 1 : pixel;
    const right = pixel < rowLast ? pixel + 1 : pixel;
    const own = spread(bytes.read(pixel));
    const offset = (LIMIT_OFFSET - own) | 0;
    const one = spread(bytes.read((left + above) | 0));
    const two = spread(bytes.read((right + above) | 0));
    const three = spread(bytes.read((left + below) | 0));
    const four = spread(bytes.read((right + below) | 0));
    const around =
      ((((one + offset) & LIMIT_BITS) === WITHIN_LIMIT ? one : own) +
        (((two + offset) & LIMIT_BITS) === WITHIN_LIMIT ? two : own) +
        (((three + offset) & LIMIT_BITS) === WITHIN_LIMIT ? three : own) +
        (((four + offset) & LIMIT_BITS) === WITHIN_LIMIT ? four : own)) |
      0;
    // Sixteen parts of bytes are a level as they stand.
    features[at] = ((own & 255) << 2) + 3 * (around & 1023);
    features[at | 1] = ((own >> 8) & 1020) + 3 * ((around >> 10) & 1023);
    features[at | 2] = ((own >> 18) & 1020) + 3 * (around >> 20);
  }
}

/** The weighted sum of one group of four channels, before it is divided. */
const sums = /* @__PURE__ */ new Int32Array(4);

function rowFromLevels(arrays: Uses<'levels'>, features: Uint16Array, row: number, up: number, down: number): void {
  const { constants, levels } = arrays;
  const { width, shift, latticeWidth, blurLimit } = constants;
  const stride = 4 * constants.groups;
  for (let column = 0; column < latticeWidth; column++) {
    const x = column << shift;
    const pixel = (row << shift) * width + x;
    const to = (row * latticeWidth + column) * stride;
    for (let group = 0; group < stride; group += 4) {
      const own = pixel * stride + group;
      for (let lane = 0; lane < 4; lane++) sums[lane] = 16 * levels[own + lane] + 8;
      for (let corner = 0; shift > 0 && corner < 4; corner++) {
        const sideways = corner & 1 ? +(x + 1 < width) : -(x > 0);
        const neighbor = own + (sideways + (corner & 2 ? down : -up)) * stride;
        let beyond = 0;
        for (let lane = 0; lane < 4; lane++) {
          const gap = levels[neighbor + lane] - levels[own + lane];
          beyond |= (gap + blurLimit) | (blurLimit - 1 - gap);
        }
        for (let lane = 0; beyond >= 0 && lane < 4; lane++)
          sums[lane] += 3 * (levels[neighbor + lane] - levels[own + lane]);
      }
      for (let lane = 0; lane < 4; lane++) features[to + group + lane] = sums[lane] >> 4;
    }
  }
}

/** Gives each lattice sample its feature. A masked sample's is zero, so hidden colour never counts. */
export const lab: RowsStep<'bytes' | 'levels' | 'mask' | 'features' | 'fresh' | 'clusters'> = (
  arrays,
  { warm },
  firstRow,
  endRow,
) => {
  const { mask, clusters } = arrays;
  const { width, height, shift, latticeWidth, byteChannels, masked, groups, raw } = arrays.constants;
  const features = warm ? arrays.fresh : arrays.features;
  fillTables();
  const loadRow = byteChannels === 0 ? rowFromLevels : shift > 0 ? blurredRowFromBytes : rowFromBytes;
  for (let row = firstRow; row < endRow; row++) {
    loadRow(arrays, features, row, row > 0 ? width : 0, (row << shift) + 1 < height ? width : 0);
    if (!raw) levelsToLab(features, 4 * row * latticeWidth, 4 * (row + 1) * latticeWidth, arrays.constants);
  }
  if (!warm) clusters.fill(UNASSIGNED, firstRow * latticeWidth, endRow * latticeWidth);
  // With a mask, every pixel is a sample.
  for (let sample = firstRow * latticeWidth; masked && sample < endRow * latticeWidth; sample++) {
    if (mask[sample] !== 0) continue;
    for (let at = 4 * groups * sample; at < 4 * groups * (sample + 1); at++) features[at] = 0;
    if (!warm) clusters[sample] = MASKED;
  }
};
