import type { Crs, GeoTransform, Window, WindowSource } from '../base/types.js';
import type { CheckedImage } from '../input/raw-image.js';

export interface ReadOptions {
  /** Which bands to read, counted from 1, in any order. The default is all of them. */
  bands?: readonly number[] | undefined;
  /** Which level of a pyramid to read. The default is 0, the full size. */
  level?: number | undefined;
}

/**
 * GeoTIFF's tags for the coordinate system, ready to be copied to another file. They are as stored, except that the
 * raster type is always pixel-is-area, since every position given here counts from a pixel's corner.
 */
export interface GeoTags {
  /** Tag 34735. */
  keyDirectory: number[];
  /** Tag 34736; may be empty. */
  doubleParams: number[];
  /** Tag 34737, without its closing zero; may be empty. */
  asciiParams: string;
}

export interface Georeferencing {
  /** For the pixels that were read, so scaled to their level. */
  transform: GeoTransform;
  /** Absent if the file names none. */
  crs?: Crs | undefined;
  tags: GeoTags;
}

/** Georeferencing that no affine transform expresses: the image has to be warped to lie on a map. */
export interface Unrectified {
  by: 'ground control points' | 'RPC coefficients';
  /** Tag 33922, for the pixels that were read: column, row, 0, x, y and z of each point. May be empty. */
  tiePoints: number[];
  tags: GeoTags;
}

/** Where a NIfTI file's voxels lie. All but `matrix` are the header's own fields, for a writer to copy. */
export interface Affine {
  /** Four rows, from (x, y, z, 1) in voxels to the world: the sform, else the qform, else the voxel size alone. */
  matrix: number[][];
  /** dim[0], but at most 3. It tells a 2-D image from a volume of one slice. */
  spatialAxes: number;
  qformCode: number;
  sformCode: number;
  /** quatern_b, quatern_c and quatern_d. */
  quaternion: number[];
  /** qoffset_x, qoffset_y and qoffset_z. */
  qoffset: number[];
  /** The first four: qfac, then the voxel size. */
  pixdim: number[];
  /** srow_x, srow_y and srow_z, of four numbers each. */
  srows: number[][];
  /** The spatial part of xyzt_units: 0 unknown, 1 metres, 2 millimetres, 3 micrometres. */
  unitsCode: number;
}

/** Where a file says that its pixels lie. */
export interface Placement {
  geo?: Georeferencing | undefined;
  /** Set instead of `geo`. */
  unrectified?: Unrectified | undefined;
  affine?: Affine | undefined;
  /** The unit of `spacing`, if the file names one: 'm', 'mm', 'µm', 'nm', or the file's own word. */
  spacingUnit?: string | undefined;
}

export interface LevelSize {
  width: number;
  height: number;
}

/** What `readImage` gives. */
export interface FileImage extends CheckedImage, Placement {}

export interface ImageHeader extends Placement {
  /** The size that `readImage` gives, so of the chosen level and after any turn upright. */
  width: number;
  height: number;
  /** 1 unless it is a volume. */
  depth: number;
  /** How many of the file's bands are read. */
  bands: number;
  /** 'tiff', 'nifti', 'jpeg', 'png' and so on. */
  format: string;
  /** The sizes of the pyramid, from the full size down. A file without one has one level. */
  levels: LevelSize[];
  /** Whether `openImage` decodes only what each window needs. Such a file may be too large for `readImage`. */
  readsByWindows: boolean;
}

/** What `openImage` gives. */
export interface OpenImage extends WindowSource, Placement {
  levels: LevelSize[];
  /** The window must lie within the image. Calls may overlap, and each result is the caller's own. */
  read(window: Window): Promise<CheckedImage>;
  close(): Promise<void>;
}
