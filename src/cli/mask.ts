import { runNow } from '../base/pacer.js';
import { rolesOf } from '../input/channels.js';
import { findCoverage } from '../input/missing.js';
import type { CheckedImage } from '../input/raw-image.js';
import { readHeader, readImage } from '../node/read-image.js';

export interface Mask {
  data: Uint8Array;
  width: number;
  height: number;
}

/** 1 where the image is not wholly transparent. */
export function alphaMask(image: CheckedImage): Mask {
  const { data, width, height, channels } = image;
  const mask = new Uint8Array(width * height).fill(1);
  const hasAlpha = rolesOf(image, {}).bands < channels;
  for (let pixel = 0; hasAlpha && pixel < mask.length; pixel++) mask[pixel] = +(data[(pixel + 1) * channels - 1] > 0);
  return { data: mask, width, height };
}

/** 1 where the file is not black, transparent or missing. A black shape on a transparent ground is the shape. */
export async function readMask(path: string): Promise<Mask> {
  const image = await readImage(path);
  const { data, channels } = image;
  const roles = rolesOf(image, {});
  // JPEG rings around edges, so its black is anything under half way.
  const black = (await readHeader(path)).format === 'jpeg' ? 127 : 0;
  const visible = alphaMask(image);
  const present = runNow(findCoverage(image, roles, { mask: visible.data })).mask ?? visible.data;
  const colored = present.map((shown, pixel) => {
    let brightest = 0;
    for (let at = pixel * channels; at < pixel * channels + roles.bands; at++)
      brightest = Math.max(brightest, Math.abs(data[at]));
    return +(shown > 0 && brightest > black);
  });
  return { ...visible, data: colored.includes(1) || !visible.data.includes(0) ? colored : present };
}
