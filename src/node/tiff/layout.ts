// Where a directory's samples lie in the file, and in what form.
import type { GeoTIFFImage } from 'geotiff';
import type { SlicError } from '../../base/errors.js';
import type { Samples } from '../../base/types.js';
import { damaged, unreadable } from '../image-file.js';
import { numbersOf } from './directories.js';
import { PHOTOMETRIC } from './single-strip.js';

/** Its value of the Compression tag. */
export const JPEG = 7;

export type SampleKind = 'unsigned' | 'signed' | 'float';

export interface SampleArray {
  new (length: number): Samples;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Samples;
}

/** A block is a strip or a tile. Blocks run across, then down, then through the planes. */
export interface Layout {
  directory: GeoTIFFImage;
  width: number;
  height: number;
  bands: number;
  kind: SampleKind;
  bits: number;
  /** Holds the decoded samples. */
  Samples: SampleArray;
  /** Of the decoded samples: JPEG's YCbCr comes out as RGB. */
  photometric: number;
  /** Whether the pixels are in groups that share their Cb and Cr. */
  isSubsampled: boolean;
  compression: number;
  predictor: number;
  /** Whether each stored byte has its bits in reverse order. */
  isBitReversed: boolean;
  blockWidth: number;
  blockHeight: number;
  /** All bands, or one where each has a plane of its own. */
  blockBands: number;
  /** Bytes in one row of a block, after decompression. */
  rowBytes: number;
  blocksAcross: number;
  blocksPerPlane: number;
  offsets: number[];
  /** 0 for a block that a sparse file leaves out. */
  byteCounts: number[];
}

/** By SampleFormat; 4 is "undefined", which readers take as unsigned. */
const KINDS: Record<number, SampleKind> = { 1: 'unsigned', 2: 'signed', 3: 'float', 4: 'unsigned' };

const ARRAYS: Record<SampleKind, Record<number, SampleArray>> = {
  unsigned: { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array, 64: Float64Array },
  signed: { 8: Int8Array, 16: Int16Array, 32: Int32Array, 64: Float64Array },
  float: { 16: Float32Array, 32: Float32Array, 64: Float64Array },
};

/** The WebAssembly decoders address a block with 32 bits. */
const MAX_BLOCK_BYTES = 2 ** 31 - 1;

export function unsupported(what: string, remedy: string): SlicError {
  return unreadable(`TIFFs with ${what} are not supported. ${remedy}.`);
}

async function sampleType(directory: GeoTIFFImage): Promise<Pick<Layout, 'kind' | 'bits' | 'Samples'>> {
  const remedy = 'Save it with real samples of 8, 16, 32 or 64 bits';
  const [bits = 1, ...otherBits] = await numbersOf(directory, 'BitsPerSample');
  const [format = 1, ...otherFormats] = await numbersOf(directory, 'SampleFormat');
  if (otherBits.some((other) => other !== bits) || otherFormats.some((other) => other !== format))
    throw unsupported('bands of different sample types', remedy);
  const kind = KINDS[format];
  if (!kind) throw unsupported('complex samples', remedy);
  // Writers disagree on the byte order of 24-bit samples.
  const isPacked = kind === 'unsigned' && bits >= 1 && bits < 32 && bits !== 24;
  const Samples = ARRAYS[kind][isPacked ? [8, 16, 32].filter((size) => size >= bits)[0] : bits];
  if (!Samples) throw unsupported(`${bits}-bit ${kind} samples`, remedy);
  return { kind, bits, Samples };
}

/** Rows of the image in a block. A tile is padded to its full height, and the last strip need not be. */
export function rowsIn({ height, blockHeight, blocksAcross, blocksPerPlane }: Layout, block: number): number {
  return Math.min(blockHeight, height - blockHeight * Math.floor((block % blocksPerPlane) / blocksAcross));
}

export async function readLayout(directory: GeoTIFFImage): Promise<Layout> {
  const first = async (tag: Parameters<typeof numbersOf>[1]): Promise<number | undefined> =>
    (await numbersOf(directory, tag))[0];
  const type = await sampleType(directory);
  const [width, height, bands] = [directory.getWidth(), directory.getHeight(), directory.getSamplesPerPixel()];
  const [blockWidth, blockHeight] = [directory.getTileWidth(), directory.getTileHeight()];
  if (![width, height, bands, blockWidth, blockHeight].every((size) => Number.isInteger(size) && size > 0))
    throw damaged('its directory gives no size');
  const blockBands = directory.planarConfiguration === 2 ? 1 : bands;
  const blocksAcross = Math.ceil(width / blockWidth);
  const compression = (await first('Compression')) ?? 1;
  const photometric = (await first('PhotometricInterpretation')) ?? PHOTOMETRIC.minIsBlack;
  const isYCbCr = photometric === PHOTOMETRIC.yCbCr;
  if (isYCbCr && (blockBands !== 3 || type.bits !== 8))
    throw unsupported('YCbCr that is not three interleaved bytes', 'Save it as RGB');
  const [chromaWidth = 2, chromaHeight = 2] = await numbersOf(directory, 'YCbCrSubSampling');
  const layout: Layout = {
    ...type,
    directory,
    width,
    height,
    bands,
    photometric: isYCbCr && compression === JPEG ? PHOTOMETRIC.rgb : photometric,
    isSubsampled: isYCbCr && compression !== JPEG && chromaWidth * chromaHeight > 1,
    compression,
    predictor: (await first('Predictor')) ?? 1,
    isBitReversed: (await first('FillOrder')) === 2,
    blockWidth,
    blockHeight,
    blockBands,
    rowBytes: Math.ceil((blockWidth * blockBands * type.bits) / 8),
    blocksAcross,
    blocksPerPlane: blocksAcross * Math.ceil(height / blockHeight),
    offsets: await numbersOf(directory, directory.isTiled ? 'TileOffsets' : 'StripOffsets'),
    byteCounts: await numbersOf(directory, directory.isTiled ? 'TileByteCounts' : 'StripByteCounts'),
  };
  return layout.compression === 1 ? withPlainByteCounts(layout) : layout;
}

/** Writers of uncompressed files leave out or overstate the counts, which follow from the size anyway. */
function withPlainByteCounts(layout: Layout): Layout {
  const byteCounts = layout.offsets.map((_, block) =>
    Math.min(layout.byteCounts[block] ?? Infinity, rowsIn(layout, block) * layout.rowBytes),
  );
  return { ...layout, byteCounts };
}

/** Refuses, before any decoding, blocks that are too large or not all in the file. */
export function checkBlocks(layout: Layout, fileSize: number): void {
  const { offsets, byteCounts } = layout;
  if (layout.rowBytes * layout.blockHeight > MAX_BLOCK_BYTES)
    throw unsupported('a strip or tile of 2 GiB or more', 'Save it with smaller ones');
  const blocks = (layout.blocksPerPlane * layout.bands) / layout.blockBands;
  if (Math.min(offsets.length, byteCounts.length) < blocks) throw damaged('it lists too few strips or tiles');
  for (let block = 0; block < blocks; block++) {
    if (byteCounts[block] && (!offsets[block] || offsets[block] + byteCounts[block] > fileSize))
      throw damaged(`strip or tile ${block + 1} of ${blocks} is not all in the file`);
  }
}
