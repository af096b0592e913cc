import { createGzip } from 'node:zlib';
import { type Size, sizeText } from '../../base/options.js';
import { METRES } from '../spacing.js';
import type { Affine } from '../types.js';
import { Compressor } from './compressor.js';
import { COMPRESSION_LEVEL, type Encoder, inStrips, type LabelsHeader, type Sink, stripRows } from './encoder.js';

const HEADER_BYTES = 348;
/** After the header and four zeros, which say that no extension follows. */
const DATA_OFFSET = 352;
const MAX_SIDE = 2 ** 15 - 1;
const INTENT_LABEL = 1002;
const TYPE_INT32 = 8;
const SCANNER_SPACE = 1;
/** By their codes, from 1. */
const UNITS = ['m', 'mm', 'µm'];

export function checkFitsNifti(size: Size): void {
  if (Math.max(size.width, size.height, size.depth ?? 1) > MAX_SIDE)
    throw new RangeError(
      `A NIfTI-1 file has at most ${MAX_SIDE} voxels a side; got ${sizeText(size)}. Write tif instead.`,
    );
}

/** For a file that gives its voxels a size at most. */
function affineOfSpacing({ depth = 1, spacing, spacingUnit = '' }: LabelsHeader): Omit<Affine, 'matrix'> {
  const metres = METRES[spacingUnit];
  const unit = UNITS.find((each) => METRES[each] <= metres) ?? 'µm';
  const [unitsCode, scale] = metres ? [UNITS.indexOf(unit) + 1, metres / METRES[unit]] : [0, 1];
  const sizes = [0, 1, 2].map((axis) => scale * (spacing?.[axis] ?? 1));
  return {
    spatialAxes: depth > 1 ? 3 : 2,
    qformCode: SCANNER_SPACE,
    sformCode: SCANNER_SPACE,
    quaternion: [0, 0, 0],
    qoffset: [0, 0, 0],
    pixdim: [1, ...sizes],
    srows: sizes.map((size, axis) => [0, 0, 0, 0].with(axis, size)),
    unitsCode,
  };
}

function headerBytes(header: LabelsHeader): Buffer {
  const { width, height, depth = 1, affine = affineOfSpacing(header) } = header;
  const bytes = Buffer.alloc(DATA_OFFSET);
  const shorts = (offset: number, values: number[]): void => {
    for (const [index, value] of values.entries()) bytes.writeInt16LE(value, offset + 2 * index);
  };
  const floats = (offset: number, values: number[]): void => {
    for (const [index, value] of values.entries()) bytes.writeFloatLE(value, offset + 4 * index);
  };
  bytes.writeInt32LE(HEADER_BYTES);
  shorts(40, [affine.spatialAxes, width, height, depth, 1, 1, 1, 1]); // dim
  shorts(68, [INTENT_LABEL, TYPE_INT32, 32]); // intent_code, datatype, bitpix
  floats(76, [...affine.pixdim, 1, 1, 1, 1]);
  floats(108, [DATA_OFFSET, 1, 0]); // vox_offset, scl_slope, scl_inter
  bytes.writeUInt8(affine.unitsCode, 123);
  shorts(252, [affine.qformCode, affine.sformCode]);
  floats(256, [...affine.quaternion, ...affine.qoffset, ...affine.srows.flat()]);
  bytes.write('n+1', 344);
  return bytes;
}

/** Gzipped NIfTI-1 of int32, with -1 where masked. */
export async function niftiEncoder(header: LabelsHeader, sink: Sink): Promise<Encoder> {
  checkFitsNifti(header);
  const compressor = new Compressor(createGzip({ level: COMPRESSION_LEVEL }));
  const compress = async (data: ArrayBufferView): Promise<void> => sink.write(await compressor.add(data));
  await compress(headerBytes(header));
  return {
    add: inStrips(header, stripRows(header.width), compress),
    end: async () => sink.write(await compressor.end()),
  };
}
