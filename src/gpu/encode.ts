import { checkType } from '../errors.js';
import { prepare, takesBytes } from '../input/prepare.js';
import { readPixels } from '../input/read-pixels.js';
import type { Picture } from '../input/source.js';
import { checkOptionsFit, type SegmentOptions } from '../options.js';
import { runNow } from '../pacer.js';
import { makePlan } from '../plan/plan.js';
import type { GpuClusters } from '../types.js';
import type { GpuBackend } from './backend.js';
import { fitsTexture, isTexture } from './upload.js';

/** The result holds a workspace of its own until it is released, so several may share one submit. */
export function encodeClusters(
  gpu: GpuBackend,
  encoder: GPUCommandEncoder,
  given: Picture,
  options: SegmentOptions,
): GpuClusters {
  let picture = given;
  const { width, height } = picture;
  checkOptionsFit(options, width, height);
  if ('image' in picture && !(takesBytes(options) && fitsTexture(gpu.device, picture))) {
    checkType(
      'image',
      picture.image,
      !isTexture(picture.image),
      "other than a texture when encode() is given range, sigma or 'raw'",
    );
    picture = runNow(readPixels(picture));
  }

  const { shape, pixels } = runNow(prepare(picture, options));
  const plan = makePlan(shape, options, { keepSums: true });
  const count = plan.grid.columns * plan.grid.rows;
  const centerStride = 3 + shape.channels;
  const workspace = gpu.take();
  let loans = [() => gpu.give(workspace)];
  const release = (): void => {
    for (const takeBack of loans) takeBack();
    loans = [];
  };
  try {
    const [labels, centers] = [4 * width * height, 4 * count * centerStride].map((bytes) => {
      const [buffer, takeBack] = gpu.lend(bytes);
      loans.push(takeBack);
      return buffer;
    });
    workspace.encode(encoder, plan, pixels, shape, labels, centers);
    return { labels, centers, centerStride, count, width, height, backend: 'webgpu', connected: false, release };
  } catch (error) {
    release();
    throw error;
  }
}
