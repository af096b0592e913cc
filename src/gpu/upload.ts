import type { GpuImage } from '../backend.js';
import { complaint, SlicError } from '../errors.js';
import { unreadable } from '../input/browser-image.js';
import { RENDER_ATTACHMENT, TEXTURE_BINDING, TEXTURE_COPY_DST } from './usage.js';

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

/** What `texelBytes` must undo for an image, as its TEXEL_ bits. Browser images are copied premultiplied. */
export function texelFlags(image: GpuImage['image']): number {
  if (!isTexture(image)) return 4;
  return +/^r\d/.test(image.format) | (+image.format.endsWith('srgb') << 1);
}

export function fitsTexture({ limits }: GPUDevice, { width, height }: { width: number; height: number }): boolean {
  return Math.max(width, height) <= limits.maxTextureDimension2D;
}

/** Brings a browser image into a texture, which it keeps for the next image of that size. */
export class ImageTexture {
  private texture: GPUTexture | undefined;

  constructor(private readonly device: GPUDevice) {}

  /** A texture is used as it is. */
  load({ image, width, height }: GpuImage): GPUTexture {
    if (isTexture(image)) return image;
    const texture = this.reserve(width, height);
    try {
      for (const { bitmap, left, top } of image) {
        const destination = { texture, origin: [left, top], premultipliedAlpha: true };
        this.device.queue.copyExternalImageToTexture({ source: bitmap }, destination, [bitmap.width, bitmap.height]);
      }
    } catch (cause) {
      throw unreadable('image', cause);
    }
    return texture;
  }

  reserve(width: number, height: number): GPUTexture {
    if (!fitsTexture(this.device, { width, height })) {
      const limit = this.device.limits.maxTextureDimension2D;
      throw new SlicError(
        'device-limit',
        `The image is ${width} x ${height}, and the device's maxTextureDimension2D is ${limit}. Pass its pixels as { data, width, height }.`,
      );
    }
    if (this.texture?.width !== width || this.texture.height !== height) {
      this.texture?.destroy();
      const usage = TEXTURE_BINDING | TEXTURE_COPY_DST | RENDER_ATTACHMENT;
      this.texture = this.device.createTexture({ label: 'image', size: [width, height], format: 'rgba8unorm', usage });
    }
    return this.texture;
  }

  destroy(): void {
    this.texture?.destroy();
  }
}
