import { writeSync } from 'node:fs';
import { asBytes } from '../../input/raw-image.js';
import type { Sink } from './encoder.js';

const BUFFER_BYTES = 2 ** 16;
/** One write takes under 2 GiB. */
const MOST_BYTES = 2 ** 30;

/** Writes synchronously, so that nothing is under way when a failure closes the descriptor. */
export class FileSink implements Sink {
  length = 0;
  private readonly buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private held = 0;

  constructor(
    private readonly descriptor: number,
    /** Turns the system's error into the one to throw. */
    private readonly explain: (cause: unknown) => Error,
  ) {}

  write(data: ArrayBufferView | string): void {
    const bytes = typeof data === 'string' ? Buffer.from(data) : asBytes(data);
    if (this.held + bytes.length > BUFFER_BYTES) this.flush();
    if (bytes.length > BUFFER_BYTES) this.writeAt(this.length, bytes);
    else {
      this.buffer.set(bytes, this.held);
      this.held += bytes.length;
    }
    this.length += bytes.length;
  }

  overwrite(position: number, bytes: Uint8Array): void {
    this.flush();
    this.writeAt(position, bytes);
  }

  flush(): void {
    this.writeAt(this.length - this.held, this.buffer.subarray(0, this.held));
    this.held = 0;
  }

  private writeAt(position: number, bytes: Uint8Array): void {
    try {
      for (let done = 0; done < bytes.length; )
        done += writeSync(this.descriptor, bytes, done, Math.min(bytes.length - done, MOST_BYTES), position + done);
    } catch (cause) {
      throw this.explain(cause);
    }
  }
}
