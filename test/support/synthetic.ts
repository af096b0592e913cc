// Seeded pictures. Nothing here needs Node, so browser tests use it too.

export function random(seed) {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function paint(width, height, channels, sampleAt, Type = Uint8Array) {
  const data = new Type(width * height * channels);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      for (let channel = 0; channel < channels; channel++) data[at++] = sampleAt(x, y, channel);
  }
  return { data, width, height, channels };
}

/** Voronoi patches of flat colour plus noise, from 0 to `top`; `truth` is the patch of each pixel. */
export function patches(
  width,
  height,
  { channels = 3, seed = 1, noise = 0.04, count = 9, Type = Uint8Array, top = 255 } = {},
) {
  const next = random(seed);
  const sites = Array.from({ length: count }, () => ({
    x: next() * width,
    y: next() * height,
    color: Array.from({ length: channels }, next),
  }));
  const truth = paint(width, height, 1, (x, y) => {
    const gaps = sites.map((site) => (site.x - x) ** 2 + (site.y - y) ** 2);
    return gaps.indexOf(Math.min(...gaps));
  }).data;
  const image = paint(
    width,
    height,
    channels,
    (x, y, channel) => top * ((1 - noise) * sites[truth[y * width + x]].color[channel] + noise * next()),
    Type,
  );
  return { ...image, truth };
}

/** A volume of flat blobs, each the voxels nearest to a random point, with `truth` for which. */
export function blobs(
  width,
  height,
  depth,
  { channels = 1, seed = 1, noise = 0.1, Type = Uint8Array, top = 255, count = 9 } = {},
) {
  const next = random(seed);
  const points = Array.from({ length: count }, () => ({
    at: [width * next(), height * next(), depth * next()],
    color: Array.from({ length: channels }, next),
  }));
  const truth = new Int32Array(width * height * depth).map((_, voxel) => {
    const [x, y, z] = [voxel % width, Math.floor(voxel / width) % height, Math.floor(voxel / (width * height))];
    const squares = points.map(({ at }) => (x - at[0]) ** 2 + (y - at[1]) ** 2 + (z - at[2]) ** 2);
    return squares.indexOf(Math.min(...squares));
  });
  const { data } = paint(
    width,
    height * depth,
    channels,
    (x, row, channel) => top * ((1 - noise) * points[truth[row * width + x]].color[channel] + noise * next()),
    Type,
  );
  return { data, width, height, depth, channels, truth };
}

export function crop({ data, width, channels }, left, top, newWidth, newHeight) {
  return paint(
    newWidth,
    newHeight,
    channels,
    (x, y, channel) => data[((top + y) * width + left + x) * channels + channel],
    data.constructor === Int32Array ? Int32Array : Uint8Array,
  );
}

export function withNoise(image, sigma, seed) {
  const next = random(seed);
  // Twelve uniforms: unlike log and cos, the same in every engine.
  const gaussian = () => Array.from({ length: 12 }, next).reduce((sum, value) => sum + value, -6);
  return { ...image, data: Uint8ClampedArray.from(image.data, (value) => value + sigma * gaussian()) };
}

/** A label map drawn as rows of digits, with '.' for masked. */
export function drawn(...rows) {
  const labels = Int32Array.from(rows.join(''), (mark) => (mark === '.' ? -1 : Number.parseInt(mark, 36)));
  return { labels, count: Math.max(...labels) + 1, width: rows[0].length, height: rows.length };
}

export function differences(one, other) {
  let count = Math.abs(one.length - other.length);
  for (let at = 0; at < one.length; at++) count += +(one[at] !== other[at]);
  return count;
}

function checksum(values) {
  return values.reduce((hash, value) => Math.imul(hash ^ value, 16777619), 0x811c9dc5) >>> 0;
}

export const METHODS = ['fast', 'precise', 'slic', 'subsampled', 'vlfeat'];

/** Sizes and options for comparing runtimes, as [image, options]. */
function sampleJobs(perMethod) {
  const next = random(7);
  const upTo = (most) => 1 + Math.floor(next() * most);
  return Array.from({ length: perMethod * METHODS.length }, (_, index) => {
    const wide = index % 4 === 3;
    const image = patches(upTo(110), upTo(90), {
      channels: upTo(wide ? 7 : 4),
      seed: index,
      noise: next() / 2,
      ...(wide && { Type: Float32Array, top: 3 }),
    });
    const mask = index % 7 === 6 ? image.truth : undefined;
    const compactness = index % 6 === 5 ? 'adaptive' : upTo(30);
    return [
      image,
      {
        method: METHODS[index % METHODS.length],
        superpixels: upTo(60),
        compactness,
        mask,
        sigma: index % 9 === 8 ? 1.3 : 0,
      },
    ];
  });
}

/** Checksums of the labels of the sample jobs and of a volume, then of the ids of a short video. */
export async function runChecksums(segmenter, perMethod) {
  const sums = [];
  for (const job of sampleJobs(perMethod)) sums.push(checksum((await segmenter.segment(...job)).labels));
  sums.push(
    checksum((await segmenter.segment(blobs(30, 24, 16, { Type: Int16Array, top: 900 }), { superpixels: 20 })).labels),
  );
  const scene = patches(120, 70, { count: 20 });
  for (const [frame, left] of [0, 0, 2, 8, 14, 14].entries()) {
    const { labels, ids } = await segmenter.segment(withNoise(crop(scene, left, 0, 100, 70), 3, frame), {
      regionSize: 14,
      warmStart: true,
    });
    sums.push(checksum(labels.map((label) => ids[label])));
  }
  return sums;
}

/** Red and green above, blue and white below, as in the videos of test/browser/videos. */
export const QUARTERS = { r: [200, 40, 40], g: [40, 200, 40], b: [40, 40, 200], w: [220, 220, 220] };

export function quarters(width = 64, height = 48, alphaAt = () => 255) {
  const colors = Object.values(QUARTERS);
  const colorAt = (x, y) => colors[+(2 * x >= width) + 2 * +(2 * y >= height)];
  const grain = (x, y, channel) => ((x * x + 3 * y * y + x * y * channel) % 7) - 3;
  return paint(width, height, 4, (x, y, channel) =>
    channel < 3 ? colorAt(x, y)[channel] + grain(x, y, channel) : alphaAt(x, y),
  );
}

/** Adds 1 + label at each pixel centre inside each polygon, by the even-odd rule. */
export function rasterise(polygons, width, height) {
  const labels = new Int32Array(width * height).fill(-1);
  for (const [label, rings] of polygons.entries()) {
    const edges = rings.flatMap((ring) => ring.slice(1).map((to, at) => [ring[at], to]));
    for (let y = 0.5; y < height; y++) {
      const crossings = edges
        .filter(([from, to]) => from[1] < y !== to[1] < y)
        .map(([from, to]) => from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1]));
      for (let x = 0; x < width; x++)
        if (crossings.filter((crossing) => crossing < x + 0.5001).length % 2)
          labels[Math.floor(y) * width + x] += 1 + label;
    }
  }
  return labels;
}
