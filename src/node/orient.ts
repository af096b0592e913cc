// `orientation` is the EXIF tag, from 1 to 8.

import type { Samples, Window } from '../base/types.js';
import { type CheckedImage, newSamples } from '../input/raw-image.js';
import type { LevelSize } from './types.js';

/** Also the stored size of an upright one. */
export function uprightSize({ width, height }: LevelSize, orientation: number): LevelSize {
  return orientation > 4 ? { width: height, height: width } : { width, height };
}

const reversesColumns = (orientation: number): boolean => [2, 3, 7, 8].includes(orientation);
const reversesRows = (orientation: number): boolean => [3, 4, 6, 7].includes(orientation);

/** Where a pixel's corner in the upright image lies in the stored one. */
export function storedPoint(x: number, y: number, stored: LevelSize, orientation: number): [number, number] {
  const [column, row] = orientation > 4 ? [y, x] : [x, y];
  return [
    reversesColumns(orientation) ? stored.width - column : column,
    reversesRows(orientation) ? stored.height - row : row,
  ];
}

export function storedWindow(window: Window, stored: LevelSize, orientation: number): Window {
  const [x, y] = storedPoint(window.left, window.top, stored, orientation);
  const [farX, farY] = storedPoint(window.left + window.width, window.top + window.height, stored, orientation);
  return { left: Math.min(x, farX), top: Math.min(y, farY), ...uprightSize(window, orientation) };
}

function turn<T extends Samples>(stored: T, size: LevelSize, orientation: number): T {
  const { width, height } = uprightSize(size, orientation);
  const channels = stored.length / (width * height);
  const along = reversesColumns(orientation) ? -channels : channels;
  const down = (reversesRows(orientation) ? -channels : channels) * size.width;
  const corner = Math.max(-along, 0) * (size.width - 1) + Math.max(-down, 0) * (size.height - 1);
  const [stepX, stepY] = orientation > 4 ? [down, along] : [along, down];
  const upright = newSamples(stored, stored.length);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = corner + y * stepY; x < width; x++, from += stepX)
      for (let channel = 0; channel < channels; channel++) upright[to++] = stored[from + channel];
  }
  return upright;
}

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
