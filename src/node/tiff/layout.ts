// Where a directory's samples lie in the file, and in what form.
import type { GeoTIFFImage } from 'geotiff';
import type { SlicError } from '../../base/errors.js';
import { damaged, unreadable } from '../image-file.js';
import { SAMPLE_ARRAYS, type SampleArray, type SampleKind } from '../stored-samples.js';
import { decodedPhotometric, depthOf, JPEG, numbersOf } from './directories.js';
import { PHOTOMETRIC } from './plain-tiff.js';

const UNCOMPRESSED = 1;
const TILE_DEPTH = 32998;

/** A block is a strip or a tile. Blocks run across, then down, then through the slices, then through the planes. */
export interface Layout {
  directory: GeoTIFFImage;
  width: number;
  height: number;
  depth: number;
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
  /** The slices in a block, which lie one below another. */
  blockDepth: number;
  /** All bands, or one where each has a plane of its own. */
  blockBands: number;
  /** Bytes in one row of a block, after decompression. */
  rowBytes: number;
  blocksAcross: number;
  blocksPerSlice: number;
  blocksPerPlane: number;
  offsets: number[];
  /** 0 for a block that a sparse file leaves out. */
  byteCounts: number[];
  isSparse: boolean;
}

/** By SampleFormat; 4 is "undefined", which readers take as unsigned. */
const KINDS: Record<number, SampleKind> = { 1: 'unsigned', 2: 'signed', 3: 'float', 4: 'unsigned' };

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
  const Samples = SAMPLE_ARRAYS[kind][isPacked ? [8, 16, 32].filter((size) => size >= bits)[0] : bits];
  if (!Samples) throw unsupported(`${bits}-bit ${kind} samples`, remedy);
  return { kind, bits, Samples };
}

/** Rows of a block, down to the image's last. A tile is padded to its full height, and the last strip need not be. */
export function rowsIn(
  { height, blockHeight, blockDepth, blocksAcross, blocksPerSlice }: Layout,
  block: number,
): number {
  const top = blockHeight * Math.floor((block % blocksPerSlice) / blocksAcross);
  return (blockDepth - 1) * blockHeight + Math.min(blockHeight, height - top);
}

/** Of a whole block, after decompression. */
export const blockBytes = ({ rowBytes, blockHeight, blockDepth }: Layout): number =>
  rowBytes * blockHeight * blockDepth;

/** Of a whole block's samples. */
export function decodedBytes({ blockWidth, blockHeight, blockDepth, blockBands, Samples }: Layout): number {
  return blockWidth * blockHeight * blockDepth * blockBands * Samples.BYTES_PER_ELEMENT;
}

/** Whether any row can be read from the file by itself. */
export const isPlainStrips = ({ compression, directory }: Layout): boolean =>
  compression === UNCOMPRESSED && !directory.isTiled;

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
  const blocksPerSlice = blocksAcross * Math.ceil(height / blockHeight);
  const depth = await depthOf(directory);
  const blockDepth = (directory.isTiled && (await first(TILE_DEPTH))) || 1;
  const byteCounts = await numbersOf(directory, directory.isTiled ? 'TileByteCounts' : 'StripByteCounts');
  const compression = (await first('Compression')) ?? UNCOMPRESSED;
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
    depth,
    bands,
    photometric: decodedPhotometric(photometric, compression),
    isSubsampled: isYCbCr && compression !== JPEG && chromaWidth * chromaHeight > 1,
    compression,
    predictor: (await first('Predictor')) ?? 1,
    isBitReversed: (await first('FillOrder')) === 2,
    blockWidth,
    blockHeight,
    blockDepth,
    blockBands,
    rowBytes: Math.ceil((blockWidth * blockBands * type.bits) / 8),
    blocksAcross,
    blocksPerSlice,
    blocksPerPlane: blocksPerSlice * Math.ceil(depth / blockDepth),
    offsets: await numbersOf(directory, directory.isTiled ? 'TileOffsets' : 'StripOffsets'),
    byteCounts,
    isSparse: byteCounts.includes(0),
  };
  return compression === UNCOMPRESSED ? withPlainByteCounts(layout) : layout;
}

/** Writers of uncompressed files leave out or overstate the counts, which follow from the size anyway. */
function withPlainByteCounts(layout: Layout): Layout {
  const byteCounts = layout.offsets.map((_, block) =>
    Math.min(layout.byteCounts[block] ?? Infinity, rowsIn(layout, block) * layout.rowBytes),
  );
  return { ...layout, byteCounts };
}

const blockCount = ({ blocksPerPlane, bands, blockBands }: Layout): number => (blocksPerPlane * bands) / blockBands;

/** Refuses, before any decoding, blocks that are too large or not all in the file. */
export function checkBlocks(layout: Layout, fileSize: number): void {
  const { offsets, byteCounts } = layout;
  if ((isPlainStrips(layout) ? layout.rowBytes : blockBytes(layout)) > MAX_BLOCK_BYTES)
    throw unsupported('a tile or compressed strip of 2 GiB or more', 'Save it with smaller ones');
  const blocks = blockCount(layout);
  if (Math.min(offsets.length, byteCounts.length) < blocks) throw damaged('it lists too few strips or tiles');
  for (let block = 0; block < blocks; block++) {
    if (!byteCounts[block]) continue;
    const isShort =
      isPlainStrips(layout) && !layout.isSubsampled && byteCounts[block] < rowsIn(layout, block) * layout.rowBytes;
    if (isShort || !offsets[block] || offsets[block] + byteCounts[block] > fileSize)
      throw damaged(`strip or tile ${block + 1} of ${blocks} is not all in the file`);
  }
}

/** Takes each row as a strip, if the strips are uncompressed and of over `mostBytes`. The layout has been checked. */
export function splitPlainStrips(layout: Layout, mostBytes: number): Layout {
  if (!isPlainStrips(layout) || decodedBytes(layout) <= mostBytes) return layout;
  const { height, depth, rowBytes } = layout;
  const offsets: number[] = [];
  const byteCounts: number[] = [];
  for (let strip = 0; strip < blockCount(layout); strip++) {
    for (let row = 0, rows = rowsIn(layout, strip); row < rows; row++) {
      offsets.push(layout.offsets[strip] + row * rowBytes);
      byteCounts.push(layout.byteCounts[strip] && rowBytes);
    }
  }
  return { ...layout, blockHeight: 1, blocksPerSlice: height, blocksPerPlane: height * depth, offsets, byteCounts };
}
