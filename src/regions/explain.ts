import { checkLength, checkOptions, checkType, complaint, kindOf } from '../base/errors.js';
import type { LabelMap, RawImage, Samples } from '../base/types.js';
import { checkImageOf, checkLabelMap } from './check.js';
import { forEachRun, mapLabels } from './runs.js';
import { regionStats } from './stats.js';

export interface HideOptions<Data extends Samples> {
  /** What a hidden region becomes: its own mean (default), or one value per channel. */
  fill?: 'mean' | ArrayLike<number> | undefined;
  /** The array to write the batch into. */
  out?: Data | undefined;
}

/**
 * A batch of copies of the image with regions switched off, for LIME and SHAP. `keep` holds a row of
 * `count` flags per copy, and 0 hides the region. The copies lie end to end, in the image's own type.
 */
export function hideRegions<Data extends Samples>(
  result: LabelMap,
  image: RawImage & { data: Data },
  keep: ArrayLike<number>,
  options: HideOptions<Data> = {},
): Data {
  checkOptions(options, { fill: null, out: null });
  const { fill = 'mean', out } = options;
  checkLabelMap(result);
  const { count } = result;
  const { data, channels } = checkImageOf(result, image);
  const copies = keep?.length / count;
  if (!Number.isInteger(copies) || copies < 1)
    throw new RangeError(complaint('keep', `one or more rows of ${count} flags, in one flat list`, keep));
  if (fill !== 'mean') {
    checkType('fill', fill, typeof fill === 'object', "'mean', or one value per channel");
    checkLength('fill', fill, channels, 'one per channel');
  }
  if (out) {
    checkType('out', out, kindOf(out) === kindOf(image.data), `of type ${kindOf(image.data)}, as the image is`);
    checkLength('out', out, copies * data.length, `${copies} images`);
  }
  // Node's Buffer has a deprecated constructor, so plain bytes stand in for it.
  const Type = (kindOf(image.data) === 'Uint8Array' ? Uint8Array : image.data.constructor) as new (
    length: number,
  ) => Data;
  const batch = out ?? new Type(copies * data.length);

  const isFloat = kindOf(data).startsWith('Float');
  const colors = (fill === 'mean' ? regionStats(result, image).means : Float64Array.from(fill)).map((value) =>
    isFloat ? value : Math.round(value),
  );
  for (let copy = 0; copy < copies; copy++) batch.set(data, copy * data.length);
  forEachRun(result, (label, start, end) => {
    const from = fill === 'mean' ? label * channels : 0;
    for (let copy = 0; label >= 0 && copy < copies; copy++) {
      if (keep[copy * count + label]) continue;
      const stop = copy * data.length + end * channels;
      for (let channel = 0; channel < channels; channel++) {
        const value = colors[from + channel];
        for (let at = copy * data.length + start * channels + channel; at < stop; at += channels) batch[at] = value;
      }
    }
  });
  return batch;
}

/** Each pixel gets its region's weight; a masked pixel gets NaN. */
export function heatMap(result: LabelMap, weights: ArrayLike<number>): Float32Array {
  checkLabelMap(result);
  checkLength('weights', weights, result.count, 'one per region');
  return mapLabels(result, Float32Array.from(weights), Number.NaN, new Float32Array(result.labels.length));
}
