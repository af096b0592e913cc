import { open } from 'node:fs/promises';
import { messageOf, SlicError } from '../base/errors.js';

/** A path, or the bytes of a file. */
export type ImageFile = string | Uint8Array;

export interface OpenFile {
  size: number;
  /** A copy in a buffer of its own, shorter than `length` where the file ends first. */
  read(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>>;
  close(): Promise<void>;
}

export function unreadable(detail: string, cause?: unknown): SlicError {
  return new SlicError('unreadable-image', detail, { cause });
}

export function notAnImage(cause?: unknown): SlicError {
  return unreadable('This is not a readable image. Use JPEG, PNG, WebP, AVIF, TIFF, GIF or NIfTI.', cause);
}

export function severalPlanes(count: number, kind: string): SlicError {
  return unreadable(`The image has ${count} ${kind}, and only one is supported. Save each as a file of its own.`);
}

/** Names whatever a decoder threw. */
export function damaged(cause: unknown): SlicError {
  if (cause instanceof SlicError) return cause;
  const detail = messageOf(cause)
    .split('\n')[0]
    .replace(/[:\s]+$/, '');
  return unreadable(`The image is truncated or damaged (${detail}). Save or download it again.`, cause);
}

export function throwDamaged(cause: unknown): never {
  throw damaged(cause);
}

async function openPath(path: string): Promise<OpenFile> {
  const handle = await open(path).catch((cause: NodeJS.ErrnoException) => {
    const problem = cause.code === 'ENOENT' ? 'There is no such file' : `The file cannot be opened (${cause.code})`;
    throw unreadable(`${problem}. Check the path.`, cause);
  });
  const stats = await handle.stat();
  if (!stats.isFile()) {
    await handle.close();
    throw unreadable('This is a folder, pipe or device, not a file. Check the path.');
  }
  return {
    size: stats.size,
    async read(offset, length) {
      const bytes = new Uint8Array(Math.max(Math.min(length, stats.size - offset), 0));
      for (let filled = 0; filled < bytes.length; ) {
        // One read takes under 2 GiB.
        const { bytesRead } = await handle.read(
          bytes,
          filled,
          Math.min(bytes.length - filled, 2 ** 30),
          offset + filled,
        );
        if (!bytesRead) throw damaged('it shrank while being read');
        filled += bytesRead;
      }
      return bytes;
    },
    close: () => handle.close(),
  };
}

export async function openFile(file: ImageFile): Promise<OpenFile> {
  if (typeof file === 'string') return openPath(file);
  return {
    size: file.length,
    read: async (offset, length) => new Uint8Array(file.subarray(offset, offset + length)),
    close: async () => {},
  };
}
