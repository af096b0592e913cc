import { setImmediate } from 'node:timers/promises';
import type { Size } from '../../base/options.js';
import type { Spacing } from '../../base/types.js';
import type { Placement } from '../types.js';

/** Where a file's bytes go. Text is written as UTF-8. */
export interface Sink {
  /** Bytes so far. */
  readonly length: number;
  write(data: ArrayBufferView | string): void;
  /** Replaces bytes that were written earlier. */
  overwrite(position: number, bytes: Uint8Array): void;
}

/** What is known of the labels before the first row. */
export interface LabelsHeader extends Size, Placement {
  count: number;
  spacing?: Spacing | undefined;
}

/** Takes whole rows from the top, slice after slice. */
export interface Encoder<Rows = { labels: Int32Array }> {
  add(rows: Rows): Promise<void> | void;
  end?(): Promise<void> | void;
}

/** zlib's fast end: several times quicker than its default. */
export const COMPRESSION_LEVEL = 2;

const STRIP_PIXELS = 2 ** 18;

/** Enough to repay a trip to zlib's thread, and few enough to stay in the cache. */
export function stripRows(width: number): number {
  return Math.ceil(STRIP_PIXELS / width);
}

/** Regroups rows into strips of `rows` each, but for the last of a slice. A strip lasts until `use` is done. */
export function inStrips(
  { width, height }: Size,
  rows: number,
  use: (strip: Int32Array) => Promise<void>,
): Encoder['add'] {
  let held: Int32Array | undefined;
  let [top, filled] = [0, 0];
  return async ({ labels }) => {
    for (let at = 0; at < labels.length; ) {
      const length = width * Math.min(rows, height - top);
      let strip = labels.subarray(at, at + length - filled);
      at += strip.length;
      if (strip.length < length) {
        held ??= new Int32Array(width * Math.min(rows, height));
        held.set(strip, filled);
        filled = (filled + strip.length) % length;
        if (filled > 0) return;
        strip = held.subarray(0, length);
      }
      top = (top + length / width) % height;
      await use(strip);
    }
  };
}

/** Signals are handled between this many bytes and the next. */
const BYTES_AT_A_STRETCH = 2 ** 21;

/** For a file that is made synchronously, and may be long. */
export async function writePieces(sink: Sink, pieces: Iterable<Uint8Array | string>): Promise<void> {
  let pauseAt = sink.length + BYTES_AT_A_STRETCH;
  for (const piece of pieces) {
    sink.write(piece);
    if (sink.length < pauseAt) continue;
    await setImmediate();
    pauseAt = sink.length + BYTES_AT_A_STRETCH;
  }
}
