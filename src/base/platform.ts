import { SlicError } from './errors.js';
import type { RawImage } from './types.js';

/** What differs between a browser and Node. */
export interface Platform {
  /** Throws `no-webgpu` where there is none. */
  gpu(): Promise<GPU>;
  /** Decodes an image file, where `createImageBitmap` does not. */
  decode?(file: Blob): Promise<RawImage>;
}

export const browserPlatform: Platform = {
  async gpu() {
    const gpu = globalThis.navigator?.gpu;
    if (gpu) return gpu;
    const reason =
      globalThis.isSecureContext === false ? 'WebGPU needs an https or localhost page' : 'This browser has no WebGPU';
    throw new SlicError('no-webgpu', `${reason}. The 'cpu' backend works anywhere.`);
  },
};
