import { buildHierarchy, cutHierarchy, type RawImage, regionAdjacency, regionStats, toGeoJSON } from 'webgpu-slic';
import { median, mosaic, SIZES, time } from '../demo/measure.js';
import { withNoise } from './noise.js';
import { installedPeers, runPeer } from './peers.js';
import { ratio, type Section } from './setting.js';
import { type Cell, figure } from './table.js';
import { filmed } from './video-scenes.js';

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

export const video: Section = async ({ photos, cpu, report }) => {
  const rows: Cell[][] = [];
  for (const [width, height] of SIZES.slice(0, 2)) {
    const still = mosaic(photos, width, height);
    const scenes: Record<string, (frame: number) => RawImage> = {
      still: (frame) => withNoise(still, 3, frame),
      'pan, 3 px': (frame) => withNoise(mosaic(photos, width, height, 3 * frame), 3, frame),
      'zoom, 0.6%': (frame) => filmed(still, { zoom: 1.006 }, frame).image,
    };
    for (const [name, frameAt] of Object.entries(scenes)) {
      cpu.reset();
      const times: number[][] = [[], []];
      for (let frame = 0; frame < 40; frame++) {
        const image = frameAt(frame);
        for (const warmStart of frame % 2 ? [false, true] : [true, false]) {
          const start = performance.now();
          await cpu.segment(image, { regionSize: 20, warmStart });
          if (frame >= 10) times[+warmStart].push(performance.now() - start);
        }
      }
      const [cold, warm] = times;
      const share = median(warm.map((milliseconds, frame) => milliseconds / cold[frame]));
      rows.push([`${width}x${height}`, name, median(cold), median(warm), `${share.toFixed(2)}x`]);
    }
  }
  report('Video on the CPU, region size 20', ['Size', 'Scene', 'Cold ms', 'Warm ms', 'Warm over cold'], rows);
};
