import { checkType } from '../base/errors.js';
import { checkSegmenterOptions, type SegmenterOptions, type SegmentOptions } from '../base/options.js';
import type { Platform } from '../base/platform.js';
import type { ImageSource } from '../base/types.js';
import { type ResultOf, Segmenter } from './segmenter.js';

export type SlicOptions = SegmentOptions & SegmenterOptions;

export type Slic = <const Options extends SlicOptions = Record<never, never>>(
  image: ImageSource,
  options?: Options,
) => Promise<ResultOf<Options>>;
export type CreateSegmenter = (options?: SegmenterOptions) => Promise<Segmenter>;

export function makeCreateSegmenter(platform: Platform): CreateSegmenter {
  return async (options = {}) => {
    const segmenter = new Segmenter(platform, options);
    await segmenter.opened;
    return segmenter;
  };
}

/** `slic` keeps one segmenter for each set of segmenter options. Those of a supplied device go when it does. */
export function makeSlic(platform: Platform): Slic {
  const byDevice = new WeakMap<object, Map<string, Segmenter>>();
  const slic = async (image: ImageSource, options: SlicOptions = {}): Promise<unknown> => {
    checkType('options', options, typeof options === 'object' && options !== null, 'an object');
    const { backend = 'auto', device, threads = 'auto', ...rest } = options;
    checkSegmenterOptions({ backend, device, threads });
    const segmenters = byDevice.get(device ?? platform) ?? new Map<string, Segmenter>();
    byDevice.set(device ?? platform, segmenters);
    const key = `${backend} ${threads}`;
    let segmenter = segmenters.get(key);
    if (!segmenter) {
      segmenter = new Segmenter(platform, { backend, device, threads });
      segmenters.set(key, segmenter);
      // The call reports the failure; the next one tries afresh.
      segmenter.opened.catch(() => segmenters.delete(key));
    }
    return segmenter.segment(image, rest);
  };
  return slic as Slic;
}
