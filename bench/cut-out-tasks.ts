// Objects to cut out, and the gestures of a simulated user, from true segmentations.
import type { RawImage } from 'webgpu-slic';

export type Point = [x: number, y: number];

export interface Task {
  /** 1 on the object. */
  truth: Uint8Array;
  inside: Point[];
  outside: Point[];
}

export const pointAt = (pixel: number, width: number): Point => [pixel % width, Math.floor(pixel / width)];

export function intersectionOverUnion(one: Uint8Array, other: Uint8Array): number {
  let [both, either] = [0, 0];
  for (let pixel = 0; pixel < one.length; pixel++) {
    both += one[pixel] & other[pixel];
    either += one[pixel] | other[pixel];
  }
  return both / Math.max(either, 1);
}

/** Each pixel's squared distance to the nearest one that is off the mask or off the picture. */
export function squaredDepths(mask: Uint8Array, width: number): Int32Array {
  const upright = new Int32Array(mask.length);
  for (let pixel = 0; pixel < mask.length; pixel++)
    upright[pixel] = mask[pixel] && 1 + (pixel < width ? 0 : upright[pixel - width]);
  for (let pixel = mask.length - 1; pixel >= 0; pixel--)
    upright[pixel] = Math.min(upright[pixel], 1 + (pixel + width < mask.length ? upright[pixel + width] : 0));
  return upright.map((own, pixel) => {
    let least = Math.min(own, (pixel % width) + 1, width - (pixel % width)) ** 2;
    for (let step = 1; step * step < least; step++)
      least = Math.min(least, step * step + Math.min(upright[pixel - step], upright[pixel + step]) ** 2);
    return least;
  });
}

/** Zhang and Suen's thinning, of a shape that does not touch the picture's edge. */
function thin(shape: Uint8Array, width: number): number[] {
  const clockwise = [-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1];
  let pixels = [...shape.keys()].filter((pixel) => shape[pixel]);
  for (let pass = 0, idle = 0; idle < 2; pass++) {
    const peeled = pixels.filter((pixel) => {
      if (shape[pixel - width] & shape[pixel + 1] & shape[pixel + width] & shape[pixel - 1]) return false;
      const ring = clockwise.map((offset) => shape[pixel + offset]);
      const [north, , east, , south, , west] = ring;
      const neighbors = ring.filter(Boolean).length;
      const rises = ring.filter((flag, at) => !flag && ring[(at + 1) % 8]).length;
      const staysThisPass = pass % 2 ? north & west & (east | south) : east & south & (north | west);
      return neighbors >= 2 && neighbors <= 6 && rises === 1 && !staysThisPass;
    });
    for (const pixel of peeled) shape[pixel] = 0;
    pixels = pixels.filter((pixel) => shape[pixel]);
    idle = peeled.length > 0 ? 0 : idle + 1;
  }
  return pixels;
}

/** The centre line of the part that is at least 0.3 as deep as the deepest. */
function strokeThrough(mask: Uint8Array, width: number): Point[] {
  const depths = squaredDepths(mask, width);
  const least = Math.max(0.09 * depths.reduce((one, other) => Math.max(one, other)), 1);
  const core = mask.map((_, pixel) => +(depths[pixel] > least));
  return thin(core, width).map((pixel) => pointAt(pixel, width));
}

const segmentOf = ({ data }: RawImage, value: number): Uint8Array =>
  new Uint8Array(data.length).map((_, pixel) => +(data[pixel] === value));

/** How well `mask` matches the segment of `truth` that covers most of it. */
function agreement(mask: Uint8Array, truth: RawImage): number {
  const covered = new Uint32Array(2 ** 16);
  for (let pixel = 0; pixel < mask.length; pixel++) covered[truth.data[pixel]] += mask[pixel];
  const most = covered.indexOf(covered.reduce((one, other) => Math.max(one, other)));
  return intersectionOverUnion(mask, segmentOf(truth, most));
}

/** The first annotator's segment, of 4 to 40% of the picture, that the others agree on best; none if under 0.8. */
export function makeTask([first, ...others]: RawImage[]): Task | undefined {
  const areas = new Map<number, number>();
  for (const value of first.data) areas.set(value, (areas.get(value) ?? 0) + 1);
  const [best] = [...areas]
    .filter(([, area]) => area >= 0.04 * first.data.length && area <= 0.4 * first.data.length)
    .map(([value]) => segmentOf(first, value))
    .map((truth) => ({ truth, score: others.reduce((sum, other) => sum + agreement(truth, other), 0) / others.length }))
    .sort((one, other) => other.score - one.score);
  if (!(best?.score >= 0.8)) return undefined;
  const { truth } = best;
  const rest = truth.map((flag) => 1 - flag);
  return { truth, inside: strokeThrough(truth, first.width), outside: strokeThrough(rest, first.width) };
}
