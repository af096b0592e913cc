import { type Numbers, sized } from '../base/arrays.js';
import {
  BUFFER_SPECS,
  BUFFERS,
  type BufferName,
  type BufferSpec,
  HEADROOM,
  type Lifetime,
  type Sizes,
} from '../plan/buffers.js';
import type { Buffers } from './arrays.js';

function sharedArray(Type: BufferSpec['Type'], length: number): Numbers {
  return Reflect.construct(Type, [new SharedArrayBuffer(Type.BYTES_PER_ELEMENT * length)]);
}

/** A job's buffers for some number of threads. With more than one they are in shared memory. */
export class Memory {
  readonly buffers: Buffers = [{}];
  /** Whether a buffer has been replaced or swapped since this was last cleared. */
  changed = true;
  /** Bytes that the job uses, by buffer. */
  readonly used = new Map<BufferName, number>();

  constructor(readonly isShared: boolean) {}

  /** Starts afresh, on this many threads. */
  restart(threads: number): void {
    this.used.clear();
    this.changed ||= threads !== this.buffers.length;
    this.buffers.length = Math.min(threads, this.buffers.length);
    while (this.buffers.length < threads) this.buffers.push({});
  }

  swap(one: BufferName, other: BufferName): void {
    for (const own of this.buffers)
      [own[one], own[other]] = [own[other] ?? new BUFFERS[other].Type(0), own[one] ?? new BUFFERS[one].Type(0)];
    this.used.set(other, this.used.get(one) ?? 0);
    this.changed = true;
  }

  discardAllBut(kept: BufferName[]): void {
    this.buffers.forEach((own, thread) => {
      this.buffers[thread] = Object.fromEntries(kept.map((name) => [name, own[name]]));
    });
    this.changed = true;
  }

  reserve(lifetime: Lifetime, sizes: Sizes, clears: BufferName[]): void {
    for (const [name, spec] of BUFFER_SPECS) {
      const length = spec.lifetime === lifetime && spec.on !== 'gpu' && !spec.given ? spec.length(sizes) : 0;
      if (length > 0) this.allocate(name, spec, length, clears.includes(name));
    }
  }

  /** Makes the caller's data a buffer: in place, unless workers must read it. */
  give(name: BufferName, data: Numbers | undefined): void {
    const spec: BufferSpec = BUFFERS[name];
    if (!this.isShared) this.buffers[0][name] = data ?? new spec.Type(0);
    else if (data) this.allocate(name, spec, data.length, false).set(data);
  }

  /** Copies values into a buffer of the job's own. */
  write(name: BufferName, data: Numbers): void {
    this.allocate(name, BUFFERS[name], data.length, false).set(data);
  }

  private allocate(name: BufferName, { Type, lifetime, on }: BufferSpec, length: number, clear: boolean): Numbers {
    const { buffers } = this;
    const copies = on?.endsWith('thread') ? buffers.length : 1;
    this.used.set(name, copies * length * Type.BYTES_PER_ELEMENT);
    let array: Numbers | undefined;
    buffers.forEach((own, thread) => {
      if (thread < copies) {
        const old = own[name] ?? new Type(0);
        // Engines are slow to free shared memory, so it only grows, and by enough to bound what is left behind.
        if (!this.isShared) array = sized(old, length, HEADROOM[lifetime]);
        else array = old.length >= length ? old : sharedArray(Type, Math.max(length, 2 * old.length));
        // A new array is left untouched: filling gigabytes would fault them all in at once.
        if (clear && array === old) old.fill(0, 0, length);
      }
      this.changed ||= own[name] !== array;
      own[name] = array;
    });
    return buffers[0][name] as Numbers;
  }
}
