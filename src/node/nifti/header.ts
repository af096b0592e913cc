import { isNIFTI, NIFTI1, NIFTI2 } from 'nifti-reader-js';
import { RGB, type Role } from '../bands.js';
import { damaged, notAnImage, type OpenFile, unreadable } from '../image-file.js';
import { type Length, type StatedSpacing, statedSpacing } from '../spacing.js';
import type { SampleType } from '../stored-samples.js';
import type { Affine } from '../types.js';
import { HEADER_BYTES, readParts, statedHeaderBytes } from './bytes.js';

interface VoxelType extends SampleType {
  /** The samples that a voxel keeps together. */
  roles: readonly Role[];
}

/** The file holds a volume for each time point, and all of those again for each component of a vector. */
export interface NiftiHeader extends VoxelType, StatedSpacing {
  width: number;
  height: number;
  depth: number;
  times: number;
  components: number;
  isLittleEndian: boolean;
  dataOffset: number;
  slope: number;
  intercept: number;
  affine: Affine;
}

const scalar = (kind: SampleType['kind'], bits: number): VoxelType => ({ kind, bits, roles: ['data'] });

/** By datatype. */
const VOXEL_TYPES: Record<number, VoxelType> = {
  2: scalar('unsigned', 8),
  4: scalar('signed', 16),
  8: scalar('signed', 32),
  16: scalar('float', 32),
  64: scalar('float', 64),
  128: { kind: 'unsigned', bits: 8, roles: RGB },
  256: scalar('signed', 8),
  512: scalar('unsigned', 16),
  768: scalar('unsigned', 32),
  1024: scalar('signed', 64),
  1280: scalar('unsigned', 64),
  2304: { kind: 'unsigned', bits: 8, roles: [...RGB, 'alpha'] },
};

const COMPLEX = [32, 1792, 2048];
const UNITS = [undefined, 'm', 'mm', 'µm'];
const SPATIAL_UNIT_BITS = 7;
const SROWS_IN_VERSION_1 = 280;
/** Between the header and the voxels, at the least. */
const EXTENSION_FLAG_BYTES = 4;

function readAffine(header: NIFTI1 | NIFTI2, bytes: ArrayBuffer): Affine {
  const { qform_code: qformCode, sform_code: sformCode, quatern_b, quatern_c, quatern_d, littleEndian } = header;
  const view = new DataView(bytes);
  // Of version 1, nifti-reader-js keeps only the form with the higher code.
  const srow = (row: number, column: number): number =>
    header instanceof NIFTI1
      ? view.getFloat32(SROWS_IN_VERSION_1 + 16 * row + 4 * column, littleEndian)
      : header.affine[row][column];
  const rowsOf = (entry: typeof srow): number[][] => [0, 1, 2].map((row) => [0, 1, 2, 3].map((at) => entry(row, at)));
  const pixdim = header.pixDims.slice(0, 4);
  const qform = header.getQformMat();
  const unplaced: typeof srow = (row, column) => (row === column ? pixdim[row + 1] || 1 : 0);
  const rows = rowsOf(sformCode > 0 ? srow : qformCode > 0 ? (row, column) => qform[row][column] : unplaced);
  return {
    matrix: [...rows, [0, 0, 0, 1]],
    spatialAxes: Math.min(header.dims[0], 3),
    qformCode,
    sformCode,
    quaternion: [quatern_b, quatern_c, quatern_d],
    qoffset: [header.qoffset_x, header.qoffset_y, header.qoffset_z],
    pixdim,
    srows: rowsOf(srow),
    unitsCode: header.xyzt_units & SPATIAL_UNIT_BITS,
  };
}

/** Without its extensions, which say nothing of the voxels. */
async function readHeaderBytes(file: OpenFile): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(HEADER_BYTES[1]);
  const length = await readParts(file, [{ offset: 0, bytes }], bytes.length);
  const size = statedHeaderBytes(bytes);
  if (!size) throw notAnImage();
  if (length < size) throw damaged('its header ends early');
  const { buffer } = bytes.slice(0, size);
  if (!isNIFTI(buffer))
    throw unreadable('This is the header of an Analyze or NIfTI pair, .hdr and .img. Save it as one .nii file.');
  return buffer;
}

export async function readNiftiHeader(file: OpenFile): Promise<NiftiHeader> {
  const bytes = await readHeaderBytes(file);
  const header = bytes.byteLength === HEADER_BYTES[0] ? new NIFTI1() : new NIFTI2();
  header.readHeader(bytes);
  const { dims, datatypeCode, scl_slope, scl_inter } = header;
  const type = VOXEL_TYPES[datatypeCode];
  if (!type) {
    const what = COMPLEX.includes(datatypeCode) ? 'complex voxels' : `datatype ${datatypeCode}`;
    throw unreadable(`NIfTI files with ${what} are not supported. Save it with real voxels of 8, 16, 32 or 64 bits.`);
  }
  const sizes = dims.slice(1, dims[0] + 1);
  if (dims[0] < 1 || dims[0] > 7 || sizes.some((size) => size < 1)) throw damaged('its header gives no size');
  const [width, height = 1, depth = 1, times = 1, ...others] = sizes;
  const dataOffset = Math.max(Math.floor(header.vox_offset), bytes.byteLength + EXTENSION_FLAG_BYTES);
  if (!Number.isFinite(dataOffset)) throw damaged('its header does not say where the voxels start');
  // The standard leaves colours unscaled.
  const isScaled = type.roles.length === 1 && scl_slope !== 0 && Number.isFinite(scl_slope);
  const affine = readAffine(header, bytes);
  const sides = affine.pixdim.slice(1, depth > 1 ? 4 : 3).map((size): Length => [size, UNITS[affine.unitsCode]]);
  return {
    ...type,
    ...statedSpacing(sides),
    width,
    height,
    depth,
    times,
    components: others.reduce((product, size) => product * size, 1),
    isLittleEndian: header.littleEndian,
    dataOffset,
    slope: isScaled ? scl_slope : 1,
    intercept: isScaled && Number.isFinite(scl_inter) ? scl_inter : 0,
    affine,
  };
}
