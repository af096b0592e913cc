// The methods in plain float64, from their descriptions. Nothing here is shared with the library.

export function cieLab(red, green, blue) {
  const [r, g, b] = [red, green, blue].map((level) =>
    level / 255 <= 0.04045 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4,
  );
  const f = (t) => (t > (6 / 29) ** 3 ? Math.cbrt(t) : t / (3 * (6 / 29) ** 2) + 4 / 29);
  const x = f((0.4124564 * r + 0.3575761 * g + 0.1804375 * b) / 0.95047);
  const y = f(0.2126729 * r + 0.7151522 * g + 0.072175 * b);
  const z = f((0.0193339 * r + 0.119192 * g + 0.9503041 * b) / 1.08883);
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

const squared = (one, other) => one.reduce((sum, value, at) => sum + (value - other[at]) ** 2, 0);
const range = (first, end) => Array.from({ length: Math.max(end - first, 0) }, (_, at) => first + at);
const cheapest = (choices, cost) => choices.reduce((best, choice) => (cost(choice) < cost(best) ? choice : best));

function meansOf(samples, labels, centers, ifEmpty = (center) => center) {
  const members = centers.map(() => []);
  for (const sample of samples) members[labels[sample.index]].push([...sample.color, sample.x, sample.y]);
  return members.map((list, at) =>
    list.length
      ? list[0].map((_, field) => list.reduce((sum, item) => sum + item[field], 0) / list.length)
      : ifEmpty(centers[at]),
  );
}

function cellsAround(x, y, size, reach, columns, rows) {
  const [u, v] = [x, y].map((position) => Math.floor(reach === 2 ? position / size - 0.5 : position / size - 1));
  return range(Math.max(v, 0), Math.min(v + reach, rows)).flatMap((row) =>
    range(Math.max(u, 0), Math.min(u + reach, columns)).map((column) => row * columns + column),
  );
}

/** The cluster of each pixel under `slic`, `subsampled` or `vlfeat`. */
export function publishedClusters({ data, width, height }, method, size, compactness) {
  const vlfeat = method === 'vlfeat';
  const pixels = range(0, width * height).map((index) => ({
    index,
    x: index % width,
    y: Math.floor(index / width),
    color: cieLab(...data.subarray(3 * index, 3 * index + 3)),
  }));
  const at = (x, y) => pixels[Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1)];
  const gradient = ({ x, y }) =>
    vlfeat && (x % (width - 1) === 0 || y % (height - 1) === 0)
      ? 0
      : squared(at(x + 1, y).color, at(x - 1, y).color) + squared(at(x, y + 1).color, at(x, y - 1).color);
  const [columns, rows] = [Math.ceil(width / size), Math.ceil(height / size)];
  const middle = (cell, extent) =>
    vlfeat ? Math.round(size * (cell + 0.5)) : Math.floor((cell * size + Math.min((cell + 1) * size, extent)) / 2);
  let centers = range(0, columns * rows).map((cell) => {
    const start = at(middle(cell % columns, width), middle(Math.floor(cell / columns), height));
    const around = range(0, 9).map((place) => at(start.x + (place % 3) - 1, start.y + Math.floor(place / 3) - 1));
    const { color, x, y } = cheapest(vlfeat ? around : [start, ...around], gradient);
    return [...color, x, y];
  });

  const labels = new Int32Array(pixels.length);
  const distance = ({ color, x, y }, cluster) =>
    squared(color, centers[cluster]) + (compactness / size) ** 2 * squared([x, y], centers[cluster].slice(3));
  const onLattice = ({ x, y }) => method !== 'subsampled' || (x % 2 === 0 && y % 2 === 0);
  const energies = [];
  for (let iteration = 0; iteration < (vlfeat ? 100 : 10); iteration++) {
    for (const pixel of pixels.filter(onLattice)) {
      labels[pixel.index] = cheapest(cellsAround(pixel.x, pixel.y, size, vlfeat ? 2 : 3, columns, rows), (cluster) =>
        distance(pixel, cluster),
      );
    }
    for (const pixel of pixels.filter((each) => !onLattice(each))) {
      const near = range(0, 9).map((place) => at(pixel.x + (place % 3) - 1, pixel.y + Math.floor(place / 3) - 1));
      labels[pixel.index] = cheapest(
        near.filter(onLattice).map(({ index }) => labels[index]),
        (cluster) => distance(pixel, cluster),
      );
    }
    const energy = pixels.reduce((sum, pixel) => sum + distance(pixel, labels[pixel.index]), 0);
    if (vlfeat && iteration > 0 && energies.at(-1) - energy < 1e-5 * (energies[0] - energy)) break;
    energies.push(energy);
    centers = meansOf(pixels, labels, centers, vlfeat ? () => [0, 0, 0, 0, 0] : undefined);
  }
  return labels;
}

/** Each block's cluster under a tuned method at step 2 or 4, as docs/methods.md gives it, at its first pixel; -1 elsewhere. */
export function tunedClusters({ data, width, height }, size, { step, reach, pull, chroma }) {
  const rgb = (x, y) =>
    [0, 1, 2].map(
      (channel) =>
        data[3 * (Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1)) + channel],
    );
  const sampleAt = (x, y) => {
    const offsets = step === 2 ? [0, 1] : [1, 3];
    const probes = offsets.flatMap((down) => offsets.map((across) => rgb(x + across, y + down)));
    const middle = probes[3];
    const isUnlike = (probe) =>
      probe.some((level, channel) => level - middle[channel] < -64 || level - middle[channel] >= 64);
    const places = [-2 * step, 0, 2 * step].map((offset) => offset + offsets[1]);
    const around = places.flatMap((down) => places.map((across) => rgb(x + across, y + down)));
    const isThin = probes.some(isUnlike) && around.filter(isUnlike).length <= 2;
    const taps = isThin ? probes.filter(isUnlike) : probes.map((probe) => (isUnlike(probe) ? middle : probe));
    const color = cieLab(...[0, 1, 2].map((channel) => taps.reduce((sum, tap) => sum + tap[channel], 0) / taps.length));
    return { index: y * width + x, x, y, color };
  };
  const lattice = (every) =>
    range(0, Math.ceil(height / every)).flatMap((row) =>
      range(0, Math.ceil(width / every)).map((column) => sampleAt(column * every, row * every)),
    );
  const [columns, rows] = [width / size, height / size];
  let centers = range(0, columns * rows).map((cell) => {
    const [x, y] = [cell % columns, Math.floor(cell / columns)].map(
      (place) => Math.floor(((place + 0.5) * size) / step) * step,
    );
    return [...sampleAt(x, y).color, x, y];
  });
  const labels = new Int32Array(width * height).fill(-1);
  for (const samples of [lattice(2 * step), lattice(step)]) {
    for (const { index, x, y, color } of samples) {
      const distance = (cluster) =>
        [1, chroma, chroma].reduce(
          (sum, weight, channel) => sum + weight * Math.abs(color[channel] - centers[cluster][channel]),
          0,
        ) +
        (pull * squared([x, y], centers[cluster].slice(3))) / size ** 2;
      labels[index] = cheapest(cellsAround(x, y, size, reach, columns, rows), distance);
    }
    centers = meansOf(samples, labels, centers);
  }
  return labels;
}

/** VLFeat's merge, then the contract's split into pieces. Returns a key per pixel. */
export function rasterMerge(clusters, width, leastArea) {
  const merged = new Int32Array(clusters.length).fill(-1);
  for (let start = 0; start < clusters.length; start++) {
    if (merged[start] >= 0) continue;
    const piece = new Set([start]);
    for (const pixel of piece) {
      const near = [
        pixel % width > 0 && pixel - 1,
        pixel % width < width - 1 && pixel + 1,
        pixel - width,
        pixel + width,
      ];
      for (const other of near) if (other !== false && clusters[other] === clusters[start]) piece.add(other);
    }
    const label = piece.size >= leastArea || start === 0 ? start : merged[start >= width ? start - width : start - 1];
    for (const pixel of piece) merged[pixel] = label;
  }
  return merged;
}

/** Renumbers keys from 0 in raster order. */
export function dense(keys) {
  const numbers = new Map();
  return Int32Array.from(keys, (key) => numbers.get(key) ?? numbers.set(key, numbers.size).get(key));
}
