import type { Samples } from '../../base/types.js';
import type { CheckedImage } from '../../input/raw-image.js';
import { samplesLike } from '../bands.js';

interface Size {
  width: number;
  height: number;
}

export function uprightSize({ width, height }: Size, orientation: number): Size {
  return orientation > 4 ? { width: height, height: width } : { width, height };
}

function turn<T extends Samples>(stored: T, size: Size, orientation: number): T {
  const { width, height } = uprightSize(size, orientation);
  const channels = stored.length / (width * height);
  const along = [2, 3, 7, 8].includes(orientation) ? -channels : channels;
  const down = ([3, 4, 6, 7].includes(orientation) ? -channels : channels) * size.width;
  const corner = Math.max(-along, 0) * (size.width - 1) + Math.max(-down, 0) * (size.height - 1);
  const [stepX, stepY] = orientation > 4 ? [down, along] : [along, down];
  const upright = samplesLike(stored, stored.length);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = corner + y * stepY; x < width; x++, from += stepX)
      for (let channel = 0; channel < channels; channel++) upright[to++] = stored[from + channel];
  }
  return upright;
}

/** `orientation` is the EXIF tag, from 1 to 8. */
export function turnUpright(image: CheckedImage, orientation: number): CheckedImage {
  if (orientation === 1) return image;
  const { data, mask } = image;
  return {
    ...image,
    ...uprightSize(image, orientation),
    data: turn(data, image, orientation),
    ...(mask && { mask: turn(mask, image, orientation) }),
  };
}
