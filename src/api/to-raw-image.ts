import { checkOptions, checkType } from '../base/errors.js';
import { Pacer } from '../base/pacer.js';
import type { Platform } from '../base/platform.js';
import type { ImageSource, RawImage } from '../base/types.js';
import { readPixels } from '../input/read-pixels.js';
import { capture } from '../input/source.js';
import { isTexture } from '../input/texture.js';
import type { Segmenter } from './segmenter.js';

export type ToRawImage = (
  source: ImageSource,
  options?: {
    /** For a GPUTexture: a segmenter on its device. */
    segmenter?: Segmenter | undefined;
  },
) => Promise<RawImage & { channels: number }>;

export function makeToRawImage(platform: Platform): ToRawImage {
  return async (source, options = {}) => {
    checkOptions(options, { segmenter: null });
    const { picture, close } = await capture(source, platform);
    try {
      if (!('image' in picture)) return picture;
      if (!isTexture(picture.image)) return await new Pacer(() => {}, false).run('input', readPixels(picture));
      const { segmenter } = options;
      checkType('segmenter', segmenter, !!segmenter?.readTexture, "a Segmenter on the texture's device");
      return await (segmenter as Segmenter).readTexture(picture);
    } finally {
      close();
    }
  };
}
