import threads from 'node:worker_threads';
import { type Check, checkInteger, checkOptions, checkType, kindOf } from '../base/errors.js';
import { MAX_CHANNELS } from '../base/options.js';
import { type ImageFile, type OpenFile, openFile } from './image-file.js';
import { isJpeg, tidyJpeg } from './jpeg-header.js';
import { readPicture, readPictureHeader } from './read-picture.js';
import type { FileImage, ImageHeader, OpenImage, ReadOptions } from './types.js';
import { crop } from './windows.js';

/** TIFF and BigTIFF, in each byte order. */
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];

const checkBands: Check = (name, bands) => {
  const isList = Array.isArray(bands) && bands.length >= 1 && bands.length <= MAX_CHANNELS;
  checkType(name, bands, isList, `an array of 1 to ${MAX_CHANNELS} band numbers`);
  for (const band of bands as unknown[]) checkInteger(`each of ${name}`, band, 1);
};

function isTiff(signature: Uint8Array): boolean {
  return TIFF_SIGNATURES.includes(String.fromCharCode(...signature));
}

function loadTiffReader(): Promise<typeof import('./tiff/read-tiff.js')> {
  // geotiff imports web-worker, which throws as it loads in a worker thread that was given no data.
  if (!threads.isMainThread) Object.assign(threads, { workerData: threads.workerData ?? {} });
  return import('./tiff/read-tiff.js');
}

async function withFile<T>(
  file: ImageFile,
  options: ReadOptions,
  read: (opened: OpenFile, signature: Uint8Array) => Promise<T>,
): Promise<T> {
  checkType('file', file, typeof file === 'string' || kindOf(file) === 'Uint8Array', 'a path or a Uint8Array');
  checkOptions(options, { bands: checkBands, level: (name, level) => checkInteger(name, level, 0, 0) });
  const opened = await openFile(file);
  try {
    return await read(opened, await opened.read(0, 4));
  } finally {
    await opened.close();
  }
}

/** Reads the header alone, and refuses what it shows that `readImage` would refuse. */
export function readHeader(file: ImageFile, options: ReadOptions = {}): Promise<ImageHeader> {
  return withFile(file, options, async (opened, signature) => {
    if (isTiff(signature)) return (await loadTiffReader()).readTiffHeader(opened, options.bands);
    return readPictureHeader(file, options.bands);
  });
}

/** Decodes a picture as a viewer shows it, and a TIFF of data as it is stored. */
export function readImage(file: ImageFile, options: ReadOptions = {}): Promise<FileImage> {
  return withFile(file, options, async (opened, signature) => {
    if (isTiff(signature)) return (await loadTiffReader()).readTiff(opened, options.bands);
    return readPicture(isJpeg(signature) ? tidyJpeg(await opened.read(0, opened.size)) : file, options.bands);
  });
}

/** Opens a 2-D image to be read a window at a time. */
export async function openImage(file: ImageFile, options: ReadOptions = {}): Promise<OpenImage> {
  const image = await readImage(file, options);
  const { width, height } = image;
  return {
    width,
    height,
    levels: [{ width, height }],
    read: async (window) => crop(image, window),
    close: async () => {},
  };
}
