import type { Numbers } from '../base/arrays.js';
import { LINEAR_ENTRIES } from './color-tables.js';
import { cellCount } from './grid.js';
import {
  BORDER_FIELDS,
  BORDERS_PER_PIECE,
  COUNTERS,
  centerStride,
  edgeBits,
  MOST_BANDS,
  markWords,
  moveListLength,
  SCALING_FIELDS,
  SLOTS_PER_PIECE,
  sumStride,
  TILE,
} from './layout.js';
import type { Plan } from './plan.js';

/**
 * When a buffer is sized, and how long its values last: from the pixels on, and into a video's next frame;
 * from the count of pieces on; or from the merge to the labels.
 */
export type Lifetime = 'frame' | 'graph' | 'labels';

type ArrayType<Data> = { new (length: number): Data; BYTES_PER_ELEMENT: number };

export interface BufferSpec<Data extends Numbers = Numbers> {
  Type: ArrayType<Data>;
  lifetime: Lifetime;
  /** In elements; 0 where the job does not use the buffer. */
  length(sizes: Sizes): number;
  /** Default: both backends have one. The CPU has a `thread` buffer for each thread. */
  on?: 'gpu' | 'cpu' | 'thread' | 'gpu and thread';
  /** The job is given its values. One CPU thread reads them in place. */
  given?: true;
}

export type VideoLengths = Record<'fresh' | 'sketch' | 'motions' | 'carried' | 'traces', number>;

/** `pieces` is how many there is room for, and `regions` how many the merge left. */
export function sizesOf(
  { constants, merge, sweeps, pixelSweeps, hasNoPixels }: Plan,
  video: VideoLengths | undefined,
  pieces: number,
  regions: number,
) {
  const { width, height, depth, latticeWidth, latticeHeight, groups, tileColumns } = constants;
  const samples = latticeWidth * latticeHeight * depth;
  return {
    constants,
    video,
    pieces,
    regions,
    /** The CPU's count, where it has several bands. */
    fragments: 0,
    pixels: hasNoPixels ? samples : width * height * depth,
    framePixels: hasNoPixels ? samples : constants.frameWidth * constants.frameHeight * constants.frameDepth,
    samples,
    mergedSamples: merge ? samples : 0,
    /** Whether `refine` or `expand` runs. */
    hasMoves: !hasNoPixels && (sweeps > 0 || constants.shift > 0),
    pixelSweeps,
    tiles: tileColumns * Math.ceil(latticeHeight / TILE),
    clusters: cellCount(constants),
    featureLength: 4 * groups,
    centerLength: centerStride(constants),
    sumLength: sumStride(constants.channels),
  };
}

export type Sizes = ReturnType<typeof sizesOf>;

function buffer<Data extends Numbers, const On extends BufferSpec['on'] = undefined>(
  Type: ArrayType<Data>,
  lifetime: Lifetime,
  length: BufferSpec['length'],
  on?: On,
): BufferSpec<Data> & { on: On } {
  return { Type, lifetime, length, on: on as On };
}

const given = <Spec extends BufferSpec>(spec: Spec): Spec => ({ ...spec, given: true });

function convertedBytes({ constants, pixels }: Sizes): number {
  return constants.sampleBytes ? pixels * (constants.byteChannels || 2 * constants.levelLanes) : 0;
}

const featureCount = (n: Sizes): number => (n.samples + n.constants.plainOffset) * n.featureLength;

function draftCells({ constants: { width, height, depth, shift }, hasMoves, pixelSweeps, pixels }: Sizes): number {
  return +hasMoves * (shift > 0 && !pixelSweeps ? Math.ceil(width / 2) * Math.ceil(height / 2) * depth : pixels);
}

const moveCells = ({ hasMoves, constants }: Sizes): number =>
  +hasMoves * 2 * constants.height * moveListLength(constants.width);

/** Every buffer of a job. A shader's bindings and a CPU stage's arrays have these names. The GPU holds a float64 sum as two words. */
export const BUFFERS = {
  // The stages read bytes or levels. On the GPU those are in `source`, which then takes the labels on their way out.
  // On the CPU they are `converted`, or the `samples` themselves.
  samples: given(buffer(Uint8Array, 'frame', (n) => n.pixels * n.constants.sampleChannels * n.constants.sampleBytes)),
  source: buffer(Uint8Array, 'frame', (n) => Math.max(4 * n.framePixels, convertedBytes(n)), 'gpu'),
  converted: buffer(Uint8Array, 'frame', convertedBytes, 'cpu'),
  halfway: buffer(Uint8Array, 'frame', (n) => n.constants.blurRadius && convertedBytes(n)),
  scaling: given(buffer(Float64Array, 'frame', (n) => SCALING_FIELDS * n.constants.sampleChannels, 'cpu')),
  weights: given(buffer(Int32Array, 'frame', (n) => n.constants.blurRadius && 3 * (2 * n.constants.blurRadius + 1))),
  mask: given(buffer(Uint8Array, 'frame', (n) => n.constants.masked * n.samples)),
  rim: given(buffer(Int32Array, 'frame', (n) => 2 * n.constants.rimPixels)),
  tables: buffer(Uint16Array, 'frame', () => LINEAR_ENTRIES + 2 ** 16, 'gpu'),
  regionOf: given(buffer(Int32Array, 'graph', (n) => n.pieces)),
  regionCenters: given(buffer(Int32Array, 'labels', (n) => n.regions * n.centerLength)),

  // Clustering. `fresh` holds the features that `hold` compares with the last frame's.
  features: buffer(Uint16Array, 'frame', featureCount),
  fresh: buffer(Uint16Array, 'frame', (n) => n.video?.fresh ?? 0),
  tiles: buffer(Int32Array, 'frame', (n) => n.tiles),
  clusters: buffer(Int32Array, 'frame', (n) => n.samples),
  subclusters: buffer(Int32Array, 'frame', (n) => n.constants.outlierGap && n.samples),
  centers: buffer(Int32Array, 'frame', (n) => n.clusters * n.centerLength),
  sums: buffer(Float64Array, 'frame', (n) => n.clusters * n.sumLength, 'gpu and thread'),
  counters: buffer(Float64Array, 'frame', () => COUNTERS, 'gpu and thread'),

  // Motion. A video swaps `sketch` and `labels` into `lastSketch` and `previous`, which are never sized themselves.
  sketch: buffer(Int32Array, 'frame', (n) => n.video?.sketch ?? 0),
  lastSketch: buffer(Int32Array, 'frame', () => 0),
  previous: buffer(Int32Array, 'labels', () => 0),
  patches: given(buffer(Int32Array, 'frame', () => 0)),
  motions: buffer(Int32Array, 'frame', (n) => n.video?.motions ?? 0),
  carried: buffer(Int32Array, 'frame', (n) => n.video?.carried ?? 0),
  traces: buffer(Int32Array, 'labels', (n) => n.video?.traces ?? 0),

  // The graph of pieces.
  pieceOf: buffer(Int32Array, 'frame', (n) => n.mergedSamples),
  parents: buffer(Int32Array, 'frame', (n) => n.mergedSamples),
  areas: buffer(Int32Array, 'frame', (n) => n.mergedSamples, 'cpu'),
  firstSamples: buffer(Int32Array, 'frame', (n) => n.mergedSamples, 'cpu'),
  hosts: buffer(Int32Array, 'frame', (n) => n.constants.speckArea && n.mergedSamples, 'cpu'),
  fragmentCounts: buffer(Int32Array, 'frame', () => MOST_BANDS, 'cpu'),
  borderCounts: buffer(Int32Array, 'frame', () => MOST_BANDS, 'cpu'),
  bandBorders: buffer(Int32Array, 'graph', (n) => BORDER_FIELDS * BORDERS_PER_PIECE * 2 * n.fragments, 'cpu'),
  marks: buffer(
    Int32Array,
    'frame',
    (n) => n.mergedSamples && markWords(Math.max(n.pixels, n.samples << edgeBits(n.constants))),
    'gpu',
  ),
  pieceSums: buffer(Float64Array, 'graph', (n) => n.pieces * n.sumLength, 'gpu and thread'),
  borders: buffer(Int32Array, 'graph', (n) => BORDER_FIELDS * BORDERS_PER_PIECE * n.pieces, 'gpu'),
  keys: buffer(Int32Array, 'graph', (n) => SLOTS_PER_PIECE * n.pieces, 'gpu'),
  slots: buffer(Int32Array, 'graph', (n) => 3 * SLOTS_PER_PIECE * n.pieces, 'gpu'),

  // Each pixel's region, and each region's final label.
  labels: buffer(Int32Array, 'labels', (n) => n.pixels),
  order: buffer(Int32Array, 'labels', (n) => n.regions),
  // `refine` and `expand` go back and forth between `draft` and `labels`.
  draft: buffer(Int32Array, 'frame', draftCells),
  moves: buffer(Int32Array, 'labels', (n) => +(n.constants.depth === 1) * moveCells(n), 'cpu'),
  sliceMoves: buffer(Int32Array, 'labels', (n) => +(n.constants.depth > 1) * moveCells(n), 'thread'),

  // Lists for one row: of the blocks and columns that need a closer look, and of more about each.
  blocks: buffer(Int32Array, 'frame', (n) => n.constants.width + 1, 'thread'),
  doubts: buffer(Int32Array, 'frame', (n) => 8 * n.constants.width + 12, 'thread'),
  changes: buffer(Int32Array, 'frame', (n) => 4 * n.constants.width + 6, 'thread'),
  undecided: buffer(Int32Array, 'frame', (n) => n.constants.width + 1, 'thread'),
  terms: buffer(Int32Array, 'frame', (n) => 3 * n.constants.width + 3, 'thread'),
  colors: buffer(Uint16Array, 'frame', (n) => 8 * n.constants.width + 8, 'thread'),
};

export type BufferName = keyof typeof BUFFERS;
/** Its type of array, on any kind of memory. */
export type ArrayOf<Name extends BufferName> = Widened<InstanceType<(typeof BUFFERS)[Name]['Type']>>;
type Widened<Data, Kind = Numbers> = Kind extends unknown ? (Data extends Kind ? Kind : never) : never;

/** What the tiled driver carries from one window's phase to another's. */
export type Carried = { [Name in 'features' | 'clusters' | 'centers' | 'pieceOf' | 'labels']: ArrayOf<Name> };

/** The buffers that the host may read. They are valid until the workspace's next phase, and `motions` until its next frame. */
export type Readback = Carried & {
  [Name in 'counters' | 'pieceSums' | 'borders' | 'order' | 'motions' | 'traces']: ArrayOf<Name>;
};

export const BUFFER_SPECS = Object.entries(BUFFERS) as [BufferName, BufferSpec][];

/** Buffers that depend on the image's content get room for the next image to need more. */
export const HEADROOM: Record<Lifetime, number> = { frame: 1, graph: 1.3, labels: 1 };
