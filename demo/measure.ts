// Measuring, for the benchmark page and for `npm run bench` alike.
import type { Profile, RawImage, Segmenter, SegmentOptions } from 'webgpu-slic';

export const SIZES = [
  [640, 480],
  [1920, 1080],
  [3840, 2160],
] as const;
export const COUNTS = [400, 2000, 8000];

/** The stages that run in JavaScript on the WebGPU backend. */
const HOST_STAGES = ['input', 'plan', 'upload', 'encode', 'readback', 'merge', 'track'];

/** Opaque RGBA of any size, tiled from photos at their own scale, so that detail per pixel stays a photo's. */
export function mosaic(photos: RawImage[], width: number, height: number, offset = 0): RawImage & { data: Uint8Array } {
  const tileHeight = Math.min(...photos.map((photo) => photo.height));
  const data = new Uint8Array(4 * width * height).fill(255);
  for (let y = 0; y < height; y++) {
    const band = Math.floor(y / tileHeight);
    for (let left = -offset, tile = band; left < width; left += photos[tile++ % photos.length].width) {
      const photo = photos[tile % photos.length];
      const channels = photo.data.length / (photo.width * photo.height);
      const row = (y % tileHeight) + ((band * 37) % (photo.height - tileHeight + 1));
      for (let x = Math.max(left, 0); x < Math.min(left + photo.width, width); x++) {
        const from = (row * photo.width + x - left) * channels;
        for (let channel = 0; channel < 3; channel++) data[4 * (y * width + x) + channel] = photo.data[from + channel];
      }
    }
  }
  return { data, width, height };
}

export function median(values: number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}

/** Warms up for half the budget, then gives the median of at least three runs, in milliseconds. */
export async function time(action: () => unknown, budgetMs = 600): Promise<number> {
  let times: number[] = [];
  for (const [least, span] of [
    [1, budgetMs / 2],
    [3, budgetMs],
  ]) {
    times = [];
    for (const end = performance.now() + span; times.length < least || performance.now() < end; ) {
      const start = performance.now();
      await action();
      times.push(performance.now() - start);
    }
  }
  return median(times);
}

/** Milliseconds per image when `segmentMany` overlaps them. */
export async function timeSegmentMany(
  segmenter: Segmenter,
  image: RawImage,
  options: SegmentOptions,
  frames = 8,
): Promise<number> {
  const all = async (): Promise<void> => {
    for await (const _ of segmenter.segmentMany(Array(frames).fill(image), options));
  };
  return (await time(all)) / frames;
}

/** The profile of the run whose time in JavaScript is the median of five. */
export async function typicalProfile(segmenter: Segmenter, image: RawImage, options: SegmentOptions): Promise<Profile> {
  const profiles: Profile[] = [];
  for (let run = 0; run < 5; run++)
    profiles.push((await segmenter.segment(image, { ...options, profile: true })).profile as Profile);
  return profiles.sort((one, other) => one.hostMs - other.hostMs)[2];
}

export function shaderMs({ stages }: Profile): number {
  return Object.entries(stages).reduce(
    (sum, [stage, milliseconds]) => sum + (HOST_STAGES.includes(stage) ? 0 : milliseconds),
    0,
  );
}

export async function sameLabels(
  one: Segmenter,
  other: Segmenter,
  image: RawImage,
  options: SegmentOptions,
): Promise<boolean> {
  const [first, second] = [await one.segment(image, options), await other.segment(image, options)];
  return first.labels.every((label, pixel) => label === second.labels[pixel]);
}
