import { createHash } from 'node:crypto';
import { buildHierarchy } from 'webgpu-slic';
import { blobs, crop, paint, patches, random, withNoise } from './synthetic.js';

/** Patches under ripples and grain. It uses no decoder and no function that engines round differently. */
function scene(width, height, { channels = 3, Type = Uint8Array, gain = 1, seed = 1 } = {}) {
  const { data } = patches(width, height, { channels, seed, count: 14, noise: 0 });
  const next = random(seed);
  const ripple = (x, y) => Math.abs((((x * x) / 97 + (x * y) / 61 + 3 * y) % 48) - 24);
  const sampleAt = (x, y, channel) =>
    0.75 * data[(y * width + x) * channels + channel] + 2 * ripple(x, y) + 14 * next();
  return paint(width, height, channels, (...place) => gain * sampleAt(...place), Type);
}

const rgb = scene(181, 127);
const large = scene(601, 403, { seed: 2 });
const floats = scene(181, 127, { Type: Float32Array, gain: 0.01 });
floats.data.fill(Number.NaN, 9000, 9900).fill(-3e38, 20_000, 20_003);
const maskOf = (holds) => paint(181, 127, 1, (x, y) => +holds(x, y)).data;
const ring = maskOf((x, y) => Math.abs((x - 90) * (x - 90) + (y - 60) * (y - 60) - 1800) < 1400);

const STILLS = {
  rgb: [rgb, {}],
  few: [large, { superpixels: 30, iterations: 3 }],
  some: [large, { superpixels: 600, iterations: 3 }],
  many: [rgb, { superpixels: 6000 }],
  'every pixel': [crop(rgb, 0, 0, 19, 13), { superpixels: 999 }],
  strip: [crop(large, 0, 9, 601, 1), { superpixels: 20 }],
  flat: [paint(37, 23, 1, () => 90), { superpixels: 301 }],
  grey: [scene(181, 127, { channels: 1 }), { regionSize: 13 }],
  translucent: [scene(181, 127, { channels: 4 }), { superpixels: 60 }],
  '16 bits': [scene(181, 127, { Type: Uint16Array, gain: 16 }), { superpixels: 60 }],
  'floats with gaps': [floats, { superpixels: 60 }],
  'nine bands': [scene(91, 67, { channels: 9, Type: Int16Array, gain: -30 }), { superpixels: 25 }],
  raw: [rgb, { superpixels: 60, colorSpace: 'raw', range: [20, 220] }],
  mask: [rgb, { superpixels: 60, mask: ring }],
  rectangle: [rgb, { superpixels: 30, mask: maskOf((x, y) => x > 20 && y < 90) }],
  sigma: [rgb, { superpixels: 60, sigma: 1.2 }],
  adaptive: [rgb, { superpixels: 60, compactness: 'adaptive' }],
  loose: [rgb, { superpixels: 60, compactness: 1 }],
  stiff: [rgb, { superpixels: 60, compactness: 50 }],
  minRegionSize: [rgb, { superpixels: 60, minRegionSize: 150 }],
  clusters: [rgb, { superpixels: 60, connectivity: false }],
};

const VIDEOS = { video: {}, 'masked video': { mask: ring }, 'video of clusters': { connectivity: false } };

/** Still, then a pan, then still again, then a cut. */
const frames = [0, 0, 0, 1, 5, 10, 15, 15, 15, 15, 400, 400].map((left, frame) =>
  withNoise(crop(large, left, left >> 1, 181, 127), 2, frame),
);

function hash(...arrays) {
  return arrays
    .reduce((state, array) => state.update(array), createHash('sha256'))
    .digest('hex')
    .slice(0, 16);
}

/** A line for each method, with the hashes of a scan, a masked one with thick slices, and colour. */
export async function volumeHashes(segmenter) {
  const scan = blobs(61, 47, 33, { Type: Int16Array, top: 1500 });
  const jobs = [
    [scan],
    [scan, { spacing: [1, 1, 3], mask: Uint8Array.from(scan.truth) }],
    [blobs(31, 27, 13, { channels: 3 })],
  ];
  let text = '';
  for (const method of ['fast', 'precise', 'slic', 'subsampled']) {
    const hashes = [];
    for (const [image, options] of jobs)
      hashes.push(hash((await segmenter.segment(image, { method, superpixels: 60, ...options })).labels));
    text += `${method}: ${hashes.join(' ')}\n`;
  }
  return text;
}

/** A line for each kind of input: its name, and the hash of its labels. */
export async function goldenHashes(segmenter, method) {
  const lines = [];
  for (const [name, [image, options]] of Object.entries(STILLS))
    lines.push(`${name}: ${hash((await segmenter.segment(image, { method, ...options })).labels)}`);
  for (const [name, options] of Object.entries(VIDEOS)) {
    segmenter.reset();
    const arrays = [];
    for (const frame of frames) {
      const { labels, ids, origins, motion } = await segmenter.segment(frame, {
        method,
        superpixels: 60,
        warmStart: true,
        ...options,
      });
      arrays.push(labels, ids, origins, motion);
    }
    lines.push(`${name}: ${hash(...arrays)}`);
  }
  const { joins } = buildHierarchy(await segmenter.segment(rgb, { method, mask: ring }), rgb);
  return `${lines.join('\n')}\nhierarchy: ${hash(joins)}\n`;
}
