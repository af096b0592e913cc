import { messageOf, SlicError } from '../base/errors.js';
import { COPY_DST, MAP_READ } from '../base/gpu-usage.js';
import { BufferPool } from './buffers.js';

export interface Read {
  buffer: GPUBuffer;
  offset: number;
  bytes: number;
}

/** One job's part of a round trip. */
export interface Submission {
  /** Small jobs wait to share a submit; large ones go at once. */
  pixels: number;
  /** Records the work, and names what to bring back. */
  record(encoder: GPUCommandEncoder): Read[];
  /** Copies out of the views, which die when it returns. */
  collect(views: Int32Array[]): void;
  /** Takes the milliseconds of JavaScript that the submit itself cost. */
  addHostTime(milliseconds: number): void;
}

interface Waiting {
  submission: Submission;
  resolve(): void;
  reject(error: unknown): void;
  reads: Read[];
}

/** Submissions of fewer pixels than this, together, wait while a trip is under way. */
const LARGE_PIXELS = 2 ** 16;

function lostError(detail: string): SlicError {
  return new SlicError(
    'device-lost',
    `The GPU device was lost (${detail}). Call again, with a new device if you supplied it, or use the 'auto' backend.`,
  );
}

/** Round trips to the GPU: one submit and one mapping for all the submissions that are ready. */
export class RoundTrips {
  /** Set once the device is lost. */
  loss: SlicError | undefined;
  private waiting: Waiting[] = [];
  private underWay = 0;
  private readonly staging: BufferPool;

  constructor(private readonly device: GPUDevice) {
    this.staging = new BufferPool(device, 'staging', MAP_READ | COPY_DST);
    // A supplied device outlives us, and must not keep us alive through its promise.
    const self = new WeakRef(this);
    void device.lost.then(({ message }) => {
      const trips = self.deref();
      if (trips) trips.loss = lostError(message);
    });
  }

  run(submission: Submission): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ submission, resolve, reject, reads: [] });
      queueMicrotask(() => this.submitIfDue());
    });
  }

  destroy(): void {
    this.staging.destroy();
  }

  private submitIfDue(): void {
    const pixels = this.waiting.reduce((sum, { submission }) => sum + submission.pixels, 0);
    if (pixels === 0 || (this.underWay > 0 && pixels < LARGE_PIXELS)) return;
    // A large submission goes alone, so that its readback overlaps the next one's work.
    const firstLarge = this.waiting.findIndex(({ submission }) => submission.pixels >= LARGE_PIXELS);
    const batch = this.waiting.splice(0, firstLarge < 0 ? this.waiting.length : firstLarge || 1);
    this.underWay++;
    void this.submitAndRead(batch)
      .catch((error) => {
        for (const { reject } of batch) reject(error);
      })
      .then(() => {
        this.underWay--;
        this.submitIfDue();
      });
    this.submitIfDue();
  }

  /** Returns the staging buffer, and its bytes in use. A submission that throws drops out alone; with none left, nothing goes. */
  private submit(batch: Waiting[]): [GPUBuffer, number] | undefined {
    const { device } = this;
    const encoder = device.createCommandEncoder({ label: 'webgpu-slic' });
    for (const entry of batch) {
      try {
        entry.reads = entry.submission.record(encoder);
      } catch (error) {
        entry.reject(error);
      }
    }
    const start = performance.now();
    const reads = batch.flatMap((entry) => entry.reads);
    if (reads.length === 0) return undefined;
    const size = reads.reduce((sum, { bytes }) => sum + bytes, 4);
    const roomy = size < 2 ** 22 ? 2 ** Math.ceil(Math.log2(size + 4096)) : size;
    const staging = this.staging.take(size, Infinity, roomy);
    let offset = 0;
    for (const read of reads) {
      encoder.copyBufferToBuffer(read.buffer, read.offset, staging, offset, read.bytes);
      offset += read.bytes;
    }
    device.queue.submit([encoder.finish()]);
    for (const { submission } of batch) submission.addHostTime((performance.now() - start) / batch.length);
    return [staging, size];
  }

  /** Firefox looks for finished work only every 100 ms, or on a submit. */
  private pollUntil(done: Promise<unknown>): void {
    if (!globalThis.navigator?.userAgent?.includes('Firefox')) return;
    const timer = setInterval(() => this.device.queue.submit([]), 2);
    void done.then(() => clearInterval(timer));
  }

  private async submitAndRead(batch: Waiting[]): Promise<void> {
    const { device } = this;
    if (this.loss) throw this.loss;
    // GPU errors do not throw. Without these scopes a failed submit would read back old labels.
    const filters = ['validation', 'internal', 'out-of-memory'] as const;
    for (const filter of filters) device.pushErrorScope(filter);
    let scopes: Promise<GPUError | null>[];
    let sent: [GPUBuffer, number] | undefined;
    try {
      sent = this.submit(batch);
    } finally {
      scopes = filters.map(() => device.popErrorScope().catch(() => null));
    }
    if (!sent) return;
    const [staging, size] = sent;
    const mapping = staging.mapAsync(MAP_READ, 0, size).then(() => undefined, messageOf);
    this.pollUntil(mapping);
    const [mapFailure, outOfMemory, internal, invalid] = await Promise.all([mapping, ...scopes]);

    const fault = internal ?? invalid;
    if (outOfMemory || fault || mapFailure !== undefined || this.loss) {
      this.staging.discard(staging);
      if (outOfMemory)
        throw new SlicError(
          'out-of-memory',
          `The GPU ran out of memory (${outOfMemory.message}). Use a smaller image, or the 'auto' or 'cpu' backend.`,
        );
      if (fault)
        throw new SlicError(
          'gpu-error',
          `The GPU refused the work: ${fault.message}\nCheck that a texture is alive and of this device, or use the 'cpu' backend.`,
        );
      // With no error in any scope, only a lost device fails a mapping, and it may say so later.
      throw this.loss ?? lostError(String(mapFailure));
    }

    const mapped = staging.getMappedRange(0, size);
    let offset = 0;
    for (const { submission, reads, resolve, reject } of batch) {
      if (reads.length === 0) continue;
      const views = reads.map(({ bytes }) => {
        offset += bytes;
        return new Int32Array(mapped, offset - bytes, bytes / 4);
      });
      try {
        submission.collect(views);
        resolve();
      } catch (error) {
        reject(error);
      }
    }
    staging.unmap();
    this.staging.give(staging);
  }
}
