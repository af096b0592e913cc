// geotiff's LZW and PackBits gather their bytes in a JavaScript array, which is slow and cannot hold a large strip,
// and its ZSTD stream reader ignores errors.
import { constants, inflateSync } from 'node:zlib';
import { unsupported } from './layout.js';

/** `most` is the size of a whole block. Gives fewer bytes if the stream ends first. */
export type Decompress = (stored: Uint8Array, most: number) => Uint8Array;

const CLEAR = 256;
const END = 257;
const FIRST_CODE = 258;
const MIN_BITS = 9;
const MAX_BITS = 12;

/** Where each code's string starts in the output. It ends with the first byte of the next code's. */
const starts = new Int32Array(2 ** MAX_BITS + 1);

export const decodeLzw: Decompress = (stored, most) => {
  if (stored[0] === 0 && stored[1] & 1) throw unsupported('old-style LZW compression', 'Save it again');
  // Strings are copied in words, so the last may pass the end by its length and a word.
  const bytes = new Uint8Array(most + Math.min(most, 2 ** MAX_BITS) + 4);
  const words = new DataView(bytes.buffer);
  let [to, read, buffer, buffered, bits, next] = [0, 0, 0, 0, MIN_BITS, FIRST_CODE];
  while (to < most) {
    for (; buffered < bits && read < stored.length; buffered += 8) buffer = (buffer << 8) | stored[read++];
    if (buffered < bits) break;
    buffered -= bits;
    const code = (buffer >> buffered) & ((1 << bits) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      bits = MIN_BITS;
      next = FIRST_CODE;
      continue;
    }
    if (code >= next) throw new Error('an LZW code is not in the table');
    if (next < starts.length) starts[next++] = to;
    if (code < CLEAR) bytes[to++] = code;
    else {
      const first = starts[code];
      const last = starts[code + 1];
      for (let from = first; from < last; from += 4)
        words.setInt32(to + from - first, words.getInt32(from, true), true);
      to += last - first;
      // Apart, since it may be the first of those just copied.
      bytes[to++] = bytes[last];
    }
    if (next === 1 << bits && bits < MAX_BITS) bits++;
  }
  return bytes.subarray(0, Math.min(to, most));
};

/** Some writers pad an image's only strip to RowsPerStrip. */
const MAX_PADDING_BYTES = 2 ** 26;

export const inflate: Decompress = (stored, most) =>
  inflateSync(stored, {
    maxOutputLength: most + MAX_PADDING_BYTES,
    chunkSize: Math.max(most + 1, constants.Z_MIN_CHUNK),
  });

/** PackBits. */
export const unpackRuns: Decompress = (stored, most) => {
  const bytes = new Uint8Array(most);
  let to = 0;
  for (let from = 0; from + 1 < stored.length && to < most; ) {
    const header = stored[from++];
    if (header < 128)
      for (const end = Math.min(from + header + 1, stored.length); from < end; ) bytes[to++] = stored[from++];
    else if (header > 128) {
      bytes.fill(stored[from++], to, to + 257 - header);
      to += 257 - header;
    }
  }
  return bytes.subarray(0, to);
};

export async function loadZstd(): Promise<Decompress> {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  return (stored, most) => decoder.decode(stored, most);
}
