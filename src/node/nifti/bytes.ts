// The bytes of a .nii or .nii.gz file, in order. nifti-reader-js would inflate the whole file before any check.
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { OpenFile } from '../image-file.js';

/** The sizes of the headers of versions 1 and 2. A file starts with its own, in either byte order. */
export const HEADER_BYTES = [348, 540];

const CHUNK_BYTES = 2 ** 20;

export function isGzip(signature: Uint8Array): boolean {
  return signature[0] === 0x1f && signature[1] === 0x8b;
}

export function statedHeaderBytes(start: Uint8Array): number | undefined {
  const bytes = Buffer.from(start.subarray(0, 4));
  return HEADER_BYTES.find((size) => bytes.length === 4 && [bytes.readInt32LE(), bytes.readInt32BE()].includes(size));
}

export function mayBeNifti(signature: Uint8Array): boolean {
  return isGzip(signature) || !!statedHeaderBytes(signature);
}

async function* chunksOf(file: OpenFile, chunkBytes: number): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += chunkBytes) yield file.read(at, chunkBytes);
}

/** Bytes to fill, and where they start in the inflated file. */
export interface Part {
  offset: number;
  bytes: Uint8Array;
}

/**
 * Fills `parts`, going through the file until it passes `end`, and gives how far it came. So a file that stops
 * at `end` has its checksum checked, and no file is inflated much further.
 */
export async function readParts(file: OpenFile, parts: Part[], end: number): Promise<number> {
  const chunkSize = Math.min(end, CHUNK_BYTES);
  const stored = chunksOf(file, chunkSize);
  const chunks: AsyncIterable<Uint8Array> = isGzip(await file.read(0, 2))
    ? // The loop below gets any error.
      pipeline(Readable.from(stored, { objectMode: false }), createGunzip({ chunkSize }), () => {})
    : stored;
  let at = 0;
  for await (const chunk of chunks) {
    for (const { offset, bytes } of parts) {
      const [from, to] = [Math.max(offset, at), Math.min(offset + bytes.length, at + chunk.length)];
      if (from < to) bytes.set(chunk.subarray(from - at, to - at), from - offset);
    }
    at += chunk.length;
    if (at > end) break;
  }
  return at;
}
