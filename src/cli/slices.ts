// A volume's three middle slices, side by side and in true proportions.

import { asBytes, newSamples } from '../input/raw-image.js';
import { type RgbaImage, toRgba } from '../regions/rgba.js';
import { regionStats } from '../regions/stats.js';
import { drawRegions } from '../render/draw.js';
import { drawnRange } from './overview.js';
import type { Rows, Scene } from './scene.js';

export type Fill = 'none' | 'mean';

/** Bounds on the drawn length of the volume's longest side, in pixels. */
const LEAST_SIDE = 640;
const MOST_SIDE = 2048;
const GAP = 8;

interface Axis {
  size: number;
  /** From one voxel to the next, in the array. */
  stride: number;
  /** In the unit of the spacing. */
  length: number;
  /** The axis of the world that it runs nearest to, and whether it runs against it. */
  world: number;
  isReversed: boolean;
}

interface Slice {
  across: Axis;
  down: Axis;
  /** Each pixel's place in the volume. */
  voxels: Int32Array;
}

/** In the order of the world's axes. */
function axesOf({ width, height, depth = 1, spacing, affine }: Scene): Axis[] {
  const axes = [width, height, depth].map((size, axis): Axis => {
    const step = [0, 1, 2].map((world) => (affine ? affine.matrix[world][axis] : +(world === axis)));
    const world = step.map(Math.abs).indexOf(Math.max(...step.map(Math.abs)));
    const stride = [1, width, width * height][axis];
    return { size, stride, length: size * (spacing?.[axis] ?? 1), world, isReversed: step[world] < 0 };
  });
  return axes.sort((a, b) => a.world - b.world);
}

/** A NIfTI file's world runs right, to the front and up, and the last two are drawn upwards. A stack's rows run down. */
function middleSlices([x, y, z]: Axis[], runsUp: boolean): Slice[] {
  const offset = ({ size, stride }: Axis, at: number, flip: boolean): number => stride * (flip ? size - 1 - at : at);
  return [
    [x, y, z],
    [x, z, y],
    [y, z, x],
  ].map(([across, down, through]) => ({
    across,
    down,
    voxels: new Int32Array(across.size * down.size).map(
      (_, pixel) =>
        offset(across, pixel % across.size, across.isReversed) +
        offset(down, Math.floor(pixel / across.size), down.isReversed !== runsUp) +
        offset(through, through.size >> 1, false),
    ),
  }));
}

/** Every voxel of the slices as one column of colours, so that all three are scaled alike. */
function colorsOf(scene: Scene, { labels, image }: Rows, voxels: Int32Array, fill: Fill): Int32Array {
  const { channels } = image;
  const { count, samples } = scene;
  const data = newSamples(image.data, voxels.length * channels);
  for (let at = 0; at < data.length; at++)
    data[at] = image.data[voxels[Math.floor(at / channels)] * channels + (at % channels)];
  const size = { width: 1, height: voxels.length };
  const column = { ...size, data, channels, alpha: image.alpha, colorSpace: image.colorSpace };
  const result = { ...size, count, labels: voxels.map((voxel) => labels[voxel]) };
  const range = drawnRange({ result, image: column, samples });
  const colors = new Int32Array(toRgba(column, { ...samples, range }, result).data.buffer);
  if (fill === 'none' || count === 0) return colors;

  const { width, height, depth } = scene;
  const { means } = regionStats({ labels, count, width, height, depth }, image);
  const paints = new Int32Array(toRgba({ ...column, data: means, height: count }, { ...samples, range }).data.buffer);
  return colors.map((color, pixel) => (result.labels[pixel] < 0 ? color : paints[result.labels[pixel]]));
}

/** With `'mean'`, a region has the mean of all its voxels, and no boundary. */
export function drawSlices(scene: Scene, rows: Rows, fill: Fill): RgbaImage {
  const axes = axesOf(scene);
  const longest = Math.max(...axes.map(({ length }) => length));
  const finest = Math.min(...axes.map(({ length, size }) => length / size));
  const zoom = Math.min(Math.max(longest / finest, LEAST_SIDE), MOST_SIDE) / longest;
  const drawnLength = ({ length }: Axis): number => Math.max(Math.round(length * zoom), 1);

  const slices = middleSlices(axes, !!scene.affine);
  const allVoxels = Int32Array.from(slices.flatMap(({ voxels }) => [...voxels]));
  const colors = colorsOf(scene, rows, allVoxels, fill);
  const width = slices.reduce((sum, { across }) => sum + drawnLength(across) + GAP, -GAP);
  const height = Math.max(...slices.map(({ down }) => drawnLength(down)));
  const data = new Uint8ClampedArray(4 * width * height);
  let [first, left] = [0, 0];
  for (const { across, down, voxels } of slices) {
    const size = { width: across.size, height: down.size };
    const panel = drawRegions(
      { ...size, count: scene.count, labels: voxels.map((voxel) => rows.labels[voxel]) },
      { ...size, data: asBytes(colors.subarray(first, first + voxels.length)) },
      { width: drawnLength(across), height: drawnLength(down), boundaries: fill === 'none' },
    );
    const top = (height - panel.height) >> 1;
    for (let row = 0; row < panel.height; row++)
      data.set(
        panel.data.subarray(4 * row * panel.width, 4 * (row + 1) * panel.width),
        4 * ((top + row) * width + left),
      );
    first += voxels.length;
    left += panel.width + GAP;
  }
  return { data, width, height, channels: 4 };
}
