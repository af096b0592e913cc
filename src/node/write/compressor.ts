import type { Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { asBytes } from '../../input/raw-image.js';

/** One zlib stream, driven a piece at a time. Each call gives the compressed bytes that are ready. */
export class Compressor {
  private readonly ready: Buffer[] = [];

  constructor(private readonly stream: Transform) {
    stream.on('data', (chunk: Buffer) => this.ready.push(chunk));
  }

  async add(data: ArrayBufferView): Promise<Buffer> {
    await promisify<Uint8Array, void>(this.stream.write.bind(this.stream))(asBytes(data));
    return Buffer.concat(this.ready.splice(0));
  }

  async end(): Promise<Buffer> {
    await finished(this.stream.end());
    return Buffer.concat(this.ready.splice(0));
  }
}
