import sharp from 'sharp';
import type { LabelMap } from '../base/types.js';
import { checkLabelMap } from '../regions/check.js';
import type { RgbaImage } from '../regions/rgba.js';
import { mapLabels } from '../regions/runs.js';

const MASKED_IN_PNG = 65535;
/** zlib's fast end: several times quicker than its default, for files about a tenth larger. */
const compressionLevel = 2;

/** The labels as a 16-bit grey PNG, with 65535 where masked. */
export async function toLabelPng(result: LabelMap): Promise<Uint8Array> {
  checkLabelMap(result);
  const { count, width, height } = result;
  if (count > MASKED_IN_PNG)
    throw new RangeError(`A 16-bit PNG holds at most ${MASKED_IN_PNG} regions; got ${count}. Write npy instead.`);
  const table = new Uint16Array(count).map((_, label) => label);
  const values = mapLabels(result, table, MASKED_IN_PNG, new Uint16Array(width * height));
  return sharp(values, { raw: { width, height, channels: 1 }, limitInputPixels: false })
    .toColourspace('grey16')
    .png({ compressionLevel })
    .toBuffer();
}

/** A drawing from `drawRegions` as a PNG. */
export function toPicturePng({ data, ...raw }: RgbaImage): Promise<Uint8Array> {
  return sharp(data, { raw, limitInputPixels: false }).removeAlpha().png({ compressionLevel }).toBuffer();
}
