import { tiffDirectory, tiffHeader } from '../write/tiff-directory.js';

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

const HEADER_BYTES = 8;

/**
 * A little-endian TIFF around strips of one size, for sharp's codecs and colour conversions. With none of the source's
 * other tags in it, any warning from sharp is about the pixels.
 */
export function plainTiff(strip: Strip, strips: Uint8Array[]): Uint8Array {
  const { compression = 1, faxOptions, subsampling, extraSamples } = strip;
  const offsets = [HEADER_BYTES];
  for (const [index, bytes] of strips.entries()) offsets.push(offsets[index] + bytes.length);
  const tags = {
    256: Uint32Array.of(strip.width),
    257: Uint32Array.of(strip.height * strips.length),
    258: new Uint16Array(strip.bands).fill(strip.bits),
    259: Uint16Array.of(compression),
    262: Uint16Array.of(strip.photometric),
    273: Uint32Array.from(offsets.slice(0, -1)),
    277: Uint16Array.of(strip.bands),
    278: Uint32Array.of(strip.height),
    279: Uint32Array.from(strips, (bytes) => bytes.length),
    292: faxOptions ? Uint32Array.of(faxOptions) : undefined,
    338: extraSamples && Uint16Array.from(extraSamples),
    347: strip.jpegTables,
    530: subsampling && Uint16Array.from(subsampling),
    34675: strip.profile,
  };
  const padding = new Uint8Array(offsets[strips.length] % 2);
  const directory = offsets[strips.length] + padding.length;
  return Buffer.concat([tiffHeader(directory, 4), ...strips, padding, tiffDirectory(tags, directory, 4, true)]);
}
