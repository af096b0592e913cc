import { checkType, kindOf } from '../base/errors.js';
import { hasRoom } from '../base/job-queue.js';
import type { Size } from '../base/options.js';
import type { ImageSource, RawImage, Samples } from '../base/types.js';
import { isDrawable } from '../input/browser-image.js';
import { copyOf } from '../input/raw-image.js';

export type Images = Iterable<ImageSource> | AsyncIterable<ImageSource>;

/** An image of unknown size, such as a Blob, counts as a large frame. */
const UNKNOWN_PIXELS = 2 ** 23;

/**
 * Yields `segment` of each image, in order. It reads ahead only as far as jobs may overlap, and gives a
 * finished result at once, even while a slow source has not yet produced the next image.
 */
export async function* inOrder<Result>(
  images: Images,
  segment: (image: ImageSource) => Promise<Result>,
): AsyncGenerator<Result, void, void> {
  const iterable = images as Partial<Iterable<ImageSource> & AsyncIterable<ImageSource>> | undefined;
  const iterator = iterable?.[Symbol.asyncIterator]?.() ?? iterable?.[Symbol.iterator]?.();
  checkType('images', images, !!iterator, 'an iterable or async iterable of images');
  const source = iterator as NonNullable<typeof iterator>;

  const running: { result: Promise<Result>; pixels: number }[] = [];
  let load = 0;
  let lastPixels = 0;
  let exhausted = false;
  let closed = false;
  let reading: Promise<void> | undefined;
  const start = (result: Promise<Result>, pixels: number): void => {
    // A failure surfaces in its turn, after the results before it.
    result.catch(() => {});
    running.push({ result, pixels });
    load += pixels;
  };
  const readAhead = async (): Promise<void> => {
    try {
      while (!closed && !exhausted && hasRoom(running.length, load, lastPixels)) {
        const pending = source.next();
        const step = 'then' in pending ? await pending : pending;
        exhausted = !!step.done;
        if (step.done || closed) return;
        const { width = 0, height = 0, depth } = (step.value ?? {}) as Partial<Size>;
        lastPixels = width * height * (Number(depth) || 1) || UNKNOWN_PIXELS;
        start(segment(step.value), lastPixels);
        arrived();
      }
    } catch (error) {
      exhausted = true;
      start(Promise.reject(error), 0);
    }
  };
  let arrived = (): void => {};

  try {
    while (running.length > 0 || !exhausted) {
      const arrival = new Promise<void>((resolve) => {
        arrived = resolve;
      });
      reading ??= readAhead().then(() => {
        reading = undefined;
        arrived();
      });
      if (running.length === 0) await arrival;
      if (running.length === 0) continue;
      const result = await running[0].result;
      load -= running.splice(0, 1)[0].pixels;
      yield result;
    }
  } finally {
    closed = true;
    // A source that is still producing is closed when it answers; waiting for that could hang.
    const closing = exhausted ? undefined : Promise.resolve(source.return?.());
    if (reading) closing?.catch(() => {});
    else await closing;
  }
}

/** A generator may refill one array for every image, while earlier ones are still being read. This copies each. */
export function onCopies<Result>(
  segment: (image: ImageSource) => Promise<Result>,
): (image: ImageSource) => Promise<Result> {
  const spare: Samples[] = [];
  return (image) => {
    const { data: given, width, height, colorSpace, mask } = (image ?? {}) as RawImage;
    if (!ArrayBuffer.isView(given) || !given.length || isDrawable(image)) return segment(image);
    const used = spare.pop();
    const fits = used?.length === given.length && kindOf(used) === kindOf(given);
    if (fits) used.set(given);
    const data = fits ? used : copyOf(given);
    // ImageData's fields are getters, which a spread leaves out.
    const copy = { ...(image as RawImage), data, width, height, colorSpace, mask: mask && copyOf(mask) };
    return segment(copy).finally(() => spare.push(data));
  };
}

/** Gives every result in `out`. Jobs overlap, so each writes to an array of its own first, and those are reused. */
export async function* throughOut<Result extends { labels: Int32Array }>(
  out: Int32Array,
  results: (nextArray: () => Int32Array) => AsyncGenerator<Result, void, void>,
): AsyncGenerator<Result, void, void> {
  const spare: Int32Array[] = [];
  for await (const result of results(() => spare.pop() ?? new Int32Array(out.length))) {
    out.set(result.labels);
    spare.push(result.labels);
    yield { ...result, labels: out };
  }
}
