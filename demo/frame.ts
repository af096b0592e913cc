import type { LabelMap } from 'webgpu-slic';

/** One picture. Its pixels come to the CPU only if something asks. */
export class Frame {
  private cached: ImageData | undefined;

  constructor(readonly bitmap: ImageBitmap) {}

  get pixels(): ImageData {
    this.cached ??= this.pixelsAt(this.bitmap.width, this.bitmap.height);
    return this.cached;
  }

  pixelsAt(width: number, height: number): ImageData {
    const context = new OffscreenCanvas(width, height).getContext('2d', {
      willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D;
    context.imageSmoothingQuality = 'high';
    context.drawImage(this.bitmap, 0, 0, width, height);
    return context.getImageData(0, 0, width, height);
  }
}

/** The labels at a smaller size, so that a large photo's boundaries are still a pixel wide on screen. */
export function shrink<Result extends LabelMap>(result: Result, factor: number): Result {
  const width = Math.ceil(result.width / factor);
  const height = Math.ceil(result.height / factor);
  const labels = new Int32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) labels[y * width + x] = result.labels[(y * result.width + x) * factor];
  }
  return { ...result, labels, width, height };
}
