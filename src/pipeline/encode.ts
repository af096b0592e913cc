import { checkType } from '../base/errors.js';
import { checkOptionsFit, refuseVolume, type SegmentOptions } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { GpuClusters } from '../base/types.js';
import type { GpuBackend } from '../gpu/backend.js';
import { needsHost } from '../input/plain.js';
import { prepare } from '../input/prepare.js';
import { readPixels } from '../input/read-pixels.js';
import type { Picture } from '../input/source.js';
import { isTexture } from '../input/texture.js';

/** The result holds a workspace of its own until it is released, so several may share one submit. */
export function encodeClusters(
  gpu: GpuBackend,
  encoder: GPUCommandEncoder,
  given: Picture,
  options: SegmentOptions,
): GpuClusters {
  let picture = given;
  const { width, height } = picture;
  refuseVolume(picture, 'encode()');
  checkOptionsFit(options, picture);
  if ('image' in picture && (needsHost(options) || !gpu.canRead(picture))) {
    checkType('image', picture.image, !isTexture(picture.image), 'other than a texture when encode() is given nodata');
    picture = runNow(readPixels(picture));
  }

  const { plan, pixels } = runNow(prepare(picture, options));
  const count = plan.grid.columns * plan.grid.rows;
  const centerStride = 3 + plan.shape.channels;
  const workspace = gpu.open();
  const releases = [workspace.close];
  const release = (): void => {
    for (const releaseOne of releases.splice(0)) releaseOne(true);
  };
  try {
    const [labels, centers] = [4 * width * height, 4 * count * centerStride].map((bytes) => {
      const [buffer, releaseOne] = gpu.resultBuffer(bytes);
      releases.push(releaseOne);
      return buffer;
    });
    workspace.encode(encoder, plan, pixels, labels, centers);
    return { labels, centers, centerStride, count, width, height, backend: 'webgpu', connected: false, release };
  } catch (error) {
    release();
    throw error;
  }
}
