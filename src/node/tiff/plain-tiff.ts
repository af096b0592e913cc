import { asBytes } from '../../input/raw-image.js';

export const PHOTOMETRIC = {
  minIsWhite: 0,
  minIsBlack: 1,
  rgb: 2,
  palette: 3,
  mask: 4,
  cmyk: 5,
  yCbCr: 6,
  lab: 8,
};

export const EXTRA_SAMPLE = { data: 0, premultipliedAlpha: 1, alpha: 2 };

export interface Strip {
  width: number;
  height: number;
  bands: number;
  bits: number;
  photometric: number;
  extraSamples?: number[] | undefined;
  profile?: Uint8Array | undefined;
  compression?: number | undefined;
  faxOptions?: number | undefined;
  jpegTables?: Uint8Array | undefined;
  subsampling?: number[] | undefined;
}

type Values = Uint8Array | Uint16Array | Uint32Array;

/** By bytes per value: UNDEFINED, SHORT and LONG. */
const FIELD_TYPES: Record<number, number> = { 1: 7, 2: 3, 4: 4 };
const HEADER_BYTES = 8;
const ENTRY_BYTES = 12;

/**
 * A little-endian TIFF around strips of one size, for sharp's codecs and colour conversions. With none of the source's
 * other tags in it, any warning from sharp is about the pixels.
 */
export function plainTiff(strip: Strip, strips: Uint8Array[]): Uint8Array {
  const { compression = 1, faxOptions, subsampling, extraSamples } = strip;
  const offsets = [HEADER_BYTES];
  for (const [index, bytes] of strips.entries()) offsets.push(offsets[index] + bytes.length);
  const tags: [number, Values | undefined][] = [
    [256, Uint32Array.of(strip.width)],
    [257, Uint32Array.of(strip.height * strips.length)],
    [258, new Uint16Array(strip.bands).fill(strip.bits)],
    [259, Uint16Array.of(compression)],
    [262, Uint16Array.of(strip.photometric)],
    [273, Uint32Array.from(offsets.slice(0, -1))],
    [277, Uint16Array.of(strip.bands)],
    [278, Uint32Array.of(strip.height)],
    [279, Uint32Array.from(strips, (bytes) => bytes.length)],
    [292, faxOptions ? Uint32Array.of(faxOptions) : undefined],
    [338, extraSamples && Uint16Array.from(extraSamples)],
    [347, strip.jpegTables],
    [530, subsampling && Uint16Array.from(subsampling)],
    [34675, strip.profile],
  ];
  const entries = tags.filter((entry): entry is [number, Values] => !!entry[1]?.length);
  const even = (length: number): number => length + (length % 2);
  const directory = even(offsets[strips.length]);
  let end = directory + 2 + ENTRY_BYTES * entries.length + 4;
  const file = Buffer.alloc(entries.reduce((size, [, values]) => size + even(values.byteLength), end));
  file.write('II*');
  file.writeUInt32LE(directory, 4);
  for (const [index, bytes] of strips.entries()) file.set(bytes, offsets[index]);
  file.writeUInt16LE(entries.length, directory);
  for (const [index, [tag, values]] of entries.entries()) {
    const at = directory + 2 + ENTRY_BYTES * index;
    file.writeUInt16LE(tag, at);
    file.writeUInt16LE(FIELD_TYPES[values.BYTES_PER_ELEMENT], at + 2);
    file.writeUInt32LE(values.length, at + 4);
    const isInline = values.byteLength <= 4;
    if (!isInline) file.writeUInt32LE(end, at + 8);
    file.set(asBytes(values), isInline ? at + 8 : end);
    end += even(values.byteLength);
  }
  return file;
}
