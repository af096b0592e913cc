import type { SampleOptions } from '../base/options.js';
import type { BackendName } from '../base/types.js';
import type { CheckedImage } from '../input/raw-image.js';
import type { LabelsHeader } from '../node/write/encoder.js';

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
