import { evaluate, type RawImage, type Segmenter } from 'webgpu-slic';
import { withNoise } from './noise.js';

const PAN_FRAMES = 40;
const PAN_STEP = 2;

function columnsOf({ data, width, height }: RawImage, left: number, kept: number): RawImage {
  const channels = data.length / (width * height);
  const cropped = new Uint8Array(kept * height * channels);
  for (let y = 0; y < height; y++)
    cropped.set(
      data.subarray((y * width + left) * channels, (y * width + left + kept) * channels),
      y * kept * channels,
    );
  return { data: cropped, width: kept, height };
}

/** Undersegmentation error of the last frame: warm, then cold. */
async function errorsAfter(segmenter: Segmenter, frames: RawImage[], truths: RawImage[]): Promise<number[]> {
  segmenter.reset();
  for (const frame of frames.slice(0, -1)) await segmenter.segment(frame, { regionSize: 20, warmStart: true });
  const errors: number[] = [];
  for (const warmStart of [true, false]) {
    errors.push(
      evaluate(await segmenter.segment(frames[frames.length - 1], { regionSize: 20, warmStart }), truths)
        .undersegmentationError,
    );
  }
  return errors;
}

/** Warm and cold errors after a pan, then on the second frame after a cut from the picture's own bytes reversed. */
export async function videoErrors(segmenter: Segmenter, image: RawImage, truths: RawImage[]): Promise<number[]> {
  const travel = PAN_FRAMES * PAN_STEP;
  const view = (whole: RawImage, left: number): RawImage => columnsOf(whole, left, image.width - travel);
  const pan = Array.from({ length: PAN_FRAMES + 1 }, (_, frame) => view(image, PAN_STEP * frame));
  const other = { ...image, data: image.data.toReversed() };
  const cut = [other, other, image, image].map((frame, seed) => withNoise(frame, 3, seed));
  return [
    ...(await errorsAfter(
      segmenter,
      pan,
      truths.map((truth) => view(truth, travel)),
    )),
    ...(await errorsAfter(segmenter, cut, truths)),
  ];
}
