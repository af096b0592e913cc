// An input, as the flags have it read and masked.

import type { Window } from '../base/types.js';
import { openImage, readImage } from '../node/read-image.js';
import type { FileImage, OpenImage, ReadOptions } from '../node/types.js';
import { alphaMask, type MaskFile, type MaskReader, openMask } from './mask.js';

export interface SourceFile {
  path: string;
  read: ReadOptions;
  mask: MaskFile | 'alpha' | undefined;
}

export async function readSource({ path, read, mask }: SourceFile): Promise<{ image: FileImage; mask?: Uint8Array }> {
  const image = await readImage(path, read);
  // The chosen bands need not include the alpha.
  if (mask === 'alpha')
    return { image, mask: alphaMask(read.bands ? await readImage(path, { level: read.level }) : image) };
  if (!mask || mask.data) return { image, mask: mask?.data };
  const reader = await openMask(mask);
  return {
    image,
    mask: await reader.read({ left: 0, top: 0, width: image.width, height: image.height }).finally(reader.close),
  };
}

async function openAlpha(path: string, level: number | undefined): Promise<MaskReader> {
  const all = await openImage(path, { level });
  return { read: async (window) => alphaMask(await all.read(window)), close: () => all.close() };
}

/** Each window has --mask in its own mask. */
export async function openSource({ path, read, mask }: SourceFile): Promise<OpenImage> {
  const source = await openImage(path, read);
  if (!mask) return source;
  const opening = mask !== 'alpha' ? openMask(mask) : read.bands ? openAlpha(path, read.level) : undefined;
  const reader = await opening?.catch((error) => source.close().then(() => Promise.reject(error)));
  return {
    ...source,
    async read(window: Window) {
      const image = await source.read(window);
      const kept = reader ? await reader.read(window) : alphaMask(image);
      for (let pixel = 0; image.mask && pixel < kept.length; pixel++) if (!image.mask[pixel]) kept[pixel] = 0;
      return { ...image, mask: kept };
    },
    async close() {
      await Promise.all([source.close(), reader?.close()]);
    },
  };
}
