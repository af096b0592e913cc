/// <reference types="@webgpu/types" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />
export type Samples =
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | Float32Array
  | Float64Array;

/** One byte per pixel; zero leaves the pixel out. */
export type Mask = Uint8Array | Uint8ClampedArray | Int8Array;

export type Range = readonly [low: number, high: number];

/** The size of a pixel or voxel, in any one unit. */
export type Spacing = readonly [x: number, y: number] | readonly [x: number, y: number, z: number];

/**
 * From a pixel's corner at (column, row) to the map, in GDAL's order:
 * x = t[0] + column * t[1] + row * t[2], and y = t[3] + column * t[4] + row * t[5].
 */
export type GeoTransform = readonly [number, number, number, number, number, number];

/** A coordinate reference system: by its EPSG code where it has one, else as well-known text. */
export interface Crs {
  epsg?: number | undefined;
  name?: string | undefined;
  wkt?: string | undefined;
}

/** A rectangle of an image. */
export interface Window {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** An image that is read a window at a time. Every window has the same type of sample, channels and meaning. */
export interface WindowSource {
  width: number;
  height: number;
  read(window: Window): RawImage | Promise<RawImage>;
}

/** Samples, row by row. `channels` follows from the length when left out. */
export interface RawImage {
  data: Samples;
  width: number;
  height: number;
  /** Slices of a volume: x runs fastest, then y, then z. */
  depth?: number | undefined;
  /** The size of a pixel or voxel, as a file states it. The option of that name overrides it. */
  spacing?: Spacing | undefined;
  channels?: number | undefined;
  /** `'interleaved'` (default) has each pixel's channels together; `'planar'` has one whole channel after another. */
  layout?: 'interleaved' | 'planar' | undefined;
  /** Whether the last channel is opacity. Default: only in four interleaved channels of bytes, as ImageData has them. */
  alpha?: boolean | undefined;
  /** `'raw'` says that the channels are data, however many there are. */
  colorSpace?: 'raw' | 'srgb' | 'display-p3' | undefined;
  /** The sample value that marks a missing pixel. */
  nodata?: number | undefined;
  /** Zero where the image has no pixel. */
  mask?: Mask | undefined;
}

export type ImageSource =
  | RawImage
  | ImageBitmap
  | HTMLImageElement
  | HTMLCanvasElement
  | OffscreenCanvas
  | HTMLVideoElement
  | VideoFrame
  | Blob
  | GPUTexture;

export type BackendName = 'webgpu' | 'cpu';

/** One label from 0 to `count - 1` per pixel, row by row; -1 where masked. */
export interface LabelMap {
  labels: Int32Array;
  count: number;
  width: number;
  height: number;
  /** Slices, for a volume. */
  depth?: number | undefined;
}

/** Closed: the last point repeats the first. */
export type Ring = [x: number, y: number][];

/** Where one call's time and memory went. */
export interface Profile {
  /** Milliseconds per stage. Shader stages are GPU time, and absent without timestamp queries. */
  stages: Record<string, number>;
  /** Milliseconds in the library's own JavaScript, waiting left out. */
  hostMs: number;
  dispatches: number;
  roundTrips: number;
  bytesUploaded: number;
  bytesDownloaded: number;
  /** Working memory of the call: GPU buffers, or typed arrays on the CPU. */
  workspaceBytes: number;
  /** Pixel-to-centre distances computed while clustering. Counted on the CPU only. */
  distances: number;
  /** CPU threads that the work was split for. */
  threads: number;
}

export interface ResultInfo {
  count: number;
  width: number;
  height: number;
  /** Slices, for a volume. */
  depth?: number | undefined;
  backend: BackendName;
  /** With `warmStart`: for each label, an id that lasts from frame to frame. */
  ids?: Int32Array;
  /** With `warmStart`: for each label, the last frame's label that it mostly came from, or -1. */
  origins?: Int32Array;
  /** With `warmStart`: for each label, its x and y movement since the last frame, in pixels. */
  motion?: Float32Array;
  /** With `profile`. */
  profile?: Profile;
}

/** Superpixels: dense labels in raster order of their first pixel, each one 4-connected piece, or 6-connected in a volume. */
export interface Segmentation extends ResultInfo, LabelMap {
  connected: true;
}

/** Clusters before the merge: a label is a row-major grid cell, and may be in pieces or unused. */
export interface ClusterMap extends ResultInfo, LabelMap {
  connected: false;
}

/** Whole rows of a source, with their labels and their pixels. Both are the caller's to keep. */
export interface LabelWindow extends Window {
  labels: Int32Array;
  image: RawImage;
}

/** A `Segmentation` whose labels are made as they are asked for. */
export interface TiledSegmentation extends Pick<ResultInfo, 'count' | 'width' | 'height' | 'backend'> {
  /** From the top down. Each pass reads the source again. */
  windows(): AsyncGenerator<LabelWindow, void, void>;
}

/** Buffers that remain the segmenter's. Call `release` once the commands that read them are submitted. */
export interface Releasable {
  release(): void;
}

/** A `Segmentation` whose labels stay on the GPU, one i32 per pixel. */
export interface GpuSegmentation extends ResultInfo, Releasable {
  connected: true;
  labels: GPUBuffer;
}

/** A `ClusterMap` on the GPU. Its buffers hold their values once the caller's encoder is submitted. */
export interface GpuClusters extends Omit<ResultInfo, 'ids' | 'origins' | 'motion' | 'profile'>, Releasable {
  connected: false;
  /** One i32 per pixel. */
  labels: GPUBuffer;
  /** `centerStride` f32 per cluster: x, y, approximate area, then L, a, b or the raw channels. */
  centers: GPUBuffer;
  centerStride: number;
}
