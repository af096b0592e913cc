// Whole-byte samples, as files keep them.
import type { Samples } from '../base/types.js';

export type SampleKind = 'unsigned' | 'signed' | 'float';

export interface SampleArray {
  new (length: number): Samples;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Samples;
  BYTES_PER_ELEMENT: number;
}

export interface SampleType {
  kind: SampleKind;
  bits: number;
}

/** What holds the samples once they are read, by their bits. */
export const SAMPLE_ARRAYS: Record<SampleKind, Record<number, SampleArray>> = {
  unsigned: { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array, 64: Float64Array },
  signed: { 8: Int8Array, 16: Int16Array, 32: Int32Array, 64: Float64Array },
  float: { 16: Float32Array, 32: Float32Array, 64: Float64Array },
};

const SWAPS = { 16: 'swap16', 32: 'swap32', 64: 'swap64' } as const;

/** Turns big-endian samples into little-endian ones, in place. */
export function swapBytes({ buffer, byteOffset, length }: Uint8Array, bits: number): void {
  if (bits > 8) Buffer.from(buffer, byteOffset, length)[SWAPS[bits as keyof typeof SWAPS]]();
}

/** The same memory, as samples. 64-bit integers are overwritten with floats. */
export function viewSamples({ buffer, byteOffset, length }: Uint8Array, { kind, bits }: SampleType): Samples {
  const samples = new SAMPLE_ARRAYS[kind][bits](buffer, byteOffset, length / (bits / 8));
  if (bits < 64 || kind === 'float') return samples;
  const halves = new SAMPLE_ARRAYS[kind][32](buffer, byteOffset, length / 4);
  for (let at = 0; at < samples.length; at++) samples[at] = halves[2 * at + 1] * 2 ** 32 + (halves[2 * at] >>> 0);
  return samples;
}
