// A block's stored bytes, as samples. geotiff's own codecs drop LERC's mask, and cover neither fax nor WebP in Node.
import { isDeepStrictEqual } from 'node:util';
import type { LercData } from 'lerc';
import type { Samples } from '../../base/types.js';
import { pickChannels } from '../bands.js';
import { readFrame } from '../jpeg-header.js';
import { decodePicture } from '../read-picture.js';
import { type Decompress, decodeLzw, inflate, loadZstd, unpackRuns } from './decompress.js';
import { JPEG, numbersOf } from './directories.js';
import { blockBytes, type Layout, unsupported } from './layout.js';
import { EXTRA_SAMPLE, PHOTOMETRIC, plainTiff, type Strip } from './plain-tiff.js';
import { createUnpacker } from './unpack.js';

export interface StoredBlock {
  bytes: Uint8Array;
  /** Those that are needed. */
  rows: number;
}

/** Gives each block's rows, or more, of `blockWidth` interleaved pixels. */
type BlockDecoder = (blocks: StoredBlock[]) => Samples[] | Promise<Samples[]>;

type Codec = (layout: Layout, nodata: number | undefined) => Promise<BlockDecoder>;

const T4_OPTIONS = 292;

function reverseBits(byte: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 8; bit++) reversed |= ((byte >> bit) & 1) << (7 - bit);
  return reversed;
}

function inBitOrder({ isBitReversed }: Layout, stored: Uint8Array): Uint8Array {
  return isBitReversed ? stored.map(reverseBits) : stored;
}

/** A codec of plain bytes. As in libtiff, only some heed the Predictor tag. */
function byteCodec(load: () => Promise<Decompress>, { predicts }: { predicts: boolean }): Codec {
  return async (layout, nodata) => {
    const { rowBytes } = layout;
    const decompress = await load();
    const unpack = createUnpacker(layout, predicts ? layout.predictor : 1, nodata);
    return (blocks) =>
      blocks.map(({ bytes: stored, rows }) => {
        const bytes = decompress(inBitOrder(layout, stored), blockBytes(layout));
        if (bytes.length < rows * rowBytes) throw new Error('a strip or tile ends early');
        return unpack(bytes.subarray(0, rows * rowBytes));
      });
  };
}

/** LERC keeps NaNs, and an alpha band of only 0 and 255, as masks. */
function applyLercMasks(
  { pixels, mask, bandMasks, depthCount }: LercData,
  { Samples, blockBands, kind }: Layout,
): Samples {
  if (!mask && !bandMasks && depthCount === blockBands) return pixels[0];
  const area = pixels[0].length / depthCount;
  const samples = new Samples(area * blockBands);
  const missing = kind === 'float' ? Number.NaN : 0;
  for (let band = 0; band < blockBands; band++) {
    const plane = Math.floor(band / depthCount);
    const valid = bandMasks?.[plane] ?? mask;
    const values = pixels[plane];
    for (let pixel = 0; pixel < area; pixel++) {
      const value = values ? values[pixel * depthCount + (band % depthCount)] : 255;
      samples[pixel * blockBands + band] = !valid || valid[pixel] ? value : missing;
    }
  }
  return samples;
}

const lerc: Codec = async (layout) => {
  const { load, decode } = await import('lerc');
  await load();
  const [, wrapping = 0] = await numbersOf(layout.directory, 'LercParameters');
  const unwrap = wrapping === 2 ? await loadZstd() : wrapping === 1 ? inflate : undefined;
  // libtiff's bound on a LERC stream is a third more than its samples, plus a header.
  const most = 2 * blockBytes(layout) + 1024;
  return (blocks) =>
    blocks.map(({ bytes: stored, rows }) => {
      const block = decode(unwrap ? unwrap(stored, most) : stored, { returnInterleaved: true });
      const lacking = layout.blockBands - block.depthCount * block.pixels.length;
      const fits = lacking === 0 || (lacking === 1 && layout.bits === 8);
      if (!fits || block.width !== layout.blockWidth || block.height < rows)
        throw new Error('a LERC block has the wrong size');
      return applyLercMasks(block, layout);
    });
};

/** What sharp has to be told of a block, beyond the layout. */
type BlockTags = Partial<Strip> & { height: number };

/** Decodes blocks with the same tags as one image. sharp is told that it is grey or RGB, so that it converts nothing. */
async function decodeAlike(layout: Layout, blocks: Uint8Array[], tags: BlockTags): Promise<Samples[]> {
  const { blockWidth: width, blockBands: bands, bits, compression } = layout;
  const photometric = bands < 3 ? PHOTOMETRIC.minIsBlack : PHOTOMETRIC.rgb;
  const hasAlpha = bands % 2 === 0;
  const extraSamples = hasAlpha ? [EXTRA_SAMPLE.alpha] : [];
  const strip = { width, bands, bits, compression, photometric, extraSamples, ...tags };
  const image = await decodePicture(plainTiff(strip, blocks), {
    format: 'tiff',
    space: bands < 3 ? 'b-w' : 'srgb',
    hasAlpha,
  });
  const { data } = bands === 2 ? pickChannels(image, [0, 3]) : image;
  const length = data.length / blocks.length;
  return blocks.map((_, index) => data.subarray(index * length, (index + 1) * length));
}

function sharpDecoder(layout: Layout, shared: Partial<Strip>, tagsOf: (block: StoredBlock) => BlockTags): BlockDecoder {
  return async (blocks) => {
    const tags = blocks.map(tagsOf);
    const decoded: Samples[][] = [];
    for (let from = 0, to = 1; from < blocks.length; from = to++) {
      while (to < blocks.length && isDeepStrictEqual(tags[to], tags[from])) to++;
      const alike = blocks.slice(from, to).map(({ bytes }) => bytes);
      decoded.push(await decodeAlike(layout, alike, { ...shared, ...tags[from] }));
    }
    return decoded.flat();
  };
}

function storedHeight({ directory, blockHeight, blockDepth }: Layout, { rows }: StoredBlock): BlockTags {
  return { height: directory.isTiled ? blockHeight * blockDepth : rows };
}

const fax: Codec = async (layout) => {
  const [faxOptions] = layout.compression === 3 ? await numbersOf(layout.directory, T4_OPTIONS) : [];
  const decode = sharpDecoder(layout, { faxOptions }, (block) => storedHeight(layout, block));
  return async (blocks) => {
    const decoded = await decode(blocks.map(({ bytes, rows }) => ({ bytes: inBitOrder(layout, bytes), rows })));
    return decoded.map((samples) => samples.map((level) => level & 1));
  };
};

const webp: Codec = async (layout) => sharpDecoder(layout, {}, (block) => storedHeight(layout, block));

const jpeg: Codec = async (layout) => {
  const { directory, bits, blockBands, blockHeight } = layout;
  const [photometric] = await numbersOf(directory, 'PhotometricInterpretation');
  if (bits !== 8 || blockBands > 4)
    throw unsupported(`JPEG compression of ${blockBands} bands of ${bits} bits`, 'Save it with Deflate');
  const jpegTables = Uint8Array.from(await numbersOf(directory, 'JPEGTables'));
  return sharpDecoder(layout, { jpegTables }, ({ bytes, rows }) => {
    // The frame is right where the tags are not: some writers pad the last strip, omit the subsampling, or say RGB.
    const { height, subsampling } = readFrame(bytes);
    if (height < rows || height > 2 * Math.max(blockHeight, 256)) throw new Error('a JPEG block has the wrong size');
    const isYCbCr = photometric === PHOTOMETRIC.yCbCr || (blockBands === 3 && subsampling.some((ratio) => ratio > 1));
    return isYCbCr ? { height, photometric: PHOTOMETRIC.yCbCr, subsampling } : { height };
  });
};

const deflate = byteCodec(async () => inflate, { predicts: true });

/** By the Compression tag. */
const CODECS: Record<number, Codec> = {
  1: byteCodec(async () => (stored) => stored, { predicts: false }),
  2: fax,
  3: fax,
  4: fax,
  5: byteCodec(async () => decodeLzw, { predicts: true }),
  [JPEG]: jpeg,
  8: deflate,
  32773: byteCodec(async () => unpackRuns, { predicts: false }),
  32946: deflate,
  34887: lerc,
  50000: byteCodec(loadZstd, { predicts: true }),
  50001: webp,
};

const OTHER_CODECS: Record<string, number[]> = {
  'old-style JPEG': [6],
  JBIG: [9, 10, 34661],
  'JPEG XR': [22610, 34934],
  NeXT: [32766],
  ThunderScan: [32809],
  PixarLog: [32909],
  'JPEG 2000': [33003, 33004, 33005, 34712],
  LogLuv: [34676, 34677],
  LZMA: [34925],
  PNG: [34933],
  'JPEG XL': [50002, 52546],
};

export function codecOf({ compression }: Layout): Codec {
  const codec = CODECS[compression];
  if (codec) return codec;
  const name = Object.keys(OTHER_CODECS).find((other) => OTHER_CODECS[other].includes(compression));
  throw unsupported(
    name ? `${name} compression` : `compression ${compression}`,
    'Save it with Deflate, LZW or ZSTD: gdal_translate -co COMPRESS=DEFLATE',
  );
}
