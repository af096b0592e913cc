import type { RawImage } from 'webgpu-slic';

/** Evenly spread draws from the standard normal distribution. Looking one up is far quicker than making it. */
const GAUSSIANS = Float32Array.from(
  { length: 2 ** 14 },
  (_, index) => Math.sqrt(-2 * Math.log((index + 0.5) / 2 ** 14)) * Math.cos(Math.PI * (Math.sqrt(5) - 1) * index),
);

/** Gives draws from the standard normal distribution. */
export function gaussians(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return GAUSSIANS[state >>> 18];
  };
}

/** Adds Gaussian noise to the colour of RGB or RGBA bytes. */
export function withNoise(image: RawImage, sigma: number, seed: number): RawImage {
  const hasAlpha = image.data.length === 4 * image.width * image.height;
  const data = new Uint8ClampedArray(image.data);
  const next = gaussians(seed);
  for (let at = 0; at < data.length; at++) {
    const noise = sigma * next();
    if (!(hasAlpha && at % 4 === 3)) data[at] += noise;
  }
  return { ...image, data };
}
