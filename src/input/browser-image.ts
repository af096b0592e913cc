import { kindOf, messageOf, SlicError } from '../base/errors.js';
import { checkSize } from '../base/options.js';
import type { GpuImage, Tile } from '../plan/backend.js';

const DRAWABLE = /^(ImageBitmap|HTML(Image|Canvas|Video)Element|OffscreenCanvas|VideoFrame)$/;

/** ImageData counts only when its bytes are not sRGB already. */
export function isDrawable(source: unknown): source is GPUCopyExternalImageSource {
  if (kindOf(source) === 'ImageData') return ((source as ImageData).colorSpace ?? 'srgb') !== 'srgb';
  return DRAWABLE.test(kindOf(source));
}

export function isBlob(source: unknown): source is Blob {
  return /^(Blob|File)$/.test(kindOf(source));
}

export function unreadable(kind: string, cause: unknown): SlicError {
  const remedy = 'Pass an image that has loaded, is not closed, and is same-origin or served with CORS.';
  return new SlicError('unreadable-image', `Could not read the ${kind} (${messageOf(cause)}). ${remedy}`, { cause });
}

interface Shape {
  width: number;
  height: number;
  /** Every fourth byte is padding, which Chrome would take for alpha. */
  isPadded: boolean;
}

function shapeOfFrame({ displayWidth, displayHeight, format }: VideoFrame): Shape {
  return { width: displayWidth, height: displayHeight, isPadded: !!format?.endsWith('X') };
}

/** What an element shows, where the browser has WebCodecs. It throws when there is nothing to draw yet. */
function shapeOfElement(element: HTMLVideoElement | HTMLImageElement): Shape | undefined {
  if (typeof VideoFrame === 'undefined') return undefined;
  const frame = new VideoFrame(element, { timestamp: 0 });
  const shape = shapeOfFrame(frame);
  frame.close();
  return shape;
}

/** The size that a viewer sees, never a coded or layout size. `drawImage` is silent about a source that is not ready. */
function shapeOf(source: GPUCopyExternalImageSource): Shape {
  if ('displayWidth' in source) return shapeOfFrame(source);
  if ('videoWidth' in source) {
    if (source.readyState < source.HAVE_CURRENT_DATA) throw new Error('it has no frame yet');
    // Firefox's frame of a video is neither turned nor stretched.
    return { width: source.videoWidth, height: source.videoHeight, isPadded: !!shapeOfElement(source)?.isPadded };
  }
  if (!('naturalWidth' in source)) return { width: source.width, height: source.height, isPadded: false };
  if (!source.complete) throw new Error('it is still loading');
  // A srcset divides the natural size by the file's density, and all of the file's pixels are wanted.
  const file = source.srcset || source.currentSrc !== source.src ? shapeOfElement(source) : undefined;
  return file ?? { width: source.naturalWidth, height: source.naturalHeight, isPadded: false };
}

/** The largest canvas that every browser allows. */
const TILE_SIDE = 8192;
const TILE_PIXELS = 2 ** 24;

function paintTiles(source: GPUCopyExternalImageSource, { width, height, isPadded }: Shape, tiles: Tile[]): void {
  const tileWidth = Math.min(width, TILE_SIDE);
  const tileHeight = Math.min(height, TILE_SIDE, Math.floor(TILE_PIXELS / tileWidth));
  // A frame stays on the GPU. Files are decoded on the host, and a large source may not fit a texture.
  const willReadFrequently = 'naturalWidth' in source || 'data' in source || tileWidth * tileHeight < width * height;
  for (let top = 0; top < height; top += tileHeight) {
    for (let left = 0; left < width; left += tileWidth) {
      const canvas = new OffscreenCanvas(Math.min(tileWidth, width - left), Math.min(tileHeight, height - top));
      const context = canvas.getContext('2d', {
        alpha: !isPadded,
        willReadFrequently,
      }) as OffscreenCanvasRenderingContext2D;
      if ('data' in source) context.putImageData(source, -left, -top);
      else context.drawImage(source, -left, -top, width, height);
      tiles.push({ bitmap: canvas.transferToImageBitmap(), left, top });
    }
  }
}

export function closeTiles(tiles: Tile[]): void {
  for (const { bitmap } of tiles) bitmap.close();
}

/**
 * Takes the picture as it is now, so the caller may draw on or close the source at once. A 2-D canvas is
 * the one reader that turns, stretches and converts to sRGB in every browser; what follows only copies bytes.
 */
export function snapshot(source: GPUCopyExternalImageSource): GpuImage & { image: Tile[] } {
  const tiles: Tile[] = [];
  try {
    const shape = shapeOf(source);
    const { width, height } = shape;
    if (!width || !height) throw new Error('it has no pixels');
    checkSize(width, height);
    paintTiles(source, shape, tiles);
    return { image: tiles, width, height };
  } catch (cause) {
    closeTiles(tiles);
    throw cause instanceof RangeError ? cause : unreadable(kindOf(source), cause);
  }
}
