import sharp from 'sharp';
import { refuseVolume } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { checkLabel, checkLabelMap } from '../regions/check.js';
import type { RgbaImage } from '../regions/rgba.js';
import { COMPRESSION_LEVEL } from './write/encoder.js';
import { pngEncoder } from './write/png.js';

/** The labels as a 16-bit grey PNG, with 65535 where masked. */
export async function toLabelPng(result: LabelMap): Promise<Uint8Array> {
  checkLabelMap(result, 'toLabelPng');
  refuseVolume(result, 'toLabelPng');
  const { labels, count } = result;
  for (let pixel = 0; pixel < labels.length; pixel++) checkLabel(labels[pixel], count);
  const chunks: Uint8Array[] = [];
  const encoder = pngEncoder(result, (chunk) => chunks.push(chunk));
  await encoder.add(result);
  await encoder.end?.();
  return Buffer.concat(chunks);
}

/** A drawing from `drawRegions` as a PNG. */
export function toPicturePng({ data, ...raw }: RgbaImage): Promise<Uint8Array> {
  return sharp(data, { raw, limitInputPixels: false })
    .removeAlpha()
    .png({ compressionLevel: COMPRESSION_LEVEL })
    .toBuffer();
}
