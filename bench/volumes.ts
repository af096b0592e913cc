// Supervoxels beside scikit-image and SimpleITK: time, and error where a volume has a truth.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { evaluate, type LabelMap } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
import { time } from '../demo/measure.js';
import { installedPeers, type Peer } from './peers.js';
import { type LabelledVolume, phantom } from './phantom.js';
import { ratio, type Section } from './setting.js';
import { type Cell, figure } from './table.js';
import script from './volume_peers.py?raw';

const METHODS = ['fast', 'precise', 'slic', 'subsampled'] as const;
const TIMED_COUNT = 5000;
const VOXELS_A_REGION = [1000, 250];
/** As shares of the range. Each peer is scored at its best: about 0.01 on a CT, and 0.2 on noisy nuclei. */
const COMPACTNESSES = Array.from({ length: 14 }, (_, step) => 0.005 * Math.SQRT2 ** step);

/** From `FILE` or `FILE,TRUTH`; with none, a made one. */
async function loadVolumes(given: string[]): Promise<LabelledVolume[]> {
  if (given.length === 0) return [phantom(128, 110, 90)];
  const load = async ([file, truth]: string[]): Promise<LabelledVolume> => {
    const { depth = 1, ...image } = await readImage(file);
    return {
      name: basename(file),
      image: { ...image, depth },
      ...(truth && { truth: Int32Array.from((await readImage(truth)).data) }),
    };
  };
  return Promise.all(given.map((text) => load(text.split(','))));
}

function runPeer(
  { command: [program, ...rest] }: Peer,
  folder: string,
  { image }: LabelledVolume,
  count: number,
  compactness: number,
): LabelMap & { ms: number } {
  const { data, width, height, depth, spacing = [1, 1, 1] } = image;
  const file = join(folder, 'volume');
  writeFileSync(file, Float32Array.from(data));
  const numbers = [width, height, depth, ...spacing, count, compactness].map(String);
  const { ms } = JSON.parse(execFileSync(program, [...rest, file, ...numbers], { encoding: 'utf8' }));
  const labels = new Int32Array(new Uint8Array(readFileSync(`${file}.labels`)).buffer);
  return { labels, count: 1 + labels.reduce((most, label) => Math.max(most, label)), width, height, depth, ms };
}

const volumePeers = (): Peer[] => installedPeers(['scikit-image', 'SimpleITK'], script);

export const volumes: Section = async ({ volumeFiles, cpu, gpu, hardware, folder, report }) => {
  const peers = volumePeers();
  const rows: Cell[][] = [];
  for (const volume of await loadVolumes(volumeFiles)) {
    for (const segmenter of gpu && hardware ? [cpu, gpu] : [cpu]) {
      const ours: number[] = [];
      for (const method of METHODS)
        ours.push(await time(() => segmenter.segment(volume.image, { method, superpixels: TIMED_COUNT }), 2000));
      const theirs = peers.map((peer) => runPeer(peer, folder, volume, TIMED_COUNT, 0.1).ms);
      rows.push([
        volume.name,
        segmenter.backend,
        ...ours,
        ...theirs.map((ms) => `${figure(ms)} (${ratio(ms / ours[0])})`),
      ]);
    }
  }
  const header = ['Volume', 'Backend', ...METHODS.map((name) => `\`${name}\``), ...peers.map(({ name }) => name)];
  report('Volumes with 5,000 regions, one thread, ms', header, rows);
};

export const volumeQuality: Section = async ({ volumeFiles, cpu, folder, report }) => {
  const rows: Cell[][] = [];
  for (const volume of await loadVolumes(volumeFiles)) {
    const { name, image, truth } = volume;
    if (!truth) continue;
    const errorOf = (result: LabelMap): number => 1 - evaluate(result, [truth]).achievableSegmentationAccuracy;
    for (const voxels of VOXELS_A_REGION) {
      for (const peer of volumePeers()) {
        const runs = COMPACTNESSES.map((compactness) => {
          const result = runPeer(peer, folder, volume, Math.round(truth.length / voxels), compactness);
          return { count: result.count, error: errorOf(result) };
        });
        const [{ count, error }] = runs.sort((one, other) => one.error - other.error);
        const shares: string[] = [];
        for (const method of ['fast', 'precise'] as const)
          shares.push((errorOf(await cpu.segment(image, { method, superpixels: count })) / error).toFixed(2));
        rows.push([name, peer.name, String(count), error.toFixed(4), ...shares]);
      }
    }
  }
  const header = ['Volume', 'Peer', 'Regions', 'Its error', '`fast` over it', '`precise` over it'];
  report("Volumes: 1 - achievable accuracy, at the peer's best compactness and its count", header, rows);
};
