import { pixelCount, type Size, sizeText } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { Window } from '../base/types.js';
import { rolesOf } from '../input/channels.js';
import { findCoverage } from '../input/missing.js';
import type { CheckedImage } from '../input/raw-image.js';
import { openImage, readHeader, readImage } from '../node/read-image.js';
import type { ImageHeader, OpenImage } from '../node/types.js';
import { crop } from '../node/windows.js';
import { isLarge } from './large.js';

/** What --mask names. It is plain data, so that a worker thread can take it. */
export interface MaskFile {
  path: string;
  header: ImageHeader;
  /** A black shape on a transparent ground is the shape. */
  isSilhouette: boolean;
  /** 1 where it keeps a pixel. A large file is left on the disk instead. */
  data?: Uint8Array;
}

export interface MaskReader {
  read(window: Window): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** Of a large mask, when it is searched for a pixel that is not black. */
const WINDOW_PIXELS = 2 ** 22;
/** How far apart, in pixels or voxels, a mask and its image may lie. */
const MOST_SHIFT = 0.1;

/** 1 where the image is not wholly transparent. */
export function alphaMask(image: CheckedImage): Uint8Array {
  const { data, channels } = image;
  const mask = new Uint8Array(pixelCount(image)).fill(1);
  const hasAlpha = rolesOf(image, {}).bands < channels;
  for (let pixel = 0; hasAlpha && pixel < mask.length; pixel++) mask[pixel] = +(data[(pixel + 1) * channels - 1] > 0);
  return mask;
}

/** 1 where the image is not transparent or missing, nor black unless it is a silhouette. */
function keptPixels(image: CheckedImage, { header, isSilhouette }: Omit<MaskFile, 'path'>): Uint8Array {
  const { data, channels } = image;
  const roles = rolesOf(image, {});
  const visible = alphaMask(image);
  const kept = runNow(findCoverage(image, roles, { mask: visible })).mask ?? visible;
  // JPEG rings around edges, so its black is anything under half way.
  const black = header.format === 'jpeg' ? 127 : 0;
  for (let pixel = 0; !isSilhouette && pixel < kept.length; pixel++) {
    let brightest = 0;
    for (let at = pixel * channels; at < pixel * channels + roles.bands; at++)
      brightest = Math.max(brightest, Math.abs(data[at]));
    if (!(brightest > black)) kept[pixel] = 0;
  }
  return kept;
}

async function holdsSilhouette(
  header: ImageHeader,
  parts: AsyncIterable<CheckedImage> | CheckedImage[],
): Promise<boolean> {
  let hasGround = false;
  for await (const part of parts) {
    const hasAlpha = rolesOf(part, {}).bands < part.channels;
    if (!hasAlpha || keptPixels(part, { header, isSilhouette: false }).includes(1)) return false;
    hasGround ||= alphaMask(part).includes(0);
  }
  return hasGround;
}

async function* fromTheTop(source: OpenImage): AsyncGenerator<CheckedImage> {
  const { width, height } = source;
  const rows = Math.ceil(WINDOW_PIXELS / width);
  try {
    for (let top = 0; top < height; top += rows)
      yield await source.read({ left: 0, top, width, height: Math.min(rows, height - top) });
  } finally {
    await source.close();
  }
}

export async function readMask(path: string): Promise<MaskFile> {
  const header = await readHeader(path);
  const whole = isLarge(header) ? undefined : await readImage(path);
  const isSilhouette = await holdsSilhouette(header, whole ? [whole] : fromTheTop(await openImage(path)));
  return { path, header, isSilhouette, data: whole && keptPixels(whole, { header, isSilhouette }) };
}

export async function openMask(mask: MaskFile): Promise<MaskReader> {
  const { data, header } = mask;
  if (data) {
    const whole = { data, width: header.width, height: header.height, channels: 1 };
    return { read: async (window) => crop(whole, window).data as Uint8Array, close: async () => {} };
  }
  const source = await openImage(mask.path);
  return { read: async (window) => keptPixels(await source.read(window), mask), close: () => source.close() };
}

/** Rows that lead from (x, y, z, 1) to the world, if the file says where it lies. */
function matrixOf({ geo, affine }: ImageHeader): number[][] | undefined {
  if (affine) return affine.qformCode > 0 || affine.sformCode > 0 ? affine.matrix.slice(0, 3) : undefined;
  return geo && [0, 3].map((at) => [geo.transform[at + 1], geo.transform[at + 2], 0, geo.transform[at]]);
}

/** The furthest that two matrices put a corner of the image apart, in its smallest steps. */
function shiftBetween(one: number[][], other: number[][], { width, height, depth = 1 }: Size): number {
  const steps = [0, 1, 2].map((axis) => Math.hypot(...one.map((row) => row[axis])));
  const corners = [0, width].flatMap((x) => [0, height].flatMap((y) => [0, depth - 1].map((z) => [x, y, z, 1])));
  const distances = corners.map((corner) =>
    Math.hypot(
      ...one.map((row, at) => corner.reduce((sum, term, axis) => sum + term * (row[axis] - other[at][axis]), 0)),
    ),
  );
  return Math.max(...distances) / Math.min(...steps.filter((step) => step > 0));
}

export function checkMaskFits({ header: mask }: MaskFile, image: ImageHeader): void {
  if (sizeText(mask) !== sizeText(image))
    throw new Error(`The mask is ${sizeText(mask)} and the image is ${sizeText(image)}; they must be the same size.`);
  // Neighbouring UTM zones have the same coordinates.
  const [maskCode, imageCode] = [mask, image].map(({ geo }) => geo?.crs?.epsg);
  if (maskCode && imageCode && maskCode !== imageCode)
    throw new Error(
      `The mask is in EPSG:${maskCode} and the image in EPSG:${imageCode}. Warp the mask onto the image's grid.`,
    );
  const [own, other] = [matrixOf(image), matrixOf(mask)];
  const shift = own && other && own.length === other.length ? shiftBetween(own, other, image) : 0;
  if (shift > MOST_SHIFT)
    throw new Error(
      `The mask is not aligned with the image: by their headers they lie up to ${shift.toFixed(1)} ${image.affine ? 'voxels' : 'pixels'} apart. Resample the mask onto the image's grid.`,
    );
}
