// Everything that sharp decodes.
import sharp, { type Metadata, type Sharp, type SharpOptions } from 'sharp';
import { messageOf } from '../base/errors.js';
import { checkSize } from '../base/options.js';
import type { CheckedImage } from '../input/raw-image.js';
import { chooseBands, describeBands, pickChannels, RGB, type Role } from './bands.js';
import { damaged, type ImageFile, notAnImage, type OpenFile, severalPlanes, throwDamaged } from './image-file.js';
import { tidyJpeg } from './jpeg-header.js';
import { checkLevel, type Reader } from './reader.js';
import { PHOTOMETRIC, plainTiff } from './tiff/plain-tiff.js';
import type { ReadOptions } from './types.js';

const GREY_SPACES = ['b-w', 'grey16'];

/** The decoders of these formats only warn when they make up pixels. */
const STRICT_FORMATS = ['jpeg', 'tiff'];

function open(file: ImageFile, options?: SharpOptions): Sharp {
  return sharp(file, { failOn: 'error', autoOrient: true, limitInputPixels: false, ...options });
}

async function readMetadata(file: ImageFile): Promise<Metadata> {
  let metadata: Metadata;
  try {
    metadata = await open(file).metadata();
  } catch (cause) {
    // sharp's errors have no codes.
    if (!/unsupported image format|is empty/i.test(messageOf(cause))) throw damaged(cause);
    throw notAnImage(cause);
  }
  const { width, height, pages = 1 } = metadata;
  checkSize(width, height);
  if (pages > 1) throw severalPlanes(pages, 'pages or frames');
  return metadata;
}

function rolesOf({ space, hasAlpha }: Metadata): Role[] {
  const colors: readonly Role[] = GREY_SPACES.includes(space) ? ['grey'] : RGB;
  return hasAlpha ? [...colors, 'alpha'] : [...colors];
}

/** Whether an RGB profile moves no colour of a 6 x 6 x 6 cube by more than one 8-bit level. */
export async function isSrgb(profile: Uint8Array): Promise<boolean> {
  const cube = Uint8Array.from({ length: 3 * 216 }, (_, at) => 51 * (Math.floor(at / 3 / 6 ** (at % 3)) % 6));
  const strip = { width: 216, height: 1, bands: 3, bits: 8, photometric: PHOTOMETRIC.rgb, profile };
  const converted = await open(plainTiff(strip, [cube]))
    .raw()
    .toBuffer();
  return cube.every((level, at) => Math.abs(level - converted[at]) <= 1);
}

/** Takes what is known of the file, to spare a second look at its header. */
export async function decodePicture(
  file: ImageFile,
  { format, space, hasAlpha, icc }: Pick<Metadata, 'format' | 'space' | 'hasAlpha' | 'icc'>,
): Promise<CheckedImage> {
  const isDeep = space === 'rgb16' || space === 'grey16';
  // sharp would take 16-bit samples through Display P3, which clips some colours and shifts others.
  const decoder = open(file, {
    failOn: STRICT_FORMATS.includes(format) ? 'warning' : 'error',
    ignoreIcc: isDeep,
    unlimited: format === 'tiff',
  });
  if (space === 'rgb16' && icc && !(await isSrgb(icc))) decoder.withIccProfile('srgb');
  // sharp's raw grey has no alpha.
  const isPlainGrey = GREY_SPACES.includes(space) && !hasAlpha;
  decoder.toColourspace(isPlainGrey ? space : isDeep ? 'rgb16' : 'srgb').raw({ depth: isDeep ? 'ushort' : 'uchar' });
  const { data, info } = await decoder.toBuffer({ resolveWithObject: true }).catch(throwDamaged);
  const { width, height, channels } = info;
  const Samples = isDeep ? Uint16Array : Uint8Array;
  const samples = new Samples(data.buffer as ArrayBuffer, data.byteOffset, width * height * channels);
  return { data: samples, width, height, channels, alpha: channels === 4 };
}

/** Decodes a file as a viewer shows it: upright and in sRGB. 16-bit samples keep their depth. */
export async function readPicture(file: ImageFile): Promise<CheckedImage> {
  return decodePicture(file, await readMetadata(file));
}

export async function openPicture(file: ImageFile, opened: OpenFile, { bands, level }: ReadOptions): Promise<Reader> {
  const metadata = await readMetadata(file);
  const { autoOrient: size, format, orientation = 1 } = metadata;
  checkLevel([size], level);
  const roles = rolesOf(metadata);
  const chosen = chooseBands(roles, bands);
  async function read(): Promise<CheckedImage> {
    const image = await decodePicture(format === 'jpeg' ? tidyJpeg(await opened.read(0, opened.size)) : file, metadata);
    if (!bands) return image;
    const channels = chosen.map((band) => (roles[band] === 'alpha' ? image.channels - 1 : band));
    return { ...pickChannels(image, channels), ...describeBands(chosen.map((band) => roles[band])) };
  }
  return {
    header: { ...size, depth: 1, bands: chosen.length, format, levels: [size] },
    placement: {},
    orientation,
    read,
  };
}
