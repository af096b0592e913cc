import type { SegmentOptions } from '../base/options.js';
import { LINEAR_SUBSTEPS } from './color-tables.js';
import type { Conversion, conversionConstants } from './conversion.js';
import type { Extent, Grid } from './grid.js';
import { BLUR_LIMIT, TILE } from './layout.js';
import type { Method } from './methods.js';
import type { SampleFormat, Scale } from './scale.js';

export interface ImageShape extends Extent, SampleFormat {
  /** 1 to 4 when the source is sRGB bytes; 0 when it is 16-bit levels. */
  byteChannels: number;
  /** How the source is made from the samples; absent when they are the source. */
  conversion?: Conversion;
  masked: boolean;
  /** The image is a window at this place in the caller's frame. */
  left: number;
  top: number;
  frameWidth: number;
  frameHeight: number;
}

/** The shape of unmasked RGBA bytes. */
export function rgbaShape(width: number, height: number): ImageShape {
  const window = { width, height, left: 0, top: 0, frameWidth: width, frameHeight: height };
  return {
    ...window,
    area: width * height,
    masked: false,
    channels: 3,
    raw: false,
    ranges: [[0, 255]],
    byteChannels: 4,
  };
}

/**
 * The integers that every stage reads: a plain object on the CPU, a uniform on the GPU.
 * Flags are 0 or 1. Positions are scaled by 16.16 fixed-point factors and wrap at 32 bits, which
 * keeps the difference of two nearby positions exact in an image of any size.
 */
export function makeConstants(shape: ImageShape, options: SegmentOptions, method: Method, grid: Grid, scale: Scale) {
  const { width, height, area, channels } = shape;
  const { tuning } = method;
  const { cellSize, columns, rows, target } = grid;
  const connected = options.connectivity !== false;
  // Masks and exact areas need the pieces at full resolution.
  const latticeStep = shape.masked || (connected && options.minRegionSize) ? 1 : grid.sampleStep;
  const latticeWidth = Math.ceil(width / latticeStep);
  const latticeHeight = Math.ceil(height / latticeStep);
  const meanArea = Math.max(area / Math.max(target, 1), 1);
  const steps = (units = 0): number => Math.round(units * scale.costUnit);
  const gain = (factor: number): number => (shape.raw ? 0 : Math.round(factor));
  const clusterScale = Math.round((scale.cellLength * 65536) / cellSize);
  const adaptive = options.compactness === 'adaptive';
  // The gain times the largest colour distance stays under 2^30.
  const largestGain = Math.floor(2 ** 30 / Math.max(channels * scale.rawSteps, 3 * 2 ** 14));
  const referenceSpread = tuning ? Math.min(steps(48), largestGain) : 1;

  return {
    width,
    height,
    left: shape.left,
    top: shape.top,
    frameWidth: shape.frameWidth,
    frameHeight: shape.frameHeight,
    /** The lattice holds every pixel whose x and y are multiples of 2^shift. */
    shift: 31 - Math.clz32(latticeStep),
    latticeWidth,
    latticeHeight,
    tileColumns: Math.ceil(latticeWidth / TILE),
    byteChannels: shape.byteChannels,
    /** The levels are the features; else they are sRGB, from 0 to 4080. */
    raw: +shape.raw,
    blurLimit: Math.round(BLUR_LIMIT * (shape.raw ? scale.rawSteps / 255 : LINEAR_SUBSTEPS)),
    channels,
    /** A feature is this many groups of four 16-bit values, padded with zeros. */
    groups: Math.ceil(channels / 4),
    masked: +shape.masked,
    /** The labels are merged regions, not clusters. */
    merged: +connected,
    /** From differences of the 16-bit cube roots to steps, in units of 2^-14. */
    lightnessGain: gain(29 * scale.unit),
    redGreenGain: gain(125 * scale.chromaUnit),
    yellowBlueGain: gain(50 * scale.chromaUnit),
    cellSize,
    columns,
    rows,
    /** Colour distance is the sum of absolute differences, not of squares. */
    manhattan: +!!tuning,
    clusterScale,
    regionScale: connected && tuning ? Math.round((scale.regionLength * 65536) / Math.sqrt(meanArea)) : clusterScale,
    /** SLICO: colour distance * gain / spread, where spread is the cluster's largest distance, shifted. */
    adaptiveGain: adaptive ? referenceSpread : 0,
    spreadShift: tuning ? 0 : 16,
    leastSpread: tuning ? Math.ceil(referenceSpread / 4) : 1,
    firstSpread: tuning ? referenceSpread : 25,
    /** Seeds move to the lowest gradient. Cells under 3 pixels would share a seed. */
    perturb: +(!tuning && !shape.masked && (method.vlfeat || cellSize >= 3)),
    vlfeat: +method.vlfeat,
    /** An empty VLFeat cluster goes to zero colour, and towards the origin by at most this many pixels. */
    parkDistance: Math.min(Math.floor(2 ** 30 / Math.max(clusterScale, 1)) - 2 * cellSize, width + height),
    zeroFirst: scale.zero[0],
    zeroOthers: scale.zero[1],
    /** Pieces of at most this many samples are absorbed. */
    speckArea: cellSize === 1 ? 0 : Math.floor(((tuning?.speckShare ?? 0) * meanArea) / (latticeStep * latticeStep)),
    /** `refine`: the reward for each neighbour that agrees. */
    smoothness: steps(tuning && tuning.smoothness * Math.sqrt(scale.stiffness)),
  };
}

export type Constants = ReturnType<typeof makeConstants> & ReturnType<typeof conversionConstants>;
