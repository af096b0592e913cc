import type { CheckedImage } from '../input/raw-image.js';
import { readHeader, readImage } from '../node/read-image.js';

export interface Mask {
  data: Uint8Array;
  width: number;
  height: number;
}

/** 1 where the image is not wholly transparent. */
export function alphaMask({ data, width, height, channels }: CheckedImage): Mask {
  const mask = new Uint8Array(width * height).fill(1);
  for (let pixel = 0; channels % 2 === 0 && pixel < mask.length; pixel++)
    mask[pixel] = +(data[(pixel + 1) * channels - 1] > 0);
  return { data: mask, width, height };
}

/** 1 where the file is neither black nor transparent. A black shape on a transparent ground is the shape. */
export async function readMask(path: string): Promise<Mask> {
  const image = await readImage(path);
  const { data, channels } = image;
  const colors = channels > 2 ? 3 : 1;
  // JPEG rings around edges, so its black is anything under half way.
  const black = (await readHeader(path)).format === 'jpeg' ? 127 : 0;
  const visible = alphaMask(image);
  const colored = visible.data.map((shown, pixel) => {
    let brightest = 0;
    for (let at = pixel * channels; at < pixel * channels + colors; at++)
      brightest = Math.max(brightest, Math.abs(data[at]));
    return shown & +(brightest > black);
  });
  return colored.includes(1) || !visible.data.includes(0) ? { ...visible, data: colored } : visible;
}
