// Runs in a page or a worker. Each export returns plain data for a test to judge.
import { createSegmenter, drawRegions, forEachVideoFrame, slic } from '../../dist/index.js';
import { createRenderer } from '../../dist/render.js';
import { differences, patches, runChecksums } from './synthetic.js';
import { gather, lowerLimit } from './tiles.js';

const BACKENDS = ['webgpu', 'cpu'];
const coffeeUrl = '/demo/photos/coffee.jpg';

function canvasOf({ data, width, height }, canvas = document.createElement('canvas')) {
  Object.assign(canvas, { width, height });
  canvas.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(data), width, height), 0, 0);
  return canvas;
}

export async function checksums(backend, perMethod) {
  return runChecksums(await createSegmenter({ backend }), perMethod);
}

export function checksumsInWorker(...parameters) {
  const code = `import(${JSON.stringify(import.meta.url)}).then((module) => module.checksums(...${JSON.stringify(parameters)})).then(postMessage, (error) => postMessage(String(error)))`;
  const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })), { type: 'module' });
  return new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
}

export async function photoDifferences(methods) {
  const blob = await (await fetch(coffeeUrl)).blob();
  const bitmap = await createImageBitmap(blob, 150, 20, 300, 220);
  const found = {};
  for (const method of methods) {
    const [onGpu, onCpu] = await Promise.all(BACKENDS.map((backend) => slic(bitmap, { method, backend })));
    found[method] = differences(onGpu.labels, onCpu.labels);
  }
  return found;
}

/** For each kind of source: how many labels differ between the backends, and from those of the plain pixels. */
export async function sourceDifferences(translucent) {
  const padded = patches(120, 90, { channels: 4 });
  const opaque = { ...padded, data: padded.data.map((value, at) => (at % 4 === 3 ? 255 : value)) };
  const image = translucent ? padded : opaque;
  const canvas = canvasOf(image);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  const frame = new VideoFrame(padded.data, { format: 'RGBX', codedWidth: 120, codedHeight: 90, timestamp: 0 });
  const sources = {
    imageData: () => [new ImageData(new Uint8ClampedArray(image.data), 120, 90), image],
    canvas: () => [canvas, image],
    offscreen: () => [canvasOf(image, new OffscreenCanvas(1, 1)), image],
    bitmap: async () => [await createImageBitmap(canvas), image],
    blob: () => [blob, image],
    // Not yet loaded, and laid out at another size.
    img: () => [Object.assign(new Image(30, 20), { src: URL.createObjectURL(blob) }), image],
    videoFrame: () => [frame, opaque],
  };
  const found = {};
  for (const [name, make] of Object.entries(sources)) {
    const [source, same] = await make();
    const results = await Promise.all([
      ...BACKENDS.map((backend) => slic(source, { backend })),
      slic(same, { backend: 'cpu' }),
    ]);
    found[name] = [0, 2].map((other) => differences(results[1].labels, results[other].labels));
  }
  return { found, frameIsOpen: frame.format !== null };
}

/** For frames with padding bytes, YUV planes, a crop or a scale: the size, and the labels that differ between backends. */
export async function unusualFrames() {
  const { data } = patches(64, 48, { channels: 4 });
  const visibleRect = { x: 8, y: 4, width: 40, height: 30 };
  const found = {};
  for (const format of ['RGBX', 'I420']) {
    for (const [name, init] of Object.entries({
      whole: {},
      cropped: { visibleRect },
      scaled: { visibleRect, displayWidth: 80, displayHeight: 60 },
    })) {
      const frame = new VideoFrame(
        new VideoFrame(data, { format, codedWidth: 64, codedHeight: 48, timestamp: 0 }),
        init,
      );
      const [onGpu, onCpu] = await Promise.all(BACKENDS.map((backend) => slic(frame, { backend, superpixels: 20 })));
      found[`${format} ${name}`] = [onGpu.width, differences(onGpu.labels, onCpu.labels)];
    }
  }
  return found;
}

/** Redraws a canvas straight after each call. */
export async function redrawnCanvas(backend) {
  const canvas = document.createElement('canvas');
  const images = [1, 2, 3].map((seed) => patches(80, 60, { channels: 4, seed }));
  const results = await Promise.all(images.map((image) => slic(canvasOf(image, canvas), { backend })));
  return Promise.all(
    images.map(async (image, index) =>
      differences(results[index].labels, (await slic(image, { backend: 'cpu' })).labels),
    ),
  );
}

export async function unreadableSources() {
  const closed = await createImageBitmap(new ImageData(4, 4));
  closed.close();
  const sources = [
    document.createElement('video'),
    Object.assign(new Image(), { src: 'data:,' }),
    closed,
    new Blob(['text']),
  ];
  return Promise.all(
    sources.map((source) =>
      slic(source).then(
        () => 'read',
        (error) => error.code,
      ),
    ),
  );
}

/** Drives a camera with a slow callback, and aborts after four frames. */
export async function cameraFrames() {
  const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 160, height: 120 } });
  const controller = new AbortController();
  const seen = { calls: 0, dropped: 0, overlaps: 0, differences: 0 };
  let busy = false;
  const onFrame = async (video, { dropped }) => {
    seen.overlaps += +busy;
    busy = true;
    const [onGpu, onCpu] = await Promise.all(BACKENDS.map((backend) => slic(video, { backend, superpixels: 30 })));
    seen.differences += differences(onGpu.labels, onCpu.labels);
    seen.dropped += dropped;
    await new Promise((resolve) => setTimeout(resolve, 300));
    busy = false;
    if (++seen.calls === 4) controller.abort();
  };
  await forEachVideoFrame(stream, onFrame, { signal: controller.signal });
  const failure = await forEachVideoFrame(stream, () => Promise.reject(new Error('mine'))).catch(
    (error) => error.message,
  );
  return { ...seen, busy, failure, track: stream.getTracks()[0].readyState };
}

export function videoHelperError(options) {
  return forEachVideoFrame(document.createElement('video'), () => {}, options).catch(String);
}

/** Blocks the page in each call, then stops the track. Gives each call's `dropped`, once the helper has settled. */
export async function blockedThenStopped(throughElement) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 160, height: 120 } });
  const video = Object.assign(document.createElement('video'), { muted: true, srcObject: stream });
  if (throughElement) await video.play();
  const drops = [];
  await forEachVideoFrame(throughElement ? video : stream, (_, { dropped }) => {
    if (drops.push(dropped) === 4) stream.getTracks()[0].stop();
    else for (const end = performance.now() + 300; performance.now() < end; );
  });
  return drops;
}

/** What the helper passes on when two frames are presented before the video can be read, and `event` follows. */
export async function earlyFrames(event) {
  let present;
  const video = Object.defineProperties(document.createElement('video'), {
    readyState: { value: HTMLMediaElement.HAVE_METADATA, writable: true },
    requestVideoFrameCallback: {
      value(callback) {
        present = callback;
        return 1;
      },
    },
  });
  const calls = [];
  const done = forEachVideoFrame(video, ({ readyState }, info) => calls.push({ readyState, ...info }), {
    signal: AbortSignal.timeout(0),
  });
  for (const mediaTime of [1, 2]) present(0, { mediaTime, presentedFrames: 10 + mediaTime });
  video.readyState = HTMLMediaElement.HAVE_CURRENT_DATA;
  for (const type of [event, 'canplay']) {
    video.dispatchEvent(new Event(type));
    calls.push(type);
  }
  await done;
  return calls;
}

/** Whether the page got turns while a 40 MP canvas was segmented, and could abort. */
export async function largeImage() {
  const canvas = new OffscreenCanvas(8000, 5000);
  canvas.getContext('2d').drawImage(await createImageBitmap(await (await fetch(coffeeUrl)).blob()), 0, 0, 8000, 5000);
  const { count, width } = await slic(canvas, { backend: 'cpu' });
  // Only a timer stops this one, which would otherwise run a thousand iterations.
  const controller = new AbortController();
  const onProgress = () => setTimeout(() => controller.abort());
  const options = { backend: 'cpu', method: 'slic', iterations: 1000, signal: controller.signal, onProgress };
  return { count, width, aborted: await slic(canvas, options).catch((error) => error.name) };
}

/** Draws to a canvas on the GPU, and counts the bytes that differ from the CPU's drawing. */
export async function canvasRendering() {
  const image = patches(96, 64, { channels: 4 });
  for (let at = 3; at < image.data.length; at += 4) image.data[at] = 255;
  const source = canvasOf(image);
  const segmenter = await createSegmenter({ backend: 'webgpu' });
  const canvas = new OffscreenCanvas(96, 64);
  const context = canvas.getContext('webgpu');
  context.configure({ device: segmenter.device, format: navigator.gpu.getPreferredCanvasFormat() });
  const style = { fill: 'mean', boundaries: true, centers: true };
  const result = await segmenter.segmentToBuffer(source, { superpixels: 20 });
  createRenderer(segmenter.device).draw(context.getCurrentTexture(), result, source, style);
  const reader = new OffscreenCanvas(96, 64).getContext('2d');
  reader.drawImage(canvas, 0, 0);
  return differences(
    reader.getImageData(0, 0, 96, 64).data,
    drawRegions(await segmenter.segment(image, { superpixels: 20 }), image, style).data,
  );
}

/** Labels that differ from the untiled ones: of a canvas that is read by windows, and of one that passes a device's limits. */
export async function tiledDifferences() {
  const canvas = canvasOf(patches(130, 700, { channels: 4 }));
  const { width, height } = canvas;
  const context = canvas.getContext('2d');
  const options = { regionSize: 44 };
  const whole = await slic(canvas, { ...options, backend: 'cpu' });
  const read = (window) => context.getImageData(window.left, window.top, window.width, window.height);
  const segmenter = await createSegmenter({ backend: 'webgpu' });
  const tiled = await gather(await segmenter.segmentTiles({ width, height, read }, { ...options, tileSize: 256 }));
  lowerLimit(segmenter.device, 2 ** 18);
  const small = await slic(canvas, { ...options, backend: 'webgpu', device: segmenter.device });
  return [tiled, small].map(({ labels }) => differences(labels, whole.labels));
}
