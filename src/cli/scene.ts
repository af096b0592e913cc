import type { Segmenter } from '../api/segmenter.js';
import { MAX_PIXELS, pixelCount, type SampleOptions, type SegmentOptions } from '../base/options.js';
import type { BackendName } from '../base/types.js';
import { type CheckedImage, checkRawImage } from '../input/raw-image.js';
import type { OpenImage, Placement } from '../node/types.js';
import type { LabelsHeader } from '../node/write/encoder.js';
import { TileLimit } from '../pipeline/tiles/job.js';
import { readSource, type SourceFile } from './source.js';

/** Whole rows, with their labels and their pixels. */
export interface Rows {
  top: number;
  height: number;
  labels: Int32Array;
  image: CheckedImage;
}

/** A segmented file, as the formats take it. */
export interface Scene extends LabelsHeader {
  backend: BackendName;
  /** As the segmenter had them, so that drawings are scaled alike. */
  samples: SampleOptions;
  /** From the top. A volume, or any image that was read whole, is one window. */
  windows(): AsyncIterable<Rows> | Iterable<Rows>;
}

/** What a scene takes from its file and the flags. */
function settingOf(
  file: Placement & Pick<Scene, 'spacing'>,
  options: SegmentOptions,
): Placement & Pick<Scene, 'spacing' | 'samples'> {
  const { geo, unrectified, affine, spacingUnit } = file;
  const { colorSpace, range, nodata, spacing } = options;
  // --spacing may be a mere ratio, so it has no unit.
  const pixelSize = spacing ? { spacing } : { spacing: file.spacing, spacingUnit };
  return { geo, unrectified, affine, ...pixelSize, samples: { colorSpace, range, nodata } };
}

export async function segmentWhole(file: SourceFile, options: SegmentOptions, segmenter: Segmenter): Promise<Scene> {
  const { image, mask } = await readSource(file);
  const { labels, ...result } = await segmenter.segment(image, { ...options, connectivity: true, mask });
  return { ...result, ...settingOf(image, options), windows: () => [{ top: 0, height: image.height, labels, image }] };
}

/** Gives nothing where the options need all of the image at once, and it is not too large for that. */
export async function segmentByWindows(
  source: OpenImage,
  options: SegmentOptions,
  segmenter: Segmenter,
): Promise<Scene | undefined> {
  const tiled = await segmenter.segmentTiles(source, options).catch((error) => {
    if (!(error instanceof TileLimit) || pixelCount(source) > MAX_PIXELS) throw error;
  });
  if (!tiled) return undefined;
  return {
    ...tiled,
    ...settingOf(source, options),
    async *windows() {
      for await (const rows of tiled.windows()) yield { ...rows, image: checkRawImage(rows.image) };
    },
  };
}
