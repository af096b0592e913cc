import { isVolume, pixelCount } from '../base/options.js';
import type { ImageHeader } from '../node/types.js';

/** Above a camera's pictures, which keep full-size drawings. Whole, so many pixels take 1 to 3 GB. */
const MOST_WHOLE_PIXELS = 2 ** 26;
const BANDS_OF_A_PICTURE = 4;

/** The pixels of a picture that would take as much memory as this file. */
export function loadOf(header: ImageHeader): number {
  return pixelCount(header) * Math.max(header.bands / BANDS_OF_A_PICTURE, 1);
}

/** Whether a file is to be read, segmented and written by windows. */
export function isLarge(header: ImageHeader): boolean {
  return header.readsByWindows && !isVolume(header) && loadOf(header) > MOST_WHOLE_PIXELS;
}
