import { kindOf } from '../base/errors.js';
import { isVolume, pixelCount, type SegmentOptions } from '../base/options.js';
import type { ImageHeader, OpenImage } from '../node/types.js';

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

/** The regions that the options ask of a source, or 0 if only reading all of it would tell. */
export async function askedCount(source: OpenImage, options: SegmentOptions): Promise<number> {
  const { superpixels = 0, regionSize, minRegionSize, spacing } = options;
  if (minRegionSize) return 0;
  if (!regionSize) return superpixels;
  // All of a file's windows agree on these.
  const { data, mask, nodata = options.nodata } = await source.read({ left: 0, top: 0, width: 1, height: 1 });
  const mayLackPixels = mask || nodata !== undefined || kindOf(data).startsWith('Float');
  return mayLackPixels || spacing ? 0 : Math.ceil(source.width / regionSize) * Math.ceil(source.height / regionSize);
}
