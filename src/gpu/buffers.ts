import { kindOf, SlicError } from '../base/errors.js';
import { COPY_DST, COPY_SRC, STORAGE } from '../base/gpu-usage.js';
import { asBytes } from '../input/raw-image.js';
import { HEADROOM } from '../plan/buffers.js';
import type { BindingName } from './shaders.js';

export const STORAGE_USAGE = STORAGE | COPY_SRC | COPY_DST;

/** Throws `device-limit`, naming the limit, if the device cannot bind a buffer of `size` bytes. */
export function checkBufferSize({ limits }: GPUDevice, size: number): number {
  const limit =
    limits.maxBufferSize < limits.maxStorageBufferBindingSize ? 'maxBufferSize' : 'maxStorageBufferBindingSize';
  if (size > limits[limit]) {
    throw new SlicError(
      'device-limit',
      `This job needs a buffer of ${size} bytes, and the device's ${limit} is ${limits[limit]}. Use the 'auto' or 'cpu' backend, or a device with a higher limit.`,
    );
  }
  return limits[limit];
}

export function writeBytes(device: GPUDevice, buffer: GPUBuffer, view: ArrayBufferView): void {
  // Dawn's Node binding crashes on shared memory.
  const bytes = kindOf(view.buffer) === 'ArrayBuffer' ? asBytes(view) : asBytes(view).slice();
  const whole = bytes.length - (bytes.length % 4);
  // Deno crashes on an empty write.
  if (whole) device.queue.writeBuffer(buffer, 0, bytes.buffer, bytes.byteOffset, whole);
  if (whole === bytes.length) return;
  const tail = new Uint8Array(4);
  tail.set(bytes.subarray(whole));
  device.queue.writeBuffer(buffer, whole, tail);
}

interface Entry {
  buffer: GPUBuffer;
  /** Kept here, because asking the buffer is a native call. */
  size: number;
  used: number;
}

/** Buffers by name. One is made anew only when it is too small, or wastefully large. */
export class BufferSet<Name extends string> {
  private readonly entries = new Map<Name, Entry>();

  constructor(private readonly device: GPUDevice) {}

  get byteLength(): number {
    return [...this.entries.values()].reduce((sum, { size }) => sum + size, 0);
  }

  reserve(name: Name, bytes: number, headroom = 1, usage = STORAGE_USAGE): GPUBuffer {
    const used = Math.max(Math.ceil(bytes / 4) * 4, 16);
    const old = this.entries.get(name);
    if (old && old.size >= used && old.size <= 4 * used + 2 ** 24) {
      old.used = used;
      return old.buffer;
    }
    const size = Math.min(Math.ceil((used * headroom) / 4) * 4, checkBufferSize(this.device, used));
    old?.buffer.destroy();
    const buffer = this.device.createBuffer({ label: name, size, usage });
    this.entries.set(name, { buffer, size, used });
    return buffer;
  }

  /** Returns the bytes written. */
  write(name: Name, view: ArrayBufferView): number {
    writeBytes(this.device, this.reserve(name, view.byteLength, HEADROOM.graph), view);
    return view.byteLength;
  }

  get(name: Name): GPUBuffer {
    return this.entry(name).buffer;
  }

  clear(encoder: GPUCommandEncoder, name: Name): void {
    const { buffer, used } = this.entry(name);
    encoder.clearBuffer(buffer, 0, used);
  }

  swap(one: Name, other: Name): void {
    const [first, second] = [this.entry(one), this.entry(other)];
    this.entries.set(one, second).set(other, first);
  }

  destroy(kept: Name[] = []): void {
    for (const [name, { buffer }] of this.entries) {
      if (kept.includes(name)) continue;
      buffer.destroy();
      this.entries.delete(name);
    }
  }

  /** A shader may bind a buffer that this job does not use, which is then of the least size. */
  private entry(name: Name): Entry {
    if (!this.entries.has(name)) this.reserve(name, 0);
    return this.entries.get(name) as Entry;
  }
}

/** A job's buffers, and those that only carry things to and from them. */
export type WorkspaceBuffers = BufferSet<BindingName | 'times' | 'upload'>;

/** A spare buffer is destroyed once this many requests have passed it over. */
const IDLE_REQUESTS = 64;

/** Buffers of one usage that go out and come back. */
export class BufferPool {
  private spare: { buffer: GPUBuffer; since: number }[] = [];
  private readonly out = new Set<GPUBuffer>();
  private requests = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
    private readonly usage: number,
  ) {}

  /** The smallest spare buffer from `size` to `largest` bytes, or a new one of `fresh` bytes. */
  take(size: number, largest = size, fresh = size): GPUBuffer {
    this.requests++;
    const fitting = this.spare.filter(({ buffer }) => buffer.size >= size && buffer.size <= largest);
    const best = fitting.sort((one, other) => one.buffer.size - other.buffer.size || other.since - one.since)[0];
    const idle = this.spare.filter((entry) => entry !== best && this.requests - entry.since > IDLE_REQUESTS);
    for (const { buffer } of idle) buffer.destroy();
    this.spare = this.spare.filter((entry) => entry !== best && !idle.includes(entry));
    const buffer = best?.buffer ?? this.device.createBuffer({ label: this.label, size: fresh, usage: this.usage });
    this.out.add(buffer);
    return buffer;
  }

  give(buffer: GPUBuffer): void {
    if (this.out.delete(buffer)) this.spare.push({ buffer, since: this.requests });
  }

  /** For a buffer that may be invalid. */
  discard(buffer: GPUBuffer): void {
    this.out.delete(buffer);
    buffer.destroy();
  }

  destroy(): void {
    for (const buffer of [...this.out, ...this.spare.map((entry) => entry.buffer)]) buffer.destroy();
    this.out.clear();
    this.spare = [];
  }
}
