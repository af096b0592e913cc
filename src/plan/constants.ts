import { complaint } from '../base/errors.js';
import type { SegmentOptions } from '../base/options.js';
import type { Spacing } from '../base/types.js';
import { LINEAR_SUBSTEPS } from './color-tables.js';
import type { Conversion, conversionConstants } from './conversion.js';
import { byAxis, type Extent, type Grid, isPlain, product, type Triple } from './grid.js';
import { LIKE_LIMIT, SLICE_WEIGHT, TILE } from './layout.js';
import type { Method } from './methods.js';
import { LONGEST_CELL, type SampleFormat, type Scale } from './scale.js';

export interface ImageShape extends Extent, SampleFormat {
  /** 1 to 4 when the source is sRGB bytes; 0 when it is 16-bit levels. */
  byteChannels: number;
  /** How the source is made from the samples; absent when they are the source. */
  conversion?: Conversion;
  masked: boolean;
  /** Lets a job with a mask or a `minRegionSize` keep a coarse lattice. Such a job can fail, and then goes without. */
  coarse?: { step: number; rimPixels: number; islets: number };
  /** The image is a window at this place in the caller's frame. */
  left: number;
  top: number;
  front: number;
  frameWidth: number;
  frameHeight: number;
  frameDepth: number;
}

/** A pixel's size, with a shortest side of 1. */
function relativeSpacing(depth: number, [x, y, z]: Spacing = [1, 1, 1]): Triple {
  if (depth > 1 && z === undefined) throw new RangeError(complaint('spacing', '[x, y, z] for a volume', [x, y]));
  const thickness = depth > 1 && z ? z : Math.min(x, y);
  const least = Math.min(x, y, thickness);
  return [x / least, y / least, thickness / least];
}

/** The shape of unmasked RGBA bytes. */
export function rgbaShape(width: number, height: number, depth = 1, spacing?: Spacing): ImageShape {
  return {
    width,
    height,
    depth,
    left: 0,
    top: 0,
    front: 0,
    frameWidth: width,
    frameHeight: height,
    frameDepth: depth,
    spacing: relativeSpacing(depth, spacing),
    area: width * height * depth,
    masked: false,
    channels: 3,
    raw: false,
    ranges: [[0, 255]],
    byteChannels: 4,
  };
}

/** Where the lattice is finer than the method's own, its samples are single pixels, and this much noisier. */
const PIXEL_GRAIN = 2.5;
/** A speck stays if it differs from all beside it by this many units, unless it is under this share of the largest speck. */
const VIVID_SPECK = { contrast: 30, share: 1 / 3 };
/** A larger difference in lightness is an edge, not more texture. */
const TEXTURE_LIMIT = 8;
/** Where a sample's faces differ in area, the largest adds this much to a border's length. */
const LARGEST_FACE = 16;

/**
 * The integers that every stage reads: a plain object on the CPU, a uniform on the GPU.
 * Flags are 0 or 1. Positions are scaled by 16.16 fixed-point factors and wrap at 32 bits, which
 * keeps the difference of two nearby positions exact in an image of any size.
 */
export function makeConstants(shape: ImageShape, options: SegmentOptions, method: Method, grid: Grid, scale: Scale) {
  const { width, height, depth, area, channels, spacing } = shape;
  const { tuning } = method;
  const { side, cell, columns, rows, layers, target } = grid;
  const connected = options.connectivity !== false;
  // Masks and exact areas need the pieces at full resolution.
  const latticeStep =
    shape.coarse?.step ?? (shape.masked || (connected && options.minRegionSize) ? 1 : grid.sampleStep);
  const latticeWidth = Math.ceil(width / latticeStep);
  const latticeHeight = Math.ceil(height / latticeStep);
  const probes = Math.min(latticeStep, Math.max(latticeStep / 2, tuning?.probes ?? 1));
  const meanArea = Math.max(area / Math.max(target, 1), 1);
  const steps = (units = 0): number => Math.round(units * scale.costUnit);
  const gain = (factor: number): number => (shape.raw ? 0 : Math.round(factor));
  // A pixel may be longer than a cell's side. Offsets stay within their bound all the same.
  const scalesOf = (length: number, over: number, pixels: Triple): Triple =>
    byAxis((axis) =>
      axis === 2 && depth === 1
        ? 0
        : Math.round(65536 * Math.min((length * spacing[axis]) / over, Math.max(length, LONGEST_CELL) / pixels[axis])),
    );
  const clusterScales = scalesOf(scale.cellLength, side, cell);
  const regionScales =
    connected && tuning ? scalesOf(scale.regionLength, Math.sqrt(grid.regionSquare), [1, 1, 1]) : clusterScales;
  const block = [latticeStep * spacing[0], latticeStep * spacing[1], depth > 1 ? spacing[2] : Infinity];
  const faces = byAxis((axis) =>
    isPlain(shape) ? 1 : Math.max(Math.round((LARGEST_FACE * Math.min(...block)) / block[axis]), 1),
  );
  const adaptive = options.compactness === 'adaptive';
  // The gain times the largest colour distance stays under 2^30.
  const largestGain = Math.floor(2 ** 30 / Math.max(channels * scale.rawSteps, 3 * 2 ** 14));
  // A gap that no texture should reach grows with the channels, and with compactness.
  const vivid = (units = 0): number =>
    Math.min(
      Math.ceil(units * scale.unit * Math.max(channels / 3, 1) * Math.sqrt(Math.max(scale.stiffness, 1))),
      2 ** 30,
    );
  const splits = connected && product(cell) > 1;
  const speckArea = splits ? Math.floor(((tuning?.speckShare ?? 0) * meanArea) / (latticeStep * latticeStep)) : 0;
  const referenceSpread = tuning ? Math.min(steps(48), largestGain) : 1;

  return {
    width,
    height,
    depth,
    left: shape.left,
    top: shape.top,
    front: shape.front,
    frameWidth: shape.frameWidth,
    frameHeight: shape.frameHeight,
    frameDepth: shape.frameDepth,
    /** A sample stands for a block of 2^shift pixels a side, in one slice. Its position is the block's first pixel. */
    shift: 31 - Math.clz32(latticeStep),
    latticeWidth,
    latticeHeight,
    tileColumns: Math.ceil(latticeWidth / TILE),
    byteChannels: shape.byteChannels,
    /** The levels are the features; else they are sRGB, from 0 to 4080. */
    raw: +shape.raw,
    /** Pixels each way that make up a sample. */
    probes,
    /** The probe that a block of unlike ones follows. A volume's is the one nearer to the pixel that `interpolate` keeps. */
    middleProbe: (probes - +(depth > 1)) >> 1,
    /**
     * Noise can flip a feature between the colours of its block. So for `hold`, a video keeps each block's plain
     * mean too, this many samples after its feature. 0 where the two are the same.
     */
    plainOffset: options.warmStart && !connected && latticeStep > 1 ? latticeWidth * latticeHeight : 0,
    likeLimit: Math.round(
      shape.raw && tuning?.likeGap
        ? tuning.likeGap * scale.unit
        : LIKE_LIMIT * (shape.raw ? scale.rawSteps / 255 : LINEAR_SUBSTEPS),
    ),
    channels,
    /** A feature is this many groups of four 16-bit values, padded with zeros. */
    groups: Math.ceil(channels / 4),
    /** Levels that the source has for each pixel: as many as a feature, or just the one of a grey volume. */
    levelLanes: depth > 1 && channels === 1 && !options.sigma ? 1 : 4 * Math.ceil(channels / 4),
    /** `mask` has a byte for each lattice sample. */
    masked: +shape.masked,
    rimPixels: shape.coarse?.rimPixels ?? 0,
    /** The labels are merged regions, not clusters. */
    merged: +connected,
    /** From differences of the 16-bit cube roots to steps, in units of 2^-14. */
    lightnessGain: gain(29 * scale.unit),
    redGreenGain: gain(125 * scale.chromaUnit),
    yellowBlueGain: gain(50 * scale.chromaUnit),
    cellWidth: cell[0],
    cellHeight: cell[1],
    cellDepth: cell[2],
    columns,
    rows,
    layers,
    /** Colour distance is the sum of absolute differences, not of squares. */
    manhattan: +!!tuning,
    clusterScaleX: clusterScales[0],
    clusterScaleY: clusterScales[1],
    clusterScaleZ: clusterScales[2],
    regionScaleX: regionScales[0],
    regionScaleY: regionScales[1],
    regionScaleZ: regionScales[2],
    /** What a step from sample to sample along each axis adds to a border's length. */
    faceX: faces[0],
    faceY: faces[1],
    faceZ: faces[2],
    /** What the votes of an adjacent slice count beside those of a cell's own, in 1/SLICE_WEIGHT. A distant one counts less. */
    sliceWeight: Math.round(SLICE_WEIGHT * Math.min(Math.min(block[0], block[1]) / block[2], 1)),
    /** SLICO: colour distance * gain / spread, where spread is the cluster's largest distance, shifted. */
    adaptiveGain: adaptive ? referenceSpread : 0,
    spreadShift: tuning ? 0 : 16,
    leastSpread: tuning ? Math.ceil(referenceSpread / 4) : 1,
    firstSpread: tuning ? referenceSpread : 25,
    /** Seeds move to the lowest gradient. Cells under 3 pixels would share a seed. */
    perturb: +(!tuning && !shape.masked && (method.vlfeat || Math.min(cell[0], cell[1]) >= 3)),
    /** Seeds lie a quarter of a cell to the left and right in turn, row by row; in a volume up and down too, layer by layer. */
    staggered: +(connected && !!tuning),
    vlfeat: +method.vlfeat,
    /** An empty VLFeat cluster goes to zero colour, and towards the origin by at most this many pixels. */
    parkDistance: Math.min(Math.floor(2 ** 30 / Math.max(...clusterScales, 1)) - 2 * Math.max(...cell), width + height),
    zeroFirst: scale.zero[0],
    zeroOthers: scale.zero[1],
    /** A sample further than this from its cluster's colour is set apart; 0 for never. */
    outlierGap: splits
      ? vivid(tuning && tuning.outlierGap * (latticeStep === 1 && grid.sampleStep > 1 ? PIXEL_GRAIN : 1))
      : 0,
    /** Pieces of at most this many samples are absorbed, but for those of `vividArea` or more with `vividContrast`. */
    speckArea,
    vividArea: Math.max(Math.floor(speckArea * VIVID_SPECK.share), 2) + 1,
    vividContrast: vivid(VIVID_SPECK.contrast),
    /** The most that one sample adds to a piece's texture; 0 where none is measured. */
    textureLimit: tuning && !shape.raw ? steps(TEXTURE_LIMIT) : 0,
  };
}

export type Constants = ReturnType<typeof makeConstants> & ReturnType<typeof conversionConstants>;
