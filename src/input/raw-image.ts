import { checkChoice, checkFlag, checkInteger, checkLength, checkType, complaint, kindOf } from '../base/errors.js';
import {
  checkMask,
  checkNodata,
  checkSize,
  checkSpacing,
  MAX_CHANNELS,
  pixelCount,
  sizeText,
} from '../base/options.js';
import type { RawImage, Samples } from '../base/types.js';

/** Always interleaved. */
export interface CheckedImage extends Omit<RawImage, 'layout'> {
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

/** Zeros of the type of `like`. Node's Buffer has a deprecated constructor, so plain bytes stand in for it. */
export function newSamples<Data extends Samples>(like: Data, length: number): Data {
  return new ((kindOf(like) === 'Uint8Array' ? Uint8Array : like.constructor) as new (length: number) => Data)(length);
}

/** Not the array's own `slice`, which for Node's Buffer makes no copy. */
export function copyOf<Data extends Samples>(data: Data): Data {
  return Uint8Array.prototype.slice.call(data as Uint8Array) as Data;
}

/** Items moved at a time, so that both arrays' parts stay in the cache. */
const TRANSPOSE_BLOCK = 1024;

/** Copies samples into the other layout. */
export function toLayout<Data extends Samples>(
  layout: NonNullable<RawImage['layout']>,
  data: Data,
  channels: number,
): Data {
  const moved = newSamples(data, data.length);
  const pixels = data.length / channels;
  for (let start = 0; start < pixels; start += TRANSPOSE_BLOCK) {
    for (let channel = 0; channel < channels; channel++) {
      const end = channel * pixels + Math.min(start + TRANSPOSE_BLOCK, pixels);
      let [inPlane, inPixel] = [channel * pixels + start, start * channels + channel];
      if (layout === 'planar') for (; inPlane < end; inPixel += channels) moved[inPlane++] = data[inPixel];
      else for (; inPlane < end; inPixel += channels) moved[inPixel] = data[inPlane++];
    }
  }
  return moved;
}

/** Four planes of bytes are no ImageData, and the last may be infrared. It is alpha only if it holds nothing to lose. */
function interleave(image: CheckedImage): CheckedImage {
  const { data, channels } = image;
  const isData = channels === 4 && isBytes(data) && !data.subarray(0.75 * data.length).every((value) => value === 255);
  return {
    ...image,
    data: toLayout('interleaved', data, channels),
    alpha: image.alpha ?? (isData ? false : undefined),
  };
}

export function checkSampleCount(width: number, height: number, channels: number, depth = 1): void {
  if (width * height * depth * 4 * Math.ceil(channels / 4) >= SAMPLE_LIMIT) {
    throw new RangeError(
      `An image must have under ${SAMPLE_LIMIT} samples, counting channels in fours; got ${sizeText({ width, height, depth })} x ${channels}. Segment it in tiles, or with fewer channels.`,
    );
  }
}

/** A planar image is copied; any other stays in place. */
export function checkRawImage(image: RawImage): CheckedImage {
  checkType('image', image, typeof image === 'object' && image !== null, '{ data, width, height }');
  const { data, width, height } = image;
  // sharp's raw output has the name of its sample type in `depth`.
  const depth = typeof image.depth === 'string' ? undefined : image.depth;
  checkSize(width, height, depth);
  checkType(
    'image.data',
    data,
    SAMPLE_KINDS.test(kindOf(data)),
    'a typed array of 8-, 16- or 32-bit integers, or of floats',
  );
  checkChoice('image.layout', image.layout ?? 'interleaved', ['interleaved', 'planar']);
  const size = { width, height, depth };
  const pixels = pixelCount(size);
  if (image.channels !== undefined) checkInteger('image.channels', image.channels, 1, MAX_CHANNELS);
  const channels = image.channels ?? data.length / pixels;
  checkSampleCount(width, height, channels, depth);
  if (!Number.isInteger(channels) || channels < 1 || channels > MAX_CHANNELS || data.length !== pixels * channels) {
    const allowed = image.channels ? `${channels} channels` : `1 to ${MAX_CHANNELS} channels`;
    throw new RangeError(`image.data must have a length of ${sizeText(size)} x ${allowed}; got length ${data.length}`);
  }
  const { alpha, colorSpace, nodata, mask, spacing } = image;
  if (spacing !== undefined) checkSpacing('image.spacing', spacing);
  if (alpha !== undefined) checkFlag('image.alpha', alpha);
  if (alpha && channels === 1) throw new RangeError(complaint('image.alpha', 'false for one channel', alpha));
  if (nodata !== undefined) checkNodata('image.nodata', nodata);
  if (mask !== undefined) {
    checkMask('image.mask', mask);
    checkLength('image.mask', mask, pixels, 'one per pixel');
  }
  const checked = {
    data: isBytes(data) ? asBytes(data) : data,
    width,
    height,
    depth,
    spacing,
    channels,
    alpha,
    colorSpace,
    nodata,
    mask,
  };
  return image.layout === 'planar' && channels > 1 ? interleave(checked) : checked;
}
