// 1080p scenes with ground truth. BSDS500's own pictures are too small to reach the lattice steps that cameras do.
import sharp from 'sharp';
import type { RawImage } from 'webgpu-slic';
import type { Annotated } from './dataset.js';
import { withNoise } from './noise.js';

export interface Scene {
  kind: 'mosaic' | 'enlarged';
  image: RawImage;
  truths: Int32Array[];
}

/** Each scene is a window on four times a picture's size. Its odd place keeps the joins off any lattice. */
const WINDOW = { left: 3, top: 101, width: 1920, height: 1080 };
const SCALE = 4;
const ANNOTATORS = 3;
const SENSOR_NOISE = 2;
/** Blur of an enlarged truth's outlines, in the picture's pixels. */
const TRUTH_SIGMA = 0.73;
/** More than the segments of any truth. */
const SEGMENTS_PER_TILE = 1000;

const sizeOf = ({ width, height }: RawImage): number[] => [Math.max(width, height), Math.min(width, height)];

/** The pixel at (x, y) once a portrait is turned on its side. */
function pixelAt({ width, height }: RawImage, x: number, y: number): number {
  return width > height ? y * width + x : x * width + y;
}

function paintWindow<Data extends Uint8Array | Int32Array>(
  data: Data,
  sampleAt: (x: number, y: number, channel: number) => number,
): Data {
  const channels = data.length / (WINDOW.width * WINDOW.height);
  for (let y = 0, at = 0; y < WINDOW.height; y++) {
    for (let x = 0; x < WINDOW.width; x++) {
      for (let channel = 0; channel < channels; channel++)
        data[at++] = sampleAt(x + WINDOW.left, y + WINDOW.top, channel);
    }
  }
  return data;
}

function paintTruths(labelAt: (annotator: number, x: number, y: number) => number): Int32Array[] {
  return Array.from({ length: ANNOTATORS }, (_, annotator) =>
    paintWindow(new Int32Array(WINDOW.width * WINDOW.height), (x, y) => labelAt(annotator, x, y)),
  );
}

/** Sixteen pictures side by side, with their fine detail. */
function mosaic(tiles: Annotated[]): Scene {
  const [width, height] = sizeOf(tiles[0].image);
  const tileAt = (x: number, y: number): number => Math.floor(y / height) * SCALE + Math.floor(x / width);
  const data = paintWindow(new Uint8Array(3 * WINDOW.width * WINDOW.height), (x, y, channel) => {
    const { image } = tiles[tileAt(x, y)];
    return image.data[3 * pixelAt(image, x % width, y % height) + channel];
  });
  const truths = paintTruths((annotator, x, y) => {
    const truth = tiles[tileAt(x, y)].truths[annotator];
    return SEGMENTS_PER_TILE * tileAt(x, y) + truth.data[pixelAt(truth, x % width, y % height)];
  });
  return { kind: 'mosaic', image: { data, width: WINDOW.width, height: WINDOW.height }, truths };
}

/** The segment that holds most of the neighbourhood of a point, which is given in enlarged pixels. */
function smoothLabel(truth: RawImage, ...point: number[]): number {
  const [width, height] = sizeOf(truth);
  const [x, y] = point.map((place) => (place + 0.5) / SCALE - 0.5);
  const shares = new Map<number, number>();
  for (let row = Math.max(Math.floor(y) - 1, 0); row < Math.min(y + 2, height); row++) {
    for (let column = Math.max(Math.floor(x) - 1, 0); column < Math.min(x + 2, width); column++) {
      const label = truth.data[pixelAt(truth, column, row)];
      const weight = Math.exp(-((column - x) ** 2 + (row - y) ** 2) / (2 * TRUTH_SIGMA ** 2));
      shares.set(label, (shares.get(label) ?? 0) + weight);
    }
  }
  return [...shares].reduce((best, each) => (each[1] > best[1] ? each : best))[0];
}

function enlargedLabel(truth: RawImage, x: number, y: number): number {
  const [column, row] = [Math.floor(x / SCALE), Math.floor(y / SCALE)];
  const own = truth.data[pixelAt(truth, column, row)];
  const last = Math.max(truth.width, truth.height) - 1;
  for (let near = 0; near < 9; near++) {
    const nearColumn = Math.min(Math.max(column + (near % 3) - 1, 0), last);
    if (truth.data[pixelAt(truth, nearColumn, row + Math.floor(near / 3) - 1)] !== own) return smoothLabel(truth, x, y);
  }
  return own;
}

/** One picture at four times its size, with sensor noise, as a camera gives it. */
async function enlarged({ image, truths }: Annotated, seed: number): Promise<Scene> {
  const size = { width: SCALE * image.width, height: SCALE * image.height };
  const raw = { width: image.width, height: image.height, channels: 3 } as const;
  const large = { ...size, data: await sharp(image.data, { raw }).resize(size).raw().toBuffer() };
  const data = paintWindow(new Uint8Array(4 * WINDOW.width * WINDOW.height), (x, y, channel) =>
    channel < 3 ? large.data[3 * pixelAt(large, x, y) + channel] : 255,
  );
  return {
    kind: 'enlarged',
    image: withNoise({ data, width: WINDOW.width, height: WINDOW.height }, SENSOR_NOISE, seed),
    truths: paintTruths((annotator, x, y) => enlargedLabel(truths[annotator], x, y)),
  };
}

/** From the first 96 pictures: a mosaic of each sixteen, and every eighth enlarged. */
export async function makeScenes(pictures: Annotated[]): Promise<Scene[]> {
  const count = Math.min(pictures.length, 96);
  const scenes: Scene[] = [];
  for (let first = 0; first + SCALE * SCALE <= count; first += SCALE * SCALE)
    scenes.push(mosaic(pictures.slice(first, first + SCALE * SCALE)));
  for (let index = 0; index < count; index += 8) scenes.push(await enlarged(pictures[index], index + 1));
  return scenes;
}
