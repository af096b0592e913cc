import { checkInteger, checkType, kindOf } from '../errors.js';
import { checkSize, MAX_CHANNELS } from '../options.js';
import type { RawImage, Samples } from '../types.js';

export interface CheckedImage extends RawImage {
  channels: number;
}

const SAMPLE_KINDS = /^(Uint8Clamped|(Uint|Int)(8|16|32)|Float(32|64))Array$/;

/** The stages index with signed 32-bit integers, and pad a pixel's channels to a multiple of four. */
const SAMPLE_LIMIT = 2 ** 31;

export function isBytes(data: Samples): boolean {
  return kindOf(data).startsWith('Uint8');
}

/** The same memory as a plain Uint8Array, so that hot loops meet one kind of array. */
export function asBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function checkRawImage(image: RawImage): CheckedImage {
  checkType('image', image, typeof image === 'object' && image !== null, '{ data, width, height }');
  const { data, width, height } = image;
  checkSize(width, height);
  checkType(
    'image.data',
    data,
    SAMPLE_KINDS.test(kindOf(data)),
    'a typed array of 8-, 16- or 32-bit integers, or of floats',
  );
  const pixels = width * height;
  if (image.channels !== undefined) checkInteger('image.channels', image.channels, 1, MAX_CHANNELS);
  const channels = image.channels ?? data.length / pixels;
  if (pixels * 4 * Math.ceil(channels / 4) >= SAMPLE_LIMIT) {
    throw new RangeError(
      `An image must have under ${SAMPLE_LIMIT} samples, counting channels in fours; got ${width} x ${height} x ${channels}. Segment it in tiles, or with fewer channels.`,
    );
  }
  if (!Number.isInteger(channels) || channels < 1 || channels > MAX_CHANNELS || data.length !== pixels * channels) {
    const allowed = image.channels ? `${channels} channels` : `1 to ${MAX_CHANNELS} channels`;
    throw new RangeError(
      `image.data must have a length of ${width} x ${height} x ${allowed}; got length ${data.length}`,
    );
  }
  return { data: isBytes(data) ? asBytes(data) : data, width, height, channels };
}
