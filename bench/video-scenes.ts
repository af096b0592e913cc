// Videos made from still pictures, whose true motion is known.
import type { RawImage } from 'webgpu-slic';
import { withNoise } from './noise.js';

/** From one frame to the next: pixels of pan, the zoom's gain, and radians of turn. */
export interface CameraMove {
  pan?: [number, number];
  zoom?: number;
  turn?: number;
}

export interface VideoFrame {
  image: RawImage;
  /** For each pixel, x and y to where it was in the frame before. */
  flow: Float32Array;
}

const SENSOR_NOISE = 3;
export const DISC_RADIUS = 55;

/** Where a pixel of some frame lies in the picture. */
function viewOf({ width, height }: RawImage, { pan = [0, 0], zoom = 1, turn = 0 }: CameraMove, frame: number) {
  const [cosine, sine] = [Math.cos, Math.sin].map((part) => part(turn * frame) / zoom ** frame);
  return (x: number, y: number): [number, number] => [
    width / 2 + cosine * (x - width / 2) - sine * (y - height / 2) + pan[0] * frame,
    height / 2 + sine * (x - width / 2) + cosine * (y - height / 2) + pan[1] * frame,
  ];
}

/** The picture is mirrored without end. */
function mirrored(place: number, size: number): number {
  const folded = ((place % (2 * size)) + 2 * size) % (2 * size);
  return folded < size ? folded : 2 * size - 1 - folded;
}

/** A map of labels, as one frame shows it. */
export function truthAt(truth: RawImage, move: CameraMove, frame: number): RawImage {
  const { data, width, height } = truth;
  const view = viewOf(truth, move, frame);
  const channels = data.length / (width * height);
  const labels = new Uint16Array(width * height).map((_, pixel) => {
    const [x, y] = view(pixel % width, Math.floor(pixel / width));
    return data[channels * (mirrored(Math.round(y), height) * width + mirrored(Math.round(x), width))];
  });
  return { data: labels, width, height };
}

/** One noisy frame of an RGB or RGBA picture under a moving camera. `paste` may draw over it first. */
export function filmed(
  picture: RawImage,
  move: CameraMove,
  frame: number,
  paste?: (data: Uint8ClampedArray) => void,
): VideoFrame {
  const { data, width, height } = picture;
  const channels = data.length / (width * height);
  const view = viewOf(picture, move, frame);
  const before = viewOf(picture, { ...move, pan: [0, 0] }, 1);
  const [panX, panY] = move.pan ?? [0, 0];
  const colors = new Uint8ClampedArray(3 * width * height);
  const flow = new Float32Array(2 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const column = pixel % width;
    const row = (pixel - column) / width;
    const [x, y] = view(column, row);
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const [west, east] = [channels * mirrored(left, width), channels * mirrored(left + 1, width)];
    const [north, south] = [channels * width * mirrored(top, height), channels * width * mirrored(top + 1, height)];
    for (let channel = 0; channel < 3; channel++) {
      const upper = data[north + west + channel] * (left + 1 - x) + data[north + east + channel] * (x - left);
      const lower = data[south + west + channel] * (left + 1 - x) + data[south + east + channel] * (x - left);
      colors[3 * pixel + channel] = upper * (top + 1 - y) + lower * (y - top);
    }
    // Exact unless the camera pans while it zooms or turns.
    const [lastX, lastY] = before(column, row);
    flow[2 * pixel] = lastX + panX - column;
    flow[2 * pixel + 1] = lastY + panY - row;
  }
  paste?.(colors);
  return { image: withNoise({ data: colors, width, height }, SENSOR_NOISE, frame), flow };
}

/** A disc from the middle of `texture` moves 5 pixels right each frame, over a picture that moves 3 left. */
export function discFrame(picture: RawImage, texture: RawImage, frame: number): { image: RawImage; disc: Uint8Array } {
  const { width, height } = picture;
  const disc = new Uint8Array(width * height);
  const { image } = filmed(picture, { pan: [3, 0] }, frame, (colors) => {
    for (let y = -DISC_RADIUS; y <= DISC_RADIUS; y++) {
      for (let x = -DISC_RADIUS; x <= DISC_RADIUS; x++) {
        if (Math.hypot(x, y) > DISC_RADIUS) continue;
        const pixel = ((height >> 1) + y) * width + (width >> 1) - 50 + 5 * frame + x;
        const from = 3 * (((texture.height >> 1) + y) * texture.width + (texture.width >> 1) + x);
        colors.set(texture.data.subarray(from, from + 3), 3 * pixel);
        disc[pixel] = 1;
      }
    }
  });
  return { image, disc };
}
