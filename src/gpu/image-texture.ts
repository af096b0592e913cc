import { SlicError } from '../base/errors.js';
import { RENDER_ATTACHMENT, TEXTURE_BINDING, TEXTURE_COPY_DST } from '../base/gpu-usage.js';
import { unreadable } from '../input/browser-image.js';
import { isTexture } from '../input/texture.js';
import type { GpuImage } from '../plan/backend.js';

/** What `texelBytes` must undo. */
export const TEXEL_FLAGS = { TEXEL_GREY: 1, TEXEL_SRGB: 2, TEXEL_PREMULTIPLIED: 4 };

/** Browser images are copied premultiplied. */
export function texelFlags(image: GpuImage['image']): number {
  const { TEXEL_GREY, TEXEL_SRGB, TEXEL_PREMULTIPLIED } = TEXEL_FLAGS;
  if (!isTexture(image)) return TEXEL_PREMULTIPLIED;
  return (/^r\d/.test(image.format) ? TEXEL_GREY : 0) | (image.format.endsWith('srgb') ? TEXEL_SRGB : 0);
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
    this.texture = undefined;
  }
}
