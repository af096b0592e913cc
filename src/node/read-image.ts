import sharp, { type Metadata, type Sharp } from 'sharp';
import { messageOf, SlicError } from '../errors.js';
import type { CheckedImage } from '../input/raw-image.js';
import { checkSize, MAX_CHANNELS } from '../options.js';
import { chooseBands } from './bands.js';

/** A path, or the bytes of a file. */
export type ImageFile = string | Uint8Array;

const DEEP_ARRAYS = {
  char: Int8Array,
  ushort: Uint16Array,
  short: Int16Array,
  uint: Uint32Array,
  int: Int32Array,
  float: Float32Array,
};
const GREY_SPACES = ['b-w', 'grey16'];
const RGB_SPACES = ['srgb', 'rgb', 'rgb16', 'scrgb'];
/** Decoders only warn about these, and make up the missing pixels. */
const MISSING_DATA = /premature end|truncated|not enough|bad huffman/i;

function unreadable(detail: string, cause?: unknown): SlicError {
  return new SlicError('unreadable-image', detail, { cause });
}

function decoderError(cause: unknown): SlicError {
  const detail = messageOf(cause)
    .split('\n')[0]
    .replace(/[:\s]+$/, '');
  if (/is missing/.test(detail)) return unreadable('There is no such file. Check the path.', cause);
  if (/samples out of range/.test(detail))
    return unreadable('64-bit samples are not supported. Save the TIFF with 32 bits or fewer.', cause);
  if (/unsupported image format|is empty/i.test(detail))
    return unreadable('This is not a readable image. Use JPEG, PNG, WebP, AVIF, TIFF or GIF.', cause);
  return unreadable(
    `The image is truncated, damaged or of an unsupported kind (${detail}). Save or download it again.`,
    cause,
  );
}

function open(file: ImageFile): Sharp {
  return sharp(file, { failOn: 'error', autoOrient: true, limitInputPixels: false, limitInputChannels: MAX_CHANNELS });
}

/** Reads the header alone, and refuses what could not be read whole. */
async function readMetadata(file: ImageFile): Promise<Metadata> {
  let header: Metadata;
  try {
    header = await open(file).metadata();
  } catch (cause) {
    throw decoderError(cause);
  }
  const { pages = 1, channels, space } = header;
  checkSize(header.width, header.height);
  if (pages > 1)
    throw unreadable(
      `The image has ${pages} pages or frames, and only one is supported. Save each as a file of its own.`,
    );
  const mostBands = GREY_SPACES.includes(space) ? 2 : space === 'cmyk' ? 5 : 4;
  if (channels > mostBands || (space === 'multiband' && channels > 1)) {
    throw unreadable(
      `The image has ${channels} bands, and files may be grey or colour, with alpha. Decode it yourself and pass { data, width, height } to the library.`,
    );
  }
  return header;
}

/** Decodes a file as a viewer shows it: upright and in sRGB. 16-bit, 32-bit and float samples keep their depth. */
async function decode(file: ImageFile): Promise<CheckedImage> {
  const { depth, space, hasProfile, channels: bands } = await readMetadata(file);
  const isDeep = depth in DEEP_ARRAYS && [...GREY_SPACES, ...RGB_SPACES].includes(space);
  const decoder = open(file);
  // sharp clips signed 16-bit samples at zero, so they make the trip as unsigned ones.
  const offset = isDeep && depth === 'short' ? 2 ** 15 : 0;
  if (offset) decoder.pipelineColourspace(space).linear(Array(bands).fill(1), Array(bands).fill(offset));
  if (isDeep) {
    decoder.toColourspace(space).raw({ depth: offset ? 'ushort' : depth });
    // Left alone, sharp takes 16-bit profiles to Display P3.
    if (hasProfile && space === 'rgb16') decoder.withIccProfile('srgb');
  } else decoder.toColourspace(space === 'b-w' && bands === 1 ? 'b-w' : 'srgb').raw();

  try {
    const warnings: string[] = [];
    const { data, info } = await decoder
      .on('warning', (warning) => warnings.push(warning))
      .toBuffer({ resolveWithObject: true });
    const missing = warnings.find((warning) => MISSING_DATA.test(warning));
    if (missing) throw new Error(missing);
    const { width, height, channels } = info;
    const Samples = isDeep ? DEEP_ARRAYS[depth as keyof typeof DEEP_ARRAYS] : Uint8Array;
    if (isDeep && channels !== bands) throw new Error(`only ${channels} of its ${bands} bands can be read`);
    const samples = new Samples(data.buffer as ArrayBuffer, data.byteOffset, width * height * channels);
    for (let at = 0; offset && at < samples.length; at++) samples[at] -= offset;
    return { data: samples, width, height, channels };
  } catch (cause) {
    throw decoderError(cause);
  }
}

export interface ImageHeader {
  width: number;
  height: number;
  format: string;
}

export interface ReadOptions {
  /** Which bands to read, counted from 1, in any order. The default is all of them. */
  bands?: readonly number[];
}

/** The size that `readImage` will give, from the header alone. */
export async function readHeader(file: ImageFile, _options: ReadOptions = {}): Promise<ImageHeader> {
  const { autoOrient, format } = await readMetadata(file);
  return { ...autoOrient, format };
}

export async function readImage(file: ImageFile, { bands }: ReadOptions = {}): Promise<CheckedImage> {
  const image = await decode(file);
  if (!bands) return image;
  const chosen = chooseBands(bands, image.channels);
  const Samples = image.data.constructor as Uint8ArrayConstructor;
  const picked = new Samples(image.width * image.height * chosen.length).map(
    (_, at) => image.data[Math.floor(at / chosen.length) * image.channels + chosen[at % chosen.length]],
  );
  return { ...image, data: picked, channels: chosen.length };
}
