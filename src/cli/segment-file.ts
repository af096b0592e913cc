import type { Segmenter } from '../api/segmenter.js';
import type { ResultInfo } from '../base/types.js';
import { readImage } from '../node/read-image.js';
import type { Arguments } from './arguments.js';
import { FORMATS, type FormatName } from './formats.js';
import { alphaMask } from './mask.js';

/** One file's work. It is plain data, so that a worker thread can take it. */
export interface FileTask extends Pick<Arguments, 'options' | 'bands' | 'mask' | 'tolerance'> {
  path: string;
  formats: FormatName[];
  /** The pixels of the --mask file. */
  sharedMask: Uint8Array | undefined;
}

export interface FileResult extends Pick<ResultInfo, 'width' | 'height' | 'count' | 'backend'> {
  /** Beside `formats`. */
  contents: Uint8Array[];
}

/** Decodes, segments and encodes. It writes nothing. */
export async function segmentFile(task: FileTask, segmenter: Segmenter): Promise<FileResult> {
  const { path, options, bands, tolerance } = task;
  const image = await readImage(path, bands && { bands });
  // The chosen bands need not include the alpha.
  const mask = task.mask === 'alpha' ? alphaMask(bands ? await readImage(path) : image).data : task.sharedMask;
  const result = await segmenter.segment(image, { ...options, connectivity: true, mask });
  const { colorSpace, range, nodata } = options;
  const settings = { tolerance, samples: { colorSpace, range, nodata } };
  const encoded = await Promise.all(
    task.formats.map(async (format) => FORMATS[format].encode(result, image, settings)),
  );
  const contents = encoded.map((content) => (typeof content === 'string' ? Buffer.from(content) : content));
  const { width, height, count, backend } = result;
  return { width, height, count, backend, contents };
}
