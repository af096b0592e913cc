import type { PieceGraph } from './connectivity/graph.js';
import type { Pacer } from './pacer.js';
import type { Plan } from './plan/plan.js';
import type { BackendName } from './types.js';

/** Part of a browser image's snapshot, in premultiplied sRGB. Most images are one tile. */
export interface Tile {
  bitmap: ImageBitmap;
  left: number;
  top: number;
}

/** An image that the GPU reads by itself. */
export interface GpuImage {
  image: GPUTexture | Tile[];
  width: number;
  height: number;
}

/** A job's pixels: sRGB bytes, 16-bit levels, or an image that only the GPU reads. */
export interface Pixels {
  source: Uint8Array | Uint16Array | GpuImage;
  mask: Uint8Array | undefined;
}

/** The merge's decision, as the last passes take it. */
export interface Regions {
  count: number;
  /** The region of each piece. */
  regionOf: Int32Array;
  centers: Int32Array;
}

/** How many of the tiles that `hold` looked at are not still, and how many changed by enough for a scene cut. */
export interface Change {
  changedTiles: number;
  cutTiles: number;
}

export interface Painted extends Change {
  /** Absent when the labels stay on the GPU. */
  labels: Int32Array | undefined;
  /** The final label of each region. */
  order: Int32Array;
}

/** The memory of one job at a time, which a video keeps from frame to frame. */
export interface Workspace {
  /** Takes the pixels and runs the plan's first passes. The graph is valid until the next call. */
  findPieces(plan: Plan, pixels: Pixels, pacer: Pacer): Promise<PieceGraph & Change>;
  /** Runs the last passes. Given `pixels` for want of a merge, it runs the first ones too. */
  paint(plan: Plan, from: Regions | Pixels, into: LabelTarget, pacer: Pacer): Promise<Painted>;
}

/** An array or a GPU buffer to write the labels into; with neither, a new array. */
export type LabelTarget = Int32Array | GPUBuffer | undefined;

export interface Backend {
  readonly name: BackendName;
  take(): Workspace;
  /** Returns a workspace for reuse. */
  give(workspace: Workspace): void;
  /** Frees a workspace whose job failed, and whose memory may be invalid. */
  discard(workspace: Workspace): void;
  destroy(): void;
}
