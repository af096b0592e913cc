import { fillTables, LINEAR_SUBSTEPS } from '../../plan/color-tables.js';
import type { Constants } from '../../plan/constants.js';
import { AROUND_STEPS, LIKE_LIMIT, MASKED, MOST_UNLIKE_AROUND, UNASSIGNED } from '../../plan/layout.js';
import type { RowsStep, Uses } from '../arrays.js';
import { levelsToLab, writeLevels } from '../color.js';
import { any } from '../distance.js';

// A sample is the mean of a grid of probes in its block. Those unlike the middle one count as the middle one, so
// edges stay sharp. But where nearly all around the block is like the middle, they are a line or a spot, and the
// sample is their mean.

/** Red, green and blue are spread 10 bits apart, which leaves room to add four pixels at once. */
const EACH_LANE = 0x100401;
/** After this offset, a difference within the limit shows only bit 8 among `LIMIT_BITS`. */
const LIMIT_OFFSET = (256 + LIKE_LIMIT) * EACH_LANE;
const LIMIT_BITS = (1024 - 2 * LIKE_LIMIT) * EACH_LANE;
const WITHIN_LIMIT = 256 * EACH_LANE;

const spread = (word: number): number => (word & 255) | ((word & 0xff00) << 2) | ((word & 0xff0000) << 4);

/** Zero if two spread pixels are alike. */
const unlikeBits = (pixel: number, middle: number): number =>
  ((pixel + LIMIT_OFFSET - middle) & LIMIT_BITS) ^ WITHIN_LIMIT;

const likeOnly = (pixel: number, middle: number): number =>
  pixel ^ ((pixel ^ middle) & -any(unlikeBits(pixel, middle)));

// There are 2 or 4 probes each way: 2 to the power `probes >> 1`. In all there are 2 to the power `probes`.

/** Along an axis of `size` pixels, the pixel of one probe of one block. */
const probeAt = ({ shift, probes }: Constants, block: number, probe: number, size: number): number => {
  const spacing = (1 << shift) >> (probes >> 1);
  return Math.min((block << shift) + (spacing >> 1) + Math.imul(probe, spacing), size - 1) | 0;
};

const probePixel = (constants: Constants, column: number, row: number, probe: number): number => {
  const { width, height, probes } = constants;
  const y = probeAt(constants, row, probe >> (probes >> 1), height);
  return (Math.imul(y, width) + probeAt(constants, column, probe & (probes - 1), width)) | 0;
};

/** The pixel at one of nine places around a block's middle, in raster order; the middle itself for a masked one. */
const pixelAround = ({ mask, constants }: Uses<'mask'>, x: number, y: number, place: number): number => {
  const { width, height, shift, masked, latticeWidth } = constants;
  const row = (place * 11) >> 5;
  const left = Math.min(Math.max(x + ((place - 3 * row - 1) << shift) * AROUND_STEPS, 0), width - 1);
  const top = Math.min(Math.max(y + ((row - 1) << shift) * AROUND_STEPS, 0), height - 1);
  const isMasked = masked && mask[(top >> shift) * latticeWidth + (left >> shift)] === 0;
  return (isMasked ? Math.imul(y, width) + x : Math.imul(top, width) + left) | 0;
};

function rowFromBytes({ bytes, constants }: Uses<'bytes'>, features: Uint16Array, row: number): void {
  const start = Math.imul(row, constants.width);
  for (let pixel = start; pixel < start + constants.width; pixel++)
    writeLevels(features, pixel << 2, bytes.read(pixel));
}

/** Gives a sample the mean of its block's probes: all of them, or those that are unlike a spread pixel. */
function writeMean(
  arrays: Uses<'bytes'>,
  features: Uint16Array,
  at: number,
  column: number,
  row: number,
  unlike?: number,
) {
  const { bytes, constants } = arrays;
  let red = 0;
  let green = 0;
  let blue = 0;
  let count = 0;
  for (let probe = 0; probe < 1 << constants.probes; probe++) {
    const word = bytes.read(probePixel(constants, column, row, probe));
    const weight = unlike === undefined ? 1 : any(unlikeBits(spread(word), unlike));
    red += word & 255 & -weight;
    green += (word >> 8) & 255 & -weight;
    blue += (word >> 16) & 255 & -weight;
    count += weight;
  }
  features[at] = (red * LINEAR_SUBSTEPS) / count;
  features[at | 1] = (green * LINEAR_SUBSTEPS) / count;
  features[at | 2] = (blue * LINEAR_SUBSTEPS) / count;
}

/** Finishes a block of bytes that has unlike probes. */
function finishMixedBlock(arrays: Uses<'bytes' | 'mask'>, features: Uint16Array, column: number, row: number): void {
  const { bytes, constants } = arrays;
  const { width, height, latticeWidth, plainOffset } = constants;
  const sample = Math.imul(row, latticeWidth) + column;
  if (plainOffset) writeMean(arrays, features, (sample + plainOffset) << 2, column, row);
  const x = probeAt(constants, column, constants.middleProbe, width);
  const y = probeAt(constants, row, constants.middleProbe, height);
  const middle = spread(bytes.read(Math.imul(y, width) + x));
  for (let place = 0, around = 0; place < 9; place++) {
    around += any(unlikeBits(spread(bytes.read(pixelAround(arrays, x, y, place))), middle));
    if (around > MOST_UNLIKE_AROUND) return;
  }
  writeMean(arrays, features, sample << 2, column, row, middle);
}

/** Adds one square of 2 x 2 probes to each sample of a row, and notes in `blocks` whether any was unlike the middle. */
function addProbes(arrays: Uses<'bytes' | 'blocks'>, features: Uint16Array, row: number, square: number): void {
  const { bytes, blocks, constants } = arrays;
  const { width, height, shift, probes, latticeWidth } = constants;
  const spacing = (1 << shift) >> (probes >> 1);
  const top = Math.imul(probeAt(constants, row, square & 2, height), width);
  const bottom = Math.imul(probeAt(constants, row, (square & 2) + 1, height), width);
  const middleRow = Math.imul(probeAt(constants, row, constants.middleProbe, height), width);
  const toLeft = (spacing >> 1) + ((square & 1) << 1) * spacing;
  const toMiddle = (spacing >> 1) + constants.middleProbe * spacing;
  // Sixteen parts of bytes are a level as they stand.
  const gain = 4 - probes;
  const last = (width - 1) | 0;
  const kept = square === 0 ? 0 : -1;
  for (let column = 0, at = Math.imul(row, latticeWidth) << 2; column < latticeWidth; column++, at = (at + 4) | 0) {
    const left = Math.min(((column << shift) + toLeft) | 0, last);
    const right = Math.min((left + spacing) | 0, last);
    const middle = spread(bytes.read((middleRow + Math.min(((column << shift) + toMiddle) | 0, last)) | 0));
    const one = spread(bytes.read((top + left) | 0));
    const two = spread(bytes.read((top + right) | 0));
    const three = spread(bytes.read((bottom + left) | 0));
    const four = spread(bytes.read((bottom + right) | 0));
    const unlike =
      unlikeBits(one, middle) | unlikeBits(two, middle) | unlikeBits(three, middle) | unlikeBits(four, middle);
    const sum =
      unlike === 0
        ? (one + two + three + four) | 0
        : (likeOnly(one, middle) + likeOnly(two, middle) + likeOnly(three, middle) + likeOnly(four, middle)) | 0;
    blocks[column] = (blocks[column] & kept) | unlike;
    features[at] = (features[at] & kept) + ((sum & 1023) << gain);
    features[at | 1] = (features[at | 1] & kept) + (((sum >> 10) & 1023) << gain);
    features[at | 2] = (features[at | 2] & kept) + ((sum >> 20) << gain);
  }
}

function probedRowFromBytes(arrays: Uses<'bytes' | 'blocks' | 'mask'>, features: Uint16Array, row: number): void {
  const { blocks } = arrays;
  const { probes, latticeWidth } = arrays.constants;
  for (let square = 0; square < (probes * probes) >> 2; square++) addProbes(arrays, features, row, square);
  for (let column = 0; column < latticeWidth; column++)
    if (blocks[column] !== 0) finishMixedBlock(arrays, features, column, row);
}

function rowFromLevels({ levels, constants }: Uses<'levels'>, features: Uint16Array, row: number): void {
  const length = constants.levelLanes * constants.width;
  const [start, end] = [row * length, (row + 1) * length];
  if (constants.levelLanes > 1) features.set(levels.subarray(start, end), start);
  else {
    features.fill(0, 4 * start, 4 * end);
    for (let pixel = start; pixel < end; pixel++) features[pixel << 2] = levels[pixel];
  }
}

/** 1 unless the groups of levels at `at` and `middle` are alike. */
const isUnlike = (levels: Uint16Array, at: number, middle: number, limit: number, lanes: number): number => {
  let beyond = 0;
  for (let lane = 0; lane < lanes; lane++) {
    const gap = levels[at + lane] - levels[middle + lane];
    beyond |= (gap + limit) | (limit - 1 - gap);
  }
  return beyond >>> 31;
};

/** For one group of four channels: the sums over the like probes, then over the unlike ones. */
const sums = /* @__PURE__ */ new Int32Array(8);

/** For a grey volume: gives each sample of a row the mean of its probes, and notes in `blocks` whether any was unlike the middle. */
function addGreyProbes(
  { levels, blocks, constants }: Uses<'levels' | 'blocks'>,
  features: Uint16Array,
  row: number,
): void {
  const { width, height, shift, probes, latticeWidth, likeLimit, middleProbe } = constants;
  const spacing = (1 << shift) >> (probes >> 1);
  const middleRow = Math.imul(probeAt(constants, row, middleProbe, height), width);
  const last = (width - 1) | 0;
  for (let column = 0, to = Math.imul(row, latticeWidth) << 2; column < latticeWidth; column++, to = (to + 4) | 0) {
    const left = ((column << shift) + (spacing >> 1)) | 0;
    const least = (levels[(middleRow + Math.min((left + middleProbe * spacing) | 0, last)) | 0] - likeLimit) | 0;
    const most = (least + 2 * likeLimit - 1) | 0;
    let sum = 0;
    let beyond = 0;
    for (let down = 0; down < probes; down += 2) {
      const top = Math.imul(probeAt(constants, row, down, height), width);
      const bottom = Math.imul(probeAt(constants, row, down + 1, height), width);
      for (let across = 0, x = left; across < probes; across++, x = (x + spacing) | 0) {
        const one = levels[(top + Math.min(x, last)) | 0];
        const other = levels[(bottom + Math.min(x, last)) | 0];
        sum = (sum + one + other) | 0;
        beyond |= (one - least) | (most - one) | (other - least) | (most - other);
      }
    }
    blocks[column] = beyond >>> 31;
    features[to] = sum >> probes;
    features[to | 1] = features[to | 2] = features[to | 3] = 0;
  }
}

function probedRowFromLevels(arrays: Uses<'levels' | 'blocks' | 'mask'>, features: Uint16Array, row: number): void {
  const { levels, blocks, constants } = arrays;
  const { width, height, probes, latticeWidth, likeLimit, plainOffset, levelLanes, middleProbe } = constants;
  const lanes = Math.min(levelLanes, 4);
  const stride = 4 * constants.groups;
  if (lanes === 1) addGreyProbes(arrays, features, row);
  else blocks.fill(1, 0, latticeWidth);
  const y = probeAt(constants, row, middleProbe, height);
  for (let column = 0; column < latticeWidth; column++) {
    if (blocks[column] === 0) continue;
    const x = probeAt(constants, column, middleProbe, width);
    for (let group = 0; group < stride; group += 4) {
      const middle = (y * width + x) * levelLanes + group;
      for (let lane = 0; lane < 8; lane++) sums[lane] = 0;
      let unlike = 0;
      for (let probe = 0; probe < probes * probes; probe++) {
        const at = probePixel(constants, column, row, probe) * levelLanes + group;
        const weight = isUnlike(levels, at, middle, likeLimit, lanes);
        for (let lane = 0; lane < lanes; lane++) sums[4 * weight + lane] += levels[at + lane];
        unlike += weight;
      }
      let around = 0;
      for (let place = 0; place < 9 && unlike > 0 && around <= MOST_UNLIKE_AROUND; place++)
        around += isUnlike(levels, pixelAround(arrays, x, y, place) * levelLanes + group, middle, likeLimit, lanes);
      const isThin = unlike > 0 && around <= MOST_UNLIKE_AROUND;
      const to = (row * latticeWidth + column) * stride + group;
      for (let lane = 0; lane < 4; lane++) {
        features[to + lane] = isThin
          ? sums[4 + lane] / unlike
          : (sums[lane] + (lane < lanes ? unlike * levels[middle + lane] : 0)) >> probes;
        if (plainOffset) features[to + plainOffset * stride + lane] = (sums[lane] + sums[4 + lane]) >> probes;
      }
    }
  }
}

/** The loaders leave levels only for the blocks noted in `blocks`. For the others the plain mean is the feature. */
function finishPlainMeans({ blocks, constants }: Uses<'blocks'>, features: Uint16Array, row: number): void {
  const { latticeWidth, plainOffset, groups, raw } = constants;
  for (let column = 0; column < latticeWidth; column++) {
    const from = 4 * groups * (row * latticeWidth + column);
    const to = from + 4 * groups * plainOffset;
    if (blocks[column] === 0) for (let lane = 0; lane < 3; lane++) features[to + lane] = features[from + lane];
    else if (!raw) levelsToLab(features, to, to + 4, constants);
  }
}

/** Gives each lattice sample its feature. A masked sample's is zero, so hidden colour never counts. */
export const lab: RowsStep<'bytes' | 'levels' | 'mask' | 'features' | 'fresh' | 'clusters' | 'blocks'> = (
  arrays,
  { warm },
  firstRow,
  endRow,
) => {
  const { mask, clusters } = arrays;
  const { shift, latticeWidth, byteChannels, masked, groups, raw } = arrays.constants;
  const features = warm ? arrays.fresh : arrays.features;
  fillTables();
  const [plainRow, probedRow] = byteChannels
    ? [rowFromBytes, probedRowFromBytes]
    : [rowFromLevels, probedRowFromLevels];
  for (let row = firstRow; row < endRow; row++) {
    (shift > 0 ? probedRow : plainRow)(arrays, features, row);
    if (!raw) levelsToLab(features, 4 * row * latticeWidth, 4 * (row + 1) * latticeWidth, arrays.constants);
    if (arrays.constants.plainOffset) finishPlainMeans(arrays, features, row);
  }
  if (!warm) clusters.fill(UNASSIGNED, firstRow * latticeWidth, endRow * latticeWidth);
  for (let sample = firstRow * latticeWidth; masked && sample < endRow * latticeWidth; sample++) {
    if (mask[sample] !== 0) continue;
    for (let at = 4 * groups * sample; at < 4 * groups * (sample + 1); at++) features[at] = 0;
    if (!warm) clusters[sample] = MASKED;
  }
};
