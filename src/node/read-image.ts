import threads from 'node:worker_threads';
import { type Check, checkInteger, checkOptions, checkType, kindOf } from '../base/errors.js';
import { checkSize, isVolume, MAX_CHANNELS, refuseVolume } from '../base/options.js';
import type { Window } from '../base/types.js';
import { type CheckedImage, checkSampleCount } from '../input/raw-image.js';
import { withSidecars } from './geo/sidecars.js';
import { placeAsRead } from './geo/transform.js';
import { type ImageFile, type OpenFile, openFile, unreadable } from './image-file.js';
import { mayBeNifti } from './nifti/bytes.js';
import { openPicture } from './read-picture.js';
import type { Reader } from './reader.js';
import type { FileImage, ImageHeader, OpenImage, Placement, ReadOptions } from './types.js';
import { checkWindow, crop } from './windows.js';

/** TIFF and BigTIFF, in each byte order. */
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];

const checkBands: Check = (name, bands) => {
  const isList = Array.isArray(bands) && bands.length >= 1 && bands.length <= MAX_CHANNELS;
  checkType(name, bands, isList, `an array of 1 to ${MAX_CHANNELS} band numbers`);
  for (const band of bands as unknown[]) checkInteger(`each of ${name}`, band, 1);
};

async function openReader(file: ImageFile, opened: OpenFile, options: ReadOptions): Promise<Reader> {
  const signature = await opened.read(0, 4);
  if (TIFF_SIGNATURES.includes(String.fromCharCode(...signature))) {
    // geotiff imports web-worker, which throws as it loads in a worker thread that was given no data.
    if (!threads.isMainThread) Object.assign(threads, { workerData: threads.workerData ?? {} });
    return (await import('./tiff/read-tiff.js')).openTiff(opened, options);
  }
  if (mayBeNifti(signature)) return (await import('./nifti/read-nifti.js')).openNifti(opened, options);
  return openPicture(file, opened, options);
}

async function findPlacement(file: ImageFile, { header, placement, orientation }: Reader): Promise<Placement> {
  if (isVolume(header) || placement.affine) return placement;
  const stored = typeof file === 'string' ? await withSidecars(file, placement) : placement;
  return placeAsRead(stored, header.levels[0], header, orientation);
}

function checkFits({ width, height, depth, bands }: Pick<ImageHeader, 'width' | 'height' | 'depth' | 'bands'>): void {
  checkSize(width, height, depth);
  checkSampleCount(width, height, bands, depth);
}

/** Closes the file afterwards, unless `use` succeeds and `staysOpen`. */
async function withReader<T>(
  file: ImageFile,
  options: ReadOptions,
  use: (reader: Reader, placement: Placement, opened: OpenFile) => T | Promise<T>,
  { staysOpen } = { staysOpen: false },
): Promise<T> {
  checkType('file', file, typeof file === 'string' || kindOf(file) === 'Uint8Array', 'a path or a Uint8Array');
  checkOptions(options, { bands: checkBands, level: (name, level) => checkInteger(name, level, 0) });
  const opened = await openFile(file);
  let isKept = false;
  try {
    const reader = await openReader(file, opened, options);
    if (!reader.readWindow) checkFits(reader.header);
    const result = await use(reader, await findPlacement(file, reader), opened);
    isKept = staysOpen;
    return result;
  } finally {
    if (!isKept) await opened.close();
  }
}

/** Reads the header alone, and refuses what it shows that neither `readImage` nor `openImage` would take. */
export function readHeader(file: ImageFile, options: ReadOptions = {}): Promise<ImageHeader> {
  return withReader(file, options, ({ header, readWindow }, placement) => ({
    ...header,
    ...placement,
    readsByWindows: !!readWindow,
  }));
}

/** Decodes a picture as a viewer shows it, and data as it is stored. */
export function readImage(file: ImageFile, options: ReadOptions = {}): Promise<FileImage> {
  return withReader(file, options, async (reader, placement) => {
    checkFits(reader.header);
    return { ...(await reader.read()), ...placement };
  });
}

/** Opens a 2-D image to be read a window at a time. A file that cannot be decoded in parts is read whole, at once. */
export function openImage(file: ImageFile, options: ReadOptions = {}): Promise<OpenImage> {
  async function use(reader: Reader, placement: Placement, opened: OpenFile): Promise<OpenImage> {
    const { header } = reader;
    refuseVolume(header, 'openImage');
    // Dropped on closing, and the decoded pixels with it.
    let readWindow: ((window: Window) => CheckedImage | Promise<CheckedImage>) | undefined =
      reader.readWindow ?? crop.bind(undefined, await reader.read());
    return {
      width: header.width,
      height: header.height,
      levels: header.levels,
      ...placement,
      async read(window) {
        if (!readWindow) throw unreadable('The image has been closed. Open it again.');
        const checked = checkWindow(window, header);
        checkFits({ ...header, ...checked });
        return readWindow(checked);
      },
      close() {
        readWindow = undefined;
        return opened.close();
      },
    };
  }
  return withReader(file, options, use, { staysOpen: true });
}
