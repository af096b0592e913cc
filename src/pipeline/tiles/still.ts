import { isVolume } from '../../base/options.js';
import { isTexture } from '../../input/texture.js';
import { windowOf } from '../../input/window.js';
import { type Job, type Outcome, withWorkspace } from '../job.js';
import { segmentSource } from './driver.js';
import { DEFAULT_TILE_SIZE, NO_THRESHOLDS } from './limits.js';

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
    source: { width: image.width, height: image.height, read: (window) => windowOf(image, window) },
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
