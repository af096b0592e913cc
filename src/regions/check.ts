import { checkInteger, checkLength, checkType, complaint, kindOf } from '../base/errors.js';
import { checkSize, pixelCount, refuseVolume, type Size, sizeText } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { ImageSource, LabelMap } from '../base/types.js';
import { isBlob } from '../input/browser-image.js';
import type { CheckedImage } from '../input/raw-image.js';
import { readPixels } from '../input/read-pixels.js';
import { captureNow } from '../input/source.js';
import { isTexture } from '../input/texture.js';

/** A label map whose regions are each one connected piece: any but a `ClusterMap`. */
export type ConnectedMap = LabelMap & { connected?: true };

/** A source whose pixels can be read without waiting. */
export type ReadyImage = Exclude<ImageSource, Blob | GPUTexture>;

/** Labels of chosen regions. */
export type Selection = Iterable<number>;

/** Checks the shape alone; the labels' values are checked where they are read. */
export function checkMapOrVolume(result: LabelMap): void {
  checkType('result', result, typeof result === 'object' && result !== null, '{ labels, count, width, height }');
  const { labels, count, width, height, depth } = result;
  checkType('result.labels', labels, kindOf(labels) === 'Int32Array', 'an Int32Array');
  checkSize(width, height, depth);
  checkInteger('result.count', count, 0, 2 ** 31 - 1);
  checkLength('result.labels', labels, pixelCount(result), `one per pixel of a ${sizeText(result)} image`);
}

/** The same for what works in 2-D only. `purpose` names it. */
export function checkLabelMap(result: LabelMap, purpose: string): void {
  checkMapOrVolume(result);
  refuseVolume(result, purpose);
}

export function checkConnected({ connected }: Size & { connected?: boolean }): void {
  checkType('result.connected', connected, connected !== false, 'true (segment with connectivity on)');
}

/** What a map that is made from another takes over. */
export function sizeOf({ width, height, depth }: Size): Size {
  return depth === undefined ? { width, height } : { width, height, depth };
}

export function checkLabel(label: number, count: number): void {
  if (label < -1 || label >= count)
    throw new RangeError(complaint('A label', `from 0 to ${count - 1}, or -1 for masked`, label));
}

export function checkSameSize(name: string, image: Size, labels: Size): void {
  if (sizeText(image) !== sizeText(labels))
    throw new RangeError(`${name} must be ${sizeText(labels)}, as the labels are; got ${sizeText(image)}`);
}

/** The pixels that `slic` would take from `image`, which must be of the labels' size. */
export function checkImageOf(result: Size, image: ReadyImage, name = 'image'): CheckedImage {
  const mustWait = isBlob(image) || isTexture(image) || kindOf(image) === 'Promise';
  checkType(name, image, !mustWait, 'pixels that can be read at once: await toRawImage(source) gives them');
  const { picture, close } = captureNow(image);
  try {
    checkSameSize(name, picture, result);
    return 'image' in picture ? runNow(readPixels(picture)) : picture;
  } finally {
    close();
  }
}

/** 1 for each selected region. */
export function selectionFlags(result: Omit<LabelMap, 'labels'>, selection: Selection, name = 'regions'): Uint8Array {
  checkType(name, selection, typeof selection?.[Symbol.iterator] === 'function', 'an iterable of labels');
  const { count } = result;
  const flags = new Uint8Array(count);
  let [length, distinct] = [0, 0];
  for (const label of selection) {
    distinct += 1 - flags[checkInteger(`A label in ${name}`, label, 0, count - 1)];
    flags[label] = 1;
    length++;
  }
  // A mask would pass for one or two regions, named over and over.
  const isPerPixel = length === pixelCount(result) && length > distinct && distinct <= 2;
  const isPerRegion = length === count && count > 2 && !flags.includes(1, 2);
  if (isPerPixel || isPerRegion)
    throw new TypeError(
      complaint(name, `a list of labels, not a flag per ${isPerPixel ? 'pixel' : 'region'}`, selection),
    );
  return flags;
}
