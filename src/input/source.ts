import { checkType, kindOf } from '../base/errors.js';
import { checkSize } from '../base/options.js';
import type { Platform } from '../base/platform.js';
import type { ImageSource } from '../base/types.js';
import type { GpuImage } from '../plan/backend.js';
import { closeTiles, isBlob, isDrawable, snapshot, unreadable } from './browser-image.js';
import { type CheckedImage, checkRawImage } from './raw-image.js';
import { checkTexture, isTexture } from './texture.js';

export type Picture = CheckedImage | GpuImage;

/** A source that the library may read from now on. `close` frees its own copy, never the caller's. */
export interface Captured {
  picture: Picture;
  close(): void;
}

/** Browser sources are caught as they are at the call; arrays and textures are read later, in place. */
export function captureNow(source: Exclude<ImageSource, Blob>): Captured {
  if (isDrawable(source)) {
    const picture = snapshot(source);
    return { picture, close: () => closeTiles(picture.image) };
  }
  if (isTexture(source)) {
    checkTexture(source);
    const { width, height } = source;
    checkSize(width, height);
    return { picture: { image: source, width, height }, close() {} };
  }
  checkType(
    'image',
    source,
    !isBlob(source),
    'decoded already, for a call that does not wait: await toRawImage(blob) does it',
  );
  const allowed =
    '{ data, width, height }, an ImageBitmap, img, canvas, OffscreenCanvas, video, VideoFrame, Blob or GPUTexture';
  checkType('image', source, typeof source === 'object' && source !== null && 'data' in source, allowed);
  return { picture: checkRawImage(source), close() {} };
}

/** As `captureNow`, but waits for a file to be decoded or an img to load. */
export async function capture(source: ImageSource, platform: Platform): Promise<Captured> {
  const fail = (cause: unknown): never => {
    throw unreadable(kindOf(source), cause);
  };
  if (!isBlob(source)) {
    if (isDrawable(source) && 'complete' in source && !source.complete) await source.decode().catch(fail);
    return captureNow(source);
  }
  if (platform.decode) return captureNow(await platform.decode(source));
  const bitmap = await createImageBitmap(source).catch(fail);
  try {
    return captureNow(bitmap);
  } finally {
    bitmap.close();
  }
}
