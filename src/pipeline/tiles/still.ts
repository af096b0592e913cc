import { isVolume } from '../../base/options.js';
import { runNow } from '../../base/pacer.js';
import type { Window, WindowSource } from '../../base/types.js';
import type { CheckedImage } from '../../input/raw-image.js';
import { isTexture } from '../../input/texture.js';
import { cropTo } from '../../input/window.js';
import { type Job, type Outcome, withWorkspace } from '../job.js';
import { segmentSource } from './driver.js';
import { DEFAULT_TILE_SIZE, NO_THRESHOLDS } from './limits.js';

function sourceOf(image: CheckedImage): WindowSource {
  const { width, height, channels } = image;
  const read = (window: Window): CheckedImage => ({
    ...image,
    width: window.width,
    height: window.height,
    data: runNow(cropTo(window, image.data, width, channels)),
    mask: image.mask && runNow(cropTo(window, image.mask, width, 1)),
  });
  return { width, height, read };
}

/** Gives the labels that `segmentStill` would have, but for the device's `limit`. That stands where tiles are no help. */
export async function segmentStillInTiles(
  { backend, picture, options, output, pacer }: Job,
  limit: unknown,
): Promise<Outcome> {
  if (!('length' in output) || isVolume(picture) || ('image' in picture && isTexture(picture.image))) throw limit;
  const image =
    'data' in picture
      ? picture
      : await pacer.run('input', (await import('../../input/read-pixels.js')).readPixels(picture));
  const tiled = await segmentSource({
    source: sourceOf(image),
    options,
    tileSize: DEFAULT_TILE_SIZE,
    pacer,
    thresholds: NO_THRESHOLDS,
    run: (use) => withWorkspace(backend, use),
  }).catch((error) => {
    // The image and options have passed the still driver's checks, so this is a limit of the tiles.
    throw error instanceof RangeError ? limit : error;
  });
  await tiled.writeTo(output);
  return { count: tiled.count };
}
