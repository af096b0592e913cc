import { checkLength, checkOptions, checkType, complaint, kindOf } from '../base/errors.js';
import type { LabelMap, RawImage, Samples } from '../base/types.js';
import { type CheckedImage, newSamples, toLayout } from '../input/raw-image.js';
import { checkImageOf, checkMapOrVolume, type ReadyImage } from './check.js';
import { forEachRun, mapLabels } from './runs.js';
import { regionStats } from './stats.js';

export interface HideOptions<Data extends Samples> {
  /** What a hidden region becomes: its own mean (default), one value per channel, or its pixels in another image. */
  fill?: 'mean' | ArrayLike<number> | ReadyImage | undefined;
  /** The array to write the batch into. */
  out?: Data | undefined;
}

type Fill = NonNullable<HideOptions<Samples>['fill']>;

/** The image's samples with every region hidden, interleaved. */
function hideAll(result: LabelMap, image: CheckedImage, fill: Fill): Samples {
  const { data, channels } = image;
  checkType(
    'fill',
    fill,
    fill === 'mean' || (typeof fill === 'object' && fill !== null),
    "'mean', one value per channel, or an image",
  );
  const hidden = newSamples(data, data.length);
  const isFloat = kindOf(data).startsWith('Float');
  if (fill !== 'mean' && !('length' in fill)) {
    const other = checkImageOf(result, fill, 'fill');
    checkType('fill.channels', other.channels, other.channels === channels, `${channels}, as the image has`);
    // Bytes under a normalised tensor would be far out of its range.
    const fits = kindOf(other.data) === kindOf(data) || (isFloat && kindOf(other.data).startsWith('Float'));
    checkType('fill.data', other.data, fits, `of type ${kindOf(data)}, as the image is`);
    hidden.set(other.data);
    return hidden;
  }
  if (fill !== 'mean') checkLength('fill', fill, channels, 'one per channel');
  const colors = (fill === 'mean' ? regionStats(result, image).means : Float64Array.from(fill)).map((value) =>
    isFloat ? value : Math.round(value),
  );
  forEachRun(result, (label, start, end) => {
    for (let channel = 0; label >= 0 && channel < channels; channel++) {
      const value = colors[(fill === 'mean' ? label * channels : 0) + channel];
      for (let at = start * channels + channel; at < end * channels; at += channels) hidden[at] = value;
    }
  });
  return hidden;
}

/** From this many samples on, `set` is quicker than a loop. */
const LONG_SPAN = 48;

function copySpan(from: Samples, to: Samples, offset: number, start: number, end: number): void {
  if (end - start >= LONG_SPAN) to.set(from.subarray(start, end), offset + start);
  else for (let at = start; at < end; at++) to[offset + at] = from[at];
}

/**
 * A batch of copies of the image with regions switched off, for LIME and SHAP. `keep` holds a row of
 * `count` flags per copy, and 0 hides the region. The copies lie end to end, in the image's own type and layout.
 */
export function hideRegions<Data extends Samples = Uint8Array>(
  result: LabelMap,
  image: (RawImage & { data: Data }) | Exclude<ReadyImage, RawImage>,
  keep: ArrayLike<number>,
  options: HideOptions<Data> = {},
): Data {
  checkOptions(options, { fill: null, out: null });
  const { fill = 'mean', out } = options;
  checkMapOrVolume(result);
  const { count } = result;
  const checked = checkImageOf(result, image);
  const { data: given = checked.data, layout } = image as Partial<RawImage>;
  const { length } = given;
  const copies = keep?.length / count;
  if (!Number.isInteger(copies) || copies < 1)
    throw new RangeError(complaint('keep', `one or more rows of ${count} flags, in one flat list`, keep));
  if (out) {
    checkType('out', out, kindOf(out) === kindOf(given), `of type ${kindOf(given)}, as the image is`);
    checkLength('out', out, copies * length, `${copies} images`);
  }
  const isPlanar = layout === 'planar';
  const interleaved = hideAll(result, checked, fill);
  const hidden = isPlanar ? toLayout('planar', interleaved, checked.channels) : interleaved;
  const planeLength = isPlanar ? result.labels.length : length;
  const pixelLength = isPlanar ? 1 : checked.channels;

  const runLabels: number[] = [];
  const runStarts = [0];
  forEachRun(result, (label, _start, end) => {
    runLabels.push(label);
    runStarts.push(end * pixelLength);
  });
  const batch = out ?? (newSamples(given, copies * length) as Data);
  for (let copy = 0; copy < copies; copy++) {
    batch.set(isPlanar ? given : checked.data, copy * length);
    for (let run = 0; run < runLabels.length; run++) {
      const start = runStarts[run];
      while (run < runLabels.length && runLabels[run] >= 0 && !keep[copy * count + runLabels[run]]) run++;
      for (let plane = 0; runStarts[run] > start && plane < length; plane += planeLength)
        copySpan(hidden, batch, copy * length, plane + start, plane + runStarts[run]);
    }
  }
  return batch;
}

/** Each pixel gets its region's weight; a masked pixel gets NaN. */
export function heatMap(result: LabelMap, weights: ArrayLike<number>): Float32Array {
  checkMapOrVolume(result);
  checkLength('weights', weights, result.count, 'one per region');
  return mapLabels(result, Float32Array.from(weights), Number.NaN, new Float32Array(result.labels.length));
}
