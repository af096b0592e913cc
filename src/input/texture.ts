import { complaint } from '../base/errors.js';
import { TEXTURE_BINDING } from '../base/gpu-usage.js';

const COLOR_FORMAT =
  /^(r(8unorm|16unorm|16float|32float)|(rgba|bgra)8unorm(-srgb)?|rgba(16unorm|16float|32float)|rgb10a2unorm)$/;

export function isTexture(image: unknown): image is GPUTexture {
  return typeof (image as GPUTexture | undefined)?.createView === 'function';
}

export function checkTexture({ usage, format, dimension, depthOrArrayLayers, sampleCount }: GPUTexture): void {
  if (!(usage & TEXTURE_BINDING))
    throw new TypeError(complaint('texture.usage', 'one that includes TEXTURE_BINDING', usage));
  if (!COLOR_FORMAT.test(format))
    throw new TypeError(complaint('texture.format', 'a unorm or float format with one or four channels', format));
  if (dimension !== '2d' || depthOrArrayLayers !== 1 || sampleCount !== 1) {
    throw new TypeError(
      complaint('texture', '2d, with one layer and one sample', [dimension, depthOrArrayLayers, sampleCount]),
    );
  }
}
