import type { GpuImage } from '../backend.js';
import { checkType } from '../errors.js';
import { checkTexture, isTexture } from '../gpu/upload.js';
import type { Platform } from '../platform.js';
import type { ImageSource, RawImage } from '../types.js';
import { isBlob, isDrawable, measured, snapshot } from './browser-image.js';
import { type CheckedImage, checkRawImage } from './raw-image.js';

export type Picture = CheckedImage | GpuImage;

/** A source that the library may read from now on. `close` frees its own copy, never the caller's. */
export interface Captured {
  picture: Picture;
  close(): void;
}

/** Checks a source that can be read without waiting, which is any but a Blob. */
export function inspect(source: ImageSource): Picture {
  if (isTexture(source)) checkTexture(source);
  if (isTexture(source) || isDrawable(source)) return measured(source);
  const allowed =
    '{ data, width, height }, an ImageBitmap, img, canvas, OffscreenCanvas, video, VideoFrame, Blob or GPUTexture';
  checkType('image', source, typeof source === 'object' && source !== null && 'data' in source, allowed);
  return checkRawImage(source as RawImage);
}

/** Browser sources are caught as they are at the call; arrays and textures are read later, in place. */
export async function capture(source: ImageSource, platform: Platform): Promise<Captured> {
  if (isBlob(source) && platform.decode) return { picture: checkRawImage(await platform.decode(source)), close() {} };
  if (!isBlob(source) && !isDrawable(source)) return { picture: inspect(source), close() {} };
  const bitmap = await snapshot(source);
  try {
    return { picture: measured(bitmap), close: () => bitmap.close() };
  } catch (error) {
    bitmap.close();
    throw error;
  }
}
