import type { RawImage } from 'webgpu-slic';

/** Adds Gaussian noise to the colour of RGB or RGBA bytes. */
export function withNoise(image: RawImage, sigma: number, seed: number): RawImage {
  const hasAlpha = image.data.length === 4 * image.width * image.height;
  let state = seed + 1;
  const uniform = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const gaussian = (): number => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return {
    ...image,
    data: new Uint8ClampedArray(image.data).map((value, at) =>
      hasAlpha && at % 4 === 3 ? value : value + sigma * gaussian(),
    ),
  };
}
