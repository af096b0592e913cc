// How well ids and origins follow a video.
import type { Segmentation } from 'webgpu-slic';

/** For each pixel, the one that a flow leads back to, or -1 outside the frame. */
export function sourcesOf(flow: Float32Array, width: number, height: number): Int32Array {
  return new Int32Array(width * height).map((_, pixel) => {
    const x = Math.round((pixel % width) + flow[2 * pixel]);
    const y = Math.round(Math.floor(pixel / width) + flow[2 * pixel + 1]);
    return x < 0 || y < 0 || x >= width || y >= height ? -1 : y * width + x;
  });
}

/** The share of pixels whose id is not that of their source. Those with no source do not count. */
export function changedAlong(sources: Int32Array, result: Segmentation, last: Segmentation): number {
  let [changed, seen] = [0, 0];
  sources.forEach((source, pixel) => {
    if (source < 0) return;
    seen++;
    changed += +(result.ids?.[result.labels[pixel]] !== last.ids?.[last.labels[source]]);
  });
  return changed / seen;
}

/** 1 for each label that lies mostly in a mask. */
export function labelsIn({ labels, count }: Segmentation, mask: Uint8Array): Uint8Array {
  const votes = new Int32Array(count);
  for (let pixel = 0; pixel < labels.length; pixel++) votes[labels[pixel]] += mask[pixel] ? 1 : -1;
  return Uint8Array.from(votes, (vote) => +(vote > 0));
}

export function carried({ origins = new Int32Array(0) }: Segmentation, values: Uint8Array): Uint8Array {
  return Uint8Array.from(origins, (origin) => values[origin] ?? 0);
}

/** Intersection over union. */
export function overlap(isSelected: (pixel: number) => unknown, mask: Uint8Array): number {
  let [both, either] = [0, 0];
  mask.forEach((inside, pixel) => {
    both += +!!(inside && isSelected(pixel));
    either += +!!(inside || isSelected(pixel));
  });
  return both / either;
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
