import type { RawImage } from 'webgpu-slic';
import { gaussians } from './noise.js';

export interface LabelledVolume {
  name: string;
  image: RawImage & { depth: number };
  truth?: Int32Array;
}

const ORGANS = 40;
/** In Hounsfield units. */
const [AIR, FAT, MUSCLE, LUNG, BONE, NOISE] = [-1000, -100, 45, -820, 500, 15];

/** Evenly scattered in 0..1, by the index, for each of several uses. */
const scattered = (index: number, use: number): number => ((index + 1) * Math.sqrt([2, 3, 5, 7, 11, 13, 17][use])) % 1;

/** Which tissue lies at a place, given from -1 to 1 on each axis: air, fat, the body's wall, or an organ from 3 on. */
function tissueAt(across: number, down: number, along: number, organs: number[][]): number {
  const x = across + 0.05 * Math.sin(7 * down + 3 * along);
  const y = down + 0.05 * Math.sin(6 * along + 4 * across);
  const z = along + 0.05 * Math.sin(8 * across + 5 * down);
  const radius = Math.hypot(x / 0.9, y / 0.75);
  if (radius > 0.78) return radius > 1 ? 0 : radius > 0.88 ? 1 : 2;
  const organ = organs.findIndex(
    ([atX, atY, atZ, wide, tall, deep]) =>
      ((x - atX) / wide) ** 2 + ((y - atY) / tall) ** 2 + ((z - atZ) / deep) ** 2 < 1,
  );
  return organ < 0 ? 1 : 3 + organ;
}

/** A small scan, repeated until it fills the size. */
export function tiledPhantom(width: number, height: number, depth: number): RawImage {
  const side = 64;
  const small = phantom(side, side, side).image.data;
  const data = new Int16Array(width * height * depth);
  for (let row = 0; row < height * depth; row++) {
    const start = ((Math.floor(row / height) % side) * side + ((row % height) % side)) * side;
    for (let x = 0; x < width; x++) data[row * width + x] = small[start + (x % side)];
  }
  return { data, width, height, depth };
}

/** A made CT scan of a trunk, blurred and noisy: bones, lungs, and organs that differ by little. */
export function phantom(width: number, height: number, depth: number): LabelledVolume & { truth: Int32Array } {
  const organs = Array.from({ length: ORGANS }, (_, organ) => [
    ...[0.55, 0.45, 1].map((reach, axis) => reach * (2 * scattered(organ, axis) - 1)),
    ...[3, 4, 5].map((use) => (0.04 + (0.3 * organ) / ORGANS) * (0.5 + scattered(organ, use))),
  ]);
  const organValues = organs.map((_, organ) =>
    organ % 4 === 0 && organ < 20 ? BONE : organ % 19 === 18 ? LUNG : 20 + 130 * scattered(organ, 6),
  );
  const values = [AIR, FAT, MUSCLE, ...organValues];
  const plane = width * height;
  const truth = new Int32Array(plane * depth).map((_, at) =>
    tissueAt(
      (2 * (at % width)) / width - 1,
      (2 * (at % plane)) / plane - 1,
      (2 * Math.floor(at / plane)) / depth - 1,
      organs,
    ),
  );
  const noise = gaussians(1);
  const sides = [-1, 1, -width, width, -plane, plane];
  const data = new Int16Array(truth.length).map((_, at) => {
    const around = sides.reduce((sum, side) => sum + values[truth[at + side] ?? truth[at]], 0);
    return 0.4 * values[truth[at]] + 0.1 * around + NOISE * noise();
  });
  return { name: 'A made CT', image: { data, width, height, depth }, truth };
}
