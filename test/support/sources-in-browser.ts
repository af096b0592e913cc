// Runs in a page. Takes each kind of browser source through every call that reads one.
import { createSegmenter, drawRegions, toRawImage } from '../../dist/index.js';
import { createRenderer } from '../../dist/render.js';
import { differences, paint, QUARTERS, quarters } from './synthetic.js';

const gpu = await createSegmenter({ backend: 'webgpu' });
const cpu = await createSegmenter({ backend: 'cpu' });
const { device } = gpu;
const renderer = createRenderer(device);
const options = { superpixels: 30, connectivity: false };
const plain = { boundaries: false };

function canvasOf({ data, width, height }, colorSpace = 'srgb') {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d', { colorSpace }).putImageData(new ImageData(new Uint8ClampedArray(data), width, height), 0, 0);
  return canvas;
}

function frameOf(init, format = 'RGBA', { data } = quarters()) {
  return new VideoFrame(new VideoFrame(data, { format, codedWidth: 64, codedHeight: 48, timestamp: 0 }), init);
}

async function imgOf(attributes) {
  const img = Object.assign(new Image(30, 20), attributes);
  await img.decode();
  return img;
}

async function shown(attributes) {
  const video = Object.assign(document.createElement('video'), { muted: true, ...attributes });
  await Promise.all([video.play(), new Promise((resolve) => video.requestVideoFrameCallback(resolve))]);
  video.pause();
  return video;
}

const blobOf = async (url) => (await fetch(url)).blob();
const wide = () => canvasOf(quarters(), 'display-p3');
const padded = () => quarters(64, 48, (x) => 4 * x);

/** `files` has the URLs of a JPEG with an EXIF turn, and of one in Display P3. */
const SOURCES = {
  'img with a density': async () =>
    imgOf({ srcset: `${URL.createObjectURL(await canvasOf(quarters()).convertToBlob())} 2x` }),
  'turned img': (files) => imgOf({ src: files.turned }),
  'turned img with a density': (files) => imgOf({ srcset: `${files.turned} 2x` }),
  'turned blob': (files) => blobOf(files.turned),
  'P3 img': (files) => imgOf({ src: files.wide }),
  'P3 blob': (files) => blobOf(files.wide),
  'P3 bitmap': async (files) => createImageBitmap(await blobOf(files.wide)),
  'P3 canvas': wide,
  'P3 ImageData': () => wide().getContext('2d').getImageData(0, 0, 64, 48),
  'translucent P3 canvas': () =>
    canvasOf(
      quarters(64, 48, (x, y) => (x > 8 && x < 56 ? 5 * y : 255)),
      'display-p3',
    ),
  'straight bitmap': () =>
    createImageBitmap(canvasOf(quarters(64, 48, (x, y) => (x > 8 && x < 56 ? 5 * y : 255))), {
      premultiplyAlpha: 'none',
    }),
  'turned video': () => shown({ src: '/test/browser/videos/rotated.mp4' }),
  'anamorphic video': () => shown({ src: '/test/browser/videos/anamorphic.webm' }),
  'turned frame': () => frameOf({ rotation: 90 }),
  'anamorphic frame': () => frameOf({ displayWidth: 128, displayHeight: 48 }),
  'cropped frame': () => frameOf({ visibleRect: { x: 32, y: 0, width: 32, height: 48 } }),
  'padded frame': () => frameOf({}, 'RGBX', padded()),
  'stretched padded frame': () => frameOf({ displayWidth: 128, displayHeight: 48 }, 'RGBX', padded()),
  'canvas of two tiles': () => canvasOf(quarters(8200, 8)),
};

async function readBack(bytes, record) {
  const buffer = device.createBuffer({ size: bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  record(encoder, buffer);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return buffer.getMappedRange();
}

async function encoded(source, { labels: { byteLength } }) {
  return new Int32Array(
    await readBack(byteLength, (encoder, buffer) =>
      encoder.copyBufferToBuffer(gpu.encode(encoder, source, { superpixels: 30 }).labels, 0, buffer, 0, byteLength),
    ),
  );
}

async function drawn(source, result, style = plain) {
  const { width, height } = result;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [width, height], format: 'rgba8unorm', usage });
  renderer.draw(texture, result, source, style);
  const bytesPerRow = 256 * Math.ceil(width / 64);
  const bytes = new Uint8Array(
    await readBack(bytesPerRow * height, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]),
    ),
  );
  return paint(width, height, 4, (x, y, channel) => bytes[y * bytesPerRow + 4 * x + channel]);
}

/** The letter of each corner's colour, in reading order. A P3 colour that is read as sRGB is over 12 levels off. */
function cornersOf({ data, width, height }) {
  const letterAt = (x, y) =>
    Object.keys(QUARTERS).find((letter) =>
      QUARTERS[letter].every((level, channel) => Math.abs(data[4 * (y * width + x) + channel] - level) <= 12),
    ) ?? '?';
  return [1, height - 2].flatMap((y) => [1, width - 2].map((x) => letterAt(x, y))).join('');
}

/** What `draw` shows, and for each other way in, how many labels differ from the CPU's. */
export async function everyWayIn(name, files) {
  const source = await SOURCES[name](files);
  const result = await cpu.segment(source, options);
  const decoded = source instanceof Blob ? await createImageBitmap(source) : source;
  const picture = await drawn(decoded, result);
  const many = await cpu.segmentMany(new Set([source]), options).next();
  const others = {
    gpu: (await gpu.segment(source, options)).labels,
    many: many.value.labels,
    encode: await encoded(decoded, result),
    pixels: (await cpu.segment(await toRawImage(source), options)).labels,
    tools: (await cpu.segment(drawRegions(result, decoded, plain), options)).labels,
    draw: (await cpu.segment(picture, options)).labels,
  };
  return {
    seen: `${result.width} x ${result.height} ${cornersOf(picture)}`,
    ...Object.fromEntries(Object.entries(others).map(([way, labels]) => [way, differences(labels, result.labels)])),
  };
}

/** Bytes that differ from the CPU's drawing, when a canvas is drawn with a `range`. */
export async function drawnWithRange() {
  const image = quarters();
  const result = await cpu.segment(image);
  const style = { range: [30, 210] };
  return differences((await drawn(canvasOf(image), result, style)).data, drawRegions(result, image, style).data);
}

const outcomeOf = (call) => (async () => call())().catch((error) => error.code ?? String(error));

/** What each call says of an img that may not be read, one that is loading, and a video with no frame. */
export async function refusals(foreignUrl) {
  const foreign = await imgOf({ src: foreignUrl });
  const size = { width: foreign.naturalWidth, height: foreign.naturalHeight };
  const result = { ...size, labels: new Int32Array(size.width * size.height), count: 1 };
  const loading = () => Object.assign(new Image(), { src: `/demo/photos/coffee.jpg?${Math.random()}` });
  const calls = [() => gpu.segment(foreign), () => cpu.segment(foreign)];
  for (const make of [() => foreign, loading, () => document.createElement('video')])
    calls.push(
      () => encoded(make(), result),
      () => drawn(make(), result),
    );
  return Promise.all(calls.map(outcomeOf));
}

/** Chrome has no picture for a video that has loaded but was never shown. */
export async function unshownVideo() {
  const video = Object.assign(document.createElement('video'), { src: '/test/browser/videos/rotated.mp4' });
  await new Promise((resolve) => video.addEventListener('loadeddata', resolve));
  const result = { width: 48, height: 64, labels: new Int32Array(48 * 64), count: 1 };
  return outcomeOf(async () => cornersOf(await drawn(video, result)));
}

/** How many of a canvas's labels are wrong, or the error: from `encode`, on the GPU and on the CPU. */
export async function canvasOutcomes(width, height) {
  const image = quarters(width, height);
  const result = await cpu.segment(image, options);
  const ways = [
    encoded(canvasOf(image), result),
    ...[gpu, cpu].map(async (segmenter) => (await segmenter.segment(canvasOf(image), options)).labels),
  ];
  return Promise.all(ways.map((way) => way.then((labels) => differences(labels, result.labels), String)));
}
