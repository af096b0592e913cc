import type { Pacer } from '../base/pacer.js';
import type { BackendName, Samples } from '../base/types.js';
import type { BufferName, Carried, Readback } from './buffers.js';
import type { Phase } from './phases.js';
import type { Plan } from './plan.js';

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

/** A job's pixels: its samples, or an image that only the GPU reads. */
export interface Pixels {
  source: Samples | GpuImage;
  /** One byte for each lattice sample. */
  mask: Uint8Array | undefined;
  rim?: Int32Array | undefined;
}

/** The merge's decision, as the last passes take it. */
export interface Regions {
  count: number;
  /** The region of each piece. */
  regionOf: Int32Array;
  centers: Int32Array;
}

export type LabelTarget = Int32Array | GPUBuffer;

/** What a phase works on, beside what earlier ones left in the workspace. */
export interface PhaseInputs {
  pixels: Pixels;
  regions?: Regions;
  /** The last frame's regions, for `match`. */
  patches?: Int32Array;
  /** Values that buffers start a frame with, in place of the passes that would make them. */
  writes?: Partial<Carried>;
  output?: LabelTarget;
}

/** The buffers of one job at a time, which a video keeps from frame to frame. */
export interface Workspace {
  /** Runs the phase's passes, and gives the counters and the buffers that it `reads`. */
  run(plan: Plan, phase: Phase, inputs: PhaseInputs, pacer: Pacer): Promise<Readback>;
  swap(one: BufferName, other: BufferName): void;
  /** Makes it fit for use after a failure. */
  discardAllBut(kept: BufferName[]): void;
  /** Gives the workspace back to its backend. After a failure its memory may be invalid, and is not `reusable`. */
  close(reusable: boolean): void;
}

export interface Backend {
  readonly name: BackendName;
  /** The most CPU threads that a job may get, each with sums of its own. Default 1. */
  readonly mostThreads?: number;
  /** Whether it takes this image as it is, without its pixels on the host. */
  canRead(image: GpuImage): boolean;
  open(): Workspace;
  destroy(): void;
}
