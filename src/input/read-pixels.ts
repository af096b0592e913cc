import { SlicError } from '../base/errors.js';
import { inSlices, type Work } from '../base/pacer.js';
import type { GpuImage, Tile } from '../plan/backend.js';
import { unreadable } from './browser-image.js';
import type { CheckedImage } from './raw-image.js';

function hostCanvas(width: number, height: number): OffscreenCanvasRenderingContext2D {
  return new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
}

/** Some privacy modes only nudge a few low bits, which is less than image decoders differ by. */
const HARMLESS_NOISE = 4;

/** Others answer every read with random or blank bytes, so known ones are read back first. */
function checkCanvasReads(): void {
  const known = Uint8ClampedArray.from({ length: 64 }, (_, at) => (at % 4 === 3 ? 255 : 4 * at));
  const context = hostCanvas(4, 4);
  context.putImageData(new ImageData(known, 4, 4), 0, 0);
  if (context.getImageData(0, 0, 4, 4).data.every((byte, at) => Math.abs(byte - known[at]) <= HARMLESS_NOISE)) return;
  throw new SlicError(
    'unreadable-image',
    'This browser scrambles what is read from a canvas, to resist fingerprinting. Allow the site to read canvas data, or pass pixels that you decoded yourself as { data, width, height }.',
  );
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

function readStrip(bitmap: ImageBitmap, top: number, rows: number): Uint8Array {
  try {
    const context = hostCanvas(bitmap.width, rows);
    context.drawImage(bitmap, 0, -top);
    return readStraight(context);
  } catch (cause) {
    throw unreadable('image', cause);
  }
}

/** A larger read would freeze the page. */
const STRIP_PIXELS = 2 ** 22;

/** Reads a snapshot's RGBA bytes, strip by strip. */
export function* readPixels({ image, width, height }: GpuImage): Work<CheckedImage> {
  checkCanvasReads();
  const tiles = image as Tile[];
  if (tiles.length === 1 && width * height <= STRIP_PIXELS)
    return { data: readStrip(tiles[0].bitmap, 0, height), width, height, channels: 4 };

  const data = new Uint8Array(4 * width * height);
  for (const { bitmap, left, top } of tiles) {
    const rowBytes = 4 * bitmap.width;
    const stripRows = Math.floor(STRIP_PIXELS / bitmap.width);
    for (let stripTop = 0; stripTop < bitmap.height; stripTop += stripRows) {
      const rows = Math.min(stripRows, bitmap.height - stripTop);
      const strip = readStrip(bitmap, stripTop, rows);
      yield* inSlices(bitmap.width / 16, rows, (firstRow, endRow) => {
        for (let row = firstRow; row < endRow; row++)
          data.set(strip.subarray(row * rowBytes, (row + 1) * rowBytes), 4 * ((top + stripTop + row) * width + left));
      });
    }
  }
  return { data, width, height, channels: 4 };
}
