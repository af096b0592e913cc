import type { GpuImage } from '../backend.js';
import { kindOf, messageOf, SlicError } from '../errors.js';
import { checkSize } from '../options.js';
import { inBands, type Work } from '../pacer.js';
import type { CheckedImage } from './raw-image.js';

const DRAWABLE = /^(ImageBitmap|HTML(Image|Canvas|Video)Element|OffscreenCanvas|VideoFrame)$/;

export function isDrawable(source: unknown): source is Exclude<GPUCopyExternalImageSource, ImageData> {
  return DRAWABLE.test(kindOf(source));
}

export function isBlob(source: unknown): source is Blob {
  return /^(Blob|File)$/.test(kindOf(source));
}

export function unreadable(source: unknown, detail: string, cause?: unknown): SlicError {
  const remedy = 'Pass an image that has loaded, is not closed, and is same-origin or served with CORS.';
  return new SlicError('unreadable-image', `Could not read the ${kindOf(source)} (${detail}). ${remedy}`, { cause });
}

/** The size that a viewer sees, never a coded or layout size. */
export function measured(image: GpuImage['image']): GpuImage {
  const sizes = image as Partial<HTMLVideoElement & HTMLImageElement & VideoFrame>;
  const width = sizes.videoWidth ?? sizes.naturalWidth ?? sizes.displayWidth ?? sizes.width;
  const height = sizes.videoHeight ?? sizes.naturalHeight ?? sizes.displayHeight ?? sizes.height;
  if (!width || !height) throw unreadable(image, 'it has no pixels');
  checkSize(width, height);
  return { image, width, height };
}

/** Chrome reads the padding bytes of an RGBX or BGRX frame as alpha, so they are set to opaque first. */
async function snapshotPadded(given: VideoFrame): Promise<ImageBitmap> {
  const frame = given.clone();
  try {
    const bytes = new Uint8Array(frame.allocationSize());
    await frame.copyTo(bytes);
    for (let at = 3; at < bytes.length; at += 4) bytes[at] = 255;
    const { width: codedWidth, height: codedHeight } = frame.visibleRect as DOMRectReadOnly;
    const { format, colorSpace, rotation = 0, flip } = frame as VideoFrame & { rotation?: number; flip?: boolean };
    const [displayWidth, displayHeight] =
      rotation % 180 ? [frame.displayHeight, frame.displayWidth] : [frame.displayWidth, frame.displayHeight];
    const init = {
      format,
      codedWidth,
      codedHeight,
      displayWidth,
      displayHeight,
      colorSpace,
      rotation,
      flip,
      timestamp: 0,
    };
    const opaque = new VideoFrame(bytes, init as VideoFrameBufferInit);
    return await createImageBitmap(opaque).finally(() => opaque.close());
  } finally {
    frame.close();
  }
}

/**
 * Takes the picture as it is now, so the caller may draw on or close the source at once. Both backends
 * then read the same bitmap, and browsers that cannot copy video to a texture can copy this.
 */
export async function snapshot(source: ImageBitmapSource): Promise<ImageBitmap> {
  try {
    if (kindOf(source) === 'HTMLImageElement' && !(source as HTMLImageElement).complete)
      await (source as HTMLImageElement).decode();
    if (isDrawable(source)) measured(source);
    if (kindOf(source) === 'VideoFrame' && (source as VideoFrame).format?.endsWith('X'))
      return await snapshotPadded(source as VideoFrame);
    return await createImageBitmap(source, { premultiplyAlpha: 'premultiply' });
  } catch (cause) {
    if (cause instanceof SlicError || cause instanceof RangeError) throw cause;
    throw unreadable(source, messageOf(cause), cause);
  }
}

function isOpaque(bytes: Uint8Array): boolean {
  const words = new Int32Array(bytes.buffer);
  let all = -1;
  for (let pixel = 0; pixel < words.length; pixel++) all &= words[pixel];
  return all >>> 24 === 255;
}

/**
 * Browsers keep colour premultiplied, and differ in how they undo that. Over black it comes out as it
 * is kept, and is divided here just as `texelBytes` divides it on the GPU.
 */
function readStraight(context: OffscreenCanvasRenderingContext2D): Uint8Array {
  const { width, height } = context.canvas;
  const read = (): Uint8Array => new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  const bytes = read();
  if (isOpaque(bytes)) return bytes;
  context.globalCompositeOperation = 'destination-over';
  context.fillRect(0, 0, width, height);
  const kept = read();
  for (let at = 0; at < bytes.length; at += 4) {
    const alpha = bytes[at + 3];
    for (let to = at; alpha > 0 && alpha < 255 && to < at + 3; to++)
      bytes[to] = Math.min((kept[to] * 255 + (alpha >> 1)) / alpha, 255);
  }
  return bytes;
}

/** Canvases have size limits, and a large read would freeze the page. */
const STRIP_WIDTH = 8192;
const STRIP_PIXELS = 2 ** 22;

/** Reads an image's RGBA bytes through a 2-D canvas, strip by strip. */
export function* readPixels({ image, width, height }: GpuImage): Work<CheckedImage> {
  const stripWidth = Math.min(width, STRIP_WIDTH);
  const stripHeight = Math.min(height, STRIP_WIDTH, Math.floor(STRIP_PIXELS / stripWidth));
  const context = new OffscreenCanvas(stripWidth, stripHeight).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  const readStrip = (left: number, top: number): Uint8Array => {
    try {
      context.globalCompositeOperation = 'copy';
      context.drawImage(image as CanvasImageSource, -left, -top);
      return readStraight(context);
    } catch (cause) {
      throw unreadable(image, messageOf(cause), cause);
    }
  };
  if (stripWidth === width && stripHeight === height) return { data: readStrip(0, 0), width, height, channels: 4 };

  const data = new Uint8Array(4 * width * height);
  for (let top = 0; top < height; top += stripHeight) {
    for (let left = 0; left < width; left += stripWidth) {
      const strip = readStrip(left, top);
      const rowBytes = 4 * Math.min(stripWidth, width - left);
      yield* inBands(stripWidth / 16, Math.min(stripHeight, height - top), (firstRow, endRow) => {
        for (let row = firstRow; row < endRow; row++) {
          data.set(
            strip.subarray(4 * row * stripWidth, 4 * row * stripWidth + rowBytes),
            4 * ((top + row) * width + left),
          );
        }
      });
    }
  }
  return { data, width, height, channels: 4 };
}
