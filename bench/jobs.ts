import {
  buildHierarchy,
  cutHierarchy,
  type RawImage,
  regionAdjacency,
  regionStats,
  type Segmentation,
  toGeoJSON,
} from 'webgpu-slic';
import { median, mosaic, SIZES, time } from '../demo/measure.js';
import { withNoise } from './noise.js';
import { installedPeers, runPeer } from './peers.js';
import { ratio, type Section } from './setting.js';
import { type Cell, figure } from './table.js';

export const regions: Section = async ({ photos, cpu, folder, report }) => {
  const image = mosaic(photos, 1920, 1080);
  const superpixels = 2000;
  const result = await cpu.segment(image, { superpixels });
  const hierarchy = buildHierarchy(result, image);
  const segmenting = await time(() => cpu.segment(image, { superpixels }));
  const jobs: [string, () => unknown, string?][] = [
    ['`regionStats`', () => regionStats(result, image), 'regionprops'],
    ['`regionAdjacency`', () => regionAdjacency(result), 'rag_boundary'],
    ['`toGeoJSON`', () => toGeoJSON(result)],
    ['`toGeoJSON`, tolerance 1', () => toGeoJSON(result, { tolerance: 1 })],
    ['`buildHierarchy`', () => buildHierarchy(result, image)],
    ['`cutHierarchy`', () => cutHierarchy(hierarchy, 300)],
  ];
  const rows: Cell[][] = [];
  for (const [name, action, peerName] of jobs) {
    const ours = await time(action);
    const [theirs] = installedPeers(peerName ? [peerName] : []).map(
      (peer) => runPeer(peer, folder, image, superpixels, { labels: result.labels }).ms,
    );
    rows.push([
      name,
      ours,
      ratio(ours / segmenting),
      theirs && `${peerName}: ${figure(theirs)} (${ratio(theirs / ours)})`,
    ]);
  }
  report('Other jobs at 1080p with 2,000 regions, on the CPU', ['Job', 'ms', 'Of segmenting', 'scikit-image'], rows);
};

function changedShare(one: Segmentation, other: Segmentation): number {
  const idAt = ({ labels, ids }: Segmentation, pixel: number): number => ids?.[labels[pixel]] ?? labels[pixel];
  return one.labels.reduce((sum, _, pixel) => sum + +(idAt(one, pixel) !== idAt(other, pixel)), 0) / one.labels.length;
}

/** Cold labels have no ids, so each region gets the best case: the last frame's region that it overlaps most. */
function unmatchedShare(one: Segmentation, other: Segmentation): number {
  const overlaps = new Map<number, number>();
  const best = new Int32Array(one.count);
  one.labels.forEach((label, pixel) => {
    const pair = label * other.count + other.labels[pixel];
    const overlap = (overlaps.get(pair) ?? 0) + 1;
    overlaps.set(pair, overlap);
    best[label] = Math.max(best[label], overlap);
  });
  return 1 - best.reduce((sum, overlap) => sum + overlap, 0) / one.labels.length;
}

export const video: Section = async ({ photos, cpu, report }) => {
  const rows: Cell[][] = [];
  for (const [width, height] of SIZES.slice(0, 2)) {
    const still = mosaic(photos, width, height);
    const scenes: Record<string, (frame: number) => RawImage> = {
      'still, noise 3': (frame) => withNoise(still, 3, frame),
      'pan, 2 px': (frame) => mosaic(photos, width, height, 2 * frame),
    };
    for (const [name, frameAt] of Object.entries(scenes)) {
      cpu.reset();
      const runs = [false, true].map((warmStart) => ({
        warmStart,
        times: [] as number[],
        results: [] as Segmentation[],
      }));
      for (let frame = 0; frame < 40; frame++) {
        const image = frameAt(frame);
        for (const { warmStart, times, results } of frame % 2 ? runs : runs.toReversed()) {
          const start = performance.now();
          const result = await cpu.segment(image, { regionSize: 20, warmStart });
          if (frame >= 10) times.push(performance.now() - start);
          if (frame === 10 || frame === 11) results.push(result);
        }
      }
      const [cold, warm] = runs;
      const shares = [unmatchedShare(cold.results[1], cold.results[0]), changedShare(warm.results[1], warm.results[0])];
      rows.push([
        `${width}x${height}`,
        name,
        median(cold.times),
        median(warm.times),
        ...shares.map((share) => `${(100 * share).toFixed(2)}%`),
      ]);
    }
  }
  report(
    'Video on the CPU, region size 20',
    ['Size', 'Scene', 'Cold ms', 'Warm ms', 'Pixels that change, cold', 'Warm'],
    rows,
  );
};
