import { checkType, complaint } from '../base/errors.js';
import {
  checkSegmenterOptions,
  checkSegmentOptions,
  type SegmenterOptions,
  type SegmentOptions,
} from '../base/options.js';
import type { Platform } from '../base/platform.js';
import type { ImageSource } from '../base/types.js';
import { type ResultOf, Runner } from './runner.js';

export type SlicOptions = SegmentOptions & SegmenterOptions & { warmStart?: false | undefined };

export type Slic = <const Options extends SlicOptions = Record<never, never>>(
  image: ImageSource,
  options?: Options,
) => Promise<ResultOf<Options>>;

/** `slic` keeps one runner for each set of segmenter options. Those of a supplied device go when it does. */
export function makeSlic(platform: Platform): Slic {
  const byDevice = new WeakMap<object, Map<string, Runner>>();
  const slic = async (image: ImageSource, options: SegmentOptions & SegmenterOptions = {}): Promise<unknown> => {
    checkType('options', options, typeof options === 'object' && options !== null, 'an object');
    const { backend = 'auto', device, threads = 'auto', ...rest } = options;
    checkSegmenterOptions({ backend, device, threads });
    checkSegmentOptions(rest);
    // All of a program's callers would share one video.
    if (rest.warmStart)
      throw new TypeError(
        complaint('warmStart', 'left out for slic(); give each video its own createSegmenter()', true),
      );
    const runners = byDevice.get(device ?? platform) ?? new Map<string, Runner>();
    byDevice.set(device ?? platform, runners);
    const key = `${backend} ${threads}`;
    let runner = runners.get(key);
    if (!runner) {
      runner = new Runner(platform, { backend, device, threads });
      runners.set(key, runner);
      // The call reports the failure; the next one tries afresh.
      runner.opened.catch(() => runners.delete(key));
    }
    return runner.call(image, rest);
  };
  return slic as Slic;
}
