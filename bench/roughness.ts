import type { LabelMap } from 'webgpu-slic';

const RADIUS = 4;
const SIGMA = 2;
/** A pixel on a straight border has about 60% of its neighbourhood in its own region. */
const LEAST_SHARE = 0.45;

const WEIGHTS = Array.from({ length: RADIUS + 1 }, (_, offset) => Math.exp(-((offset / SIGMA) ** 2) / 2));

function ownShare({ labels, width, height }: LabelMap, x: number, y: number): number {
  let own = 0;
  let total = 0;
  for (let row = Math.max(y - RADIUS, 0); row <= Math.min(y + RADIUS, height - 1); row++) {
    for (let column = Math.max(x - RADIUS, 0); column <= Math.min(x + RADIUS, width - 1); column++) {
      const weight = WEIGHTS[Math.abs(row - y)] * WEIGHTS[Math.abs(column - x)];
      total += weight;
      if (labels[row * width + column] === labels[y * width + x]) own += weight;
    }
  }
  return own / total;
}

/** Pixels that hold too little of their Gaussian neighbourhood, per border pixel. Steps, burrs and slivers raise it. */
export function roughness(map: LabelMap): number {
  const { labels, width, height } = map;
  const differs = (x: number, y: number, across: number, down: number): boolean => {
    const row = Math.min(Math.max(y + down, 0), height - 1);
    return labels[row * width + Math.min(Math.max(x + across, 0), width - 1)] !== labels[y * width + x];
  };
  // A pixel with nothing foreign on the square two pixels out is all but certain to hold its share.
  const isNearBorder = (x: number, y: number): boolean => {
    for (let along = -2; along < 2; along++) {
      if (differs(x, y, along, -2) || differs(x, y, 2, along) || differs(x, y, -along, 2) || differs(x, y, -2, -along))
        return true;
    }
    return false;
  };
  let rough = 0;
  let border = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (differs(x, y, 1, 0) || differs(x, y, 0, 1)) border++;
      if (isNearBorder(x, y) && ownShare(map, x, y) < LEAST_SHARE) rough++;
    }
  }
  return rough / Math.max(border, 1);
}
