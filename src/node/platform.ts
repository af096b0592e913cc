import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { messageOf, SlicError } from '../base/errors.js';
import type { Platform } from '../base/platform.js';

/** Held for the life of the process: Dawn crashes if this is collected while a device is in use. */
let dawn: Promise<GPU> | undefined;

async function loadDawn(): Promise<GPU> {
  try {
    // Through a variable, so that a server-side bundler does not demand the optional peer.
    const peer = 'webgpu';
    const { create } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ peer)) as typeof import('webgpu');
    return create(['disable-dawn-features=timestamp_quantization']);
  } catch (cause) {
    const detail = messageOf(cause).split('\n')[0];
    throw new SlicError(
      'no-webgpu',
      `Node needs the optional package 'webgpu' for the GPU (${detail}). Run: npm install webgpu`,
      { cause },
    );
  }
}

export const nodePlatform: Platform = {
  async gpu() {
    // Deno takes the `node` condition too, and has WebGPU of its own.
    const builtIn = globalThis.navigator?.gpu;
    if (builtIn) return builtIn;
    dawn ??= loadDawn();
    return dawn;
  },
  canShareMemory: () => true,
  cores: availableParallelism,
  startWorker(code, onMessage, onLoss) {
    const preamble = "const port = require('node:worker_threads').parentPort;";
    // The program's own flags, such as --input-type and --import, are not for this script.
    const worker = new Worker(preamble + code, { eval: true, execArgv: [] });
    worker.on('message', onMessage).on('error', onLoss).on('messageerror', onLoss);
    worker.on('exit', () => onLoss('it exited')).unref();
    return { post: (message) => worker.postMessage(message), stop: () => void worker.terminate() };
  },
  async decode(file) {
    const { readImage } = await import('./read-image.js');
    return readImage(new Uint8Array(await file.arrayBuffer()));
  },
};
