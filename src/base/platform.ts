import { SlicError } from './errors.js';
import type { RawImage } from './types.js';

export interface WorkerThread {
  post(message: unknown): void;
  stop(): void;
}

/** What differs between a browser and Node. */
export interface Platform {
  /** Throws `no-webgpu` where there is none. */
  gpu(): Promise<GPU>;
  canShareMemory(): boolean;
  cores(): number;
  /** Runs `code` in a thread that never keeps the program alive. It finds its end of the channel in `port`. */
  startWorker(code: string, onMessage: () => void, onLoss: (cause: unknown) => void): WorkerThread;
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
  canShareMemory: () => !!globalThis.crossOriginIsolated && typeof Worker === 'function',
  cores: () => navigator.hardwareConcurrency || 1,
  startWorker(code, onMessage, onLoss) {
    const url = URL.createObjectURL(new Blob(['const port = self;', code], { type: 'text/javascript' }));
    const worker = new Worker(url, { name: 'webgpu-slic' });
    worker.onmessage = onMessage;
    worker.onerror = (event) => {
      event.preventDefault();
      onLoss(event.message ?? 'it could not start');
    };
    const stop = (): void => {
      worker.terminate();
      URL.revokeObjectURL(url);
    };
    return { post: (message) => worker.postMessage(message), stop };
  },
};
