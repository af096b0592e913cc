import { createSegmenter, type RawImage, type Segmenter } from 'webgpu-slic';
import {
  COUNTS,
  median,
  mosaic,
  SIZES,
  sameLabels,
  shaderMs,
  time,
  timeSegmentMany,
  typicalProfile,
} from '../demo/measure.js';
import { TEXTURE_BINDING, TEXTURE_COPY_DST } from '../src/base/gpu-usage.js';
import { METHOD_NAMES } from '../src/base/options.js';
import { runPeer } from './peers.js';
import { phantom } from './phantom.js';
import { ratio, type Section } from './setting.js';
import { type Cell, figure } from './table.js';

/** Stops the benchmark on any difference: a fast wrong answer is worth nothing. */
export const parity: Section = async ({ photos, cpu, gpu, hardware, report }) => {
  if (!gpu) return;
  let jobs = 0;
  for (const [width, height] of hardware ? SIZES.slice(0, 2) : [[320, 240]]) {
    for (const method of METHOD_NAMES) {
      const variants = [
        {},
        { superpixels: 8000 },
        { compactness: 'adaptive', iterations: 5 },
        ...Array(3).fill({ warmStart: true }),
      ];
      for (const [index, variant] of variants.entries()) {
        const options = { method, ...variant };
        if (!(await sameLabels(gpu, cpu, mosaic(photos, width, height, 2 * index), options))) {
          throw new Error(`${gpu.adapter} and the CPU disagree at ${width}x${height} with ${JSON.stringify(options)}`);
        }
        jobs++;
      }
    }
  }
  const { image: volume } = hardware ? phantom(256, 220, 120) : phantom(48, 40, 30);
  for (const method of METHOD_NAMES.filter((name) => name !== 'vlfeat')) {
    if (!(await sameLabels(gpu, cpu, volume, { method })))
      throw new Error(`${gpu.adapter} and the CPU disagree on a volume with ${method}`);
    jobs++;
  }
  report('Parity', ['Adapter', 'Jobs identical to the CPU'], [[gpu.adapter, String(jobs)]]);
};

function textureOf(device: GPUDevice, { data, width, height }: RawImage): GPUTexture {
  const usage = TEXTURE_BINDING | TEXTURE_COPY_DST;
  const texture = device.createTexture({ size: [width, height], format: 'rgba8unorm', usage });
  device.queue.writeTexture({ texture }, data as Uint8Array<ArrayBuffer>, { bytesPerRow: 4 * width }, [width, height]);
  return texture;
}

/** Many encodes in one submit, so that the round trip does not count. */
async function timeEncode(gpu: Segmenter, texture: GPUTexture, superpixels: number, repeats: number): Promise<number> {
  const device = gpu.device as GPUDevice;
  const times: number[] = [];
  for (let run = 0; run < 5; run++) {
    const encoder = device.createCommandEncoder();
    const results = Array.from({ length: repeats }, () => gpu.encode(encoder, texture, { superpixels }));
    const commands = encoder.finish();
    await device.queue.onSubmittedWorkDone();
    const start = performance.now();
    device.queue.submit([commands]);
    await device.queue.onSubmittedWorkDone();
    times.push((performance.now() - start) / repeats);
    for (const result of results) result.release();
  }
  return median(times);
}

/** Milliseconds per frame from a texture to merged labels in a buffer, with three calls in flight. */
async function timeToBuffer(gpu: Segmenter, texture: GPUTexture, superpixels: number, rounds: number): Promise<number> {
  const keepBusy = async (): Promise<void> => {
    for (let round = 0; round < rounds; round++) (await gpu.segmentToBuffer(texture, { superpixels })).release();
  };
  return (await time(() => Promise.all([keepBusy(), keepBusy(), keepBusy()]))) / (3 * rounds);
}

export const gpuTimes: Section = async ({ photos, gpu: found, hardware, externalPeers, folder, report }) => {
  if (!found) return;
  const rows: Cell[][] = [];
  for (const [width, height] of hardware ? SIZES : SIZES.slice(0, 1)) {
    const image = mosaic(photos, width, height);
    const gpu = await createSegmenter({ device: found.device });
    const texture = textureOf(found.device as GPUDevice, image);
    for (const superpixels of COUNTS) {
      const out = new Int32Array(width * height);
      const latency = await time(() => gpu.segment(image, { superpixels, out }));
      const stream = await timeSegmentMany(gpu, image, { superpixels, out }, hardware ? 30 : 4);
      const toBuffer = await timeToBuffer(gpu, texture, superpixels, hardware ? 10 : 1);
      const shaders = shaderMs(await typicalProfile(gpu, image, { superpixels }));
      const encode = await timeEncode(gpu, texture, superpixels, hardware ? 20 : 2);
      const theirs = externalPeers.flatMap((peer) => {
        const { ms, pinnedMs, kernelMs } = runPeer(peer, folder, image, superpixels);
        return [
          ...[ms, pinnedMs].map(
            (each) => each && `${figure(each)} (${ratio(each / latency)}, ${ratio(each / stream)})`,
          ),
          kernelMs && `${figure(kernelMs)} (${ratio(kernelMs / toBuffer)}, ${ratio(kernelMs / encode)})`,
        ];
      });
      rows.push([`${width}x${height}`, String(superpixels), latency, stream, toBuffer, encode, shaders, ...theirs]);
    }
    texture.destroy();
    gpu.destroy();
  }
  const header = [
    'Size',
    'Count',
    'Latency',
    'Stream',
    'Texture to labels, stream',
    'Texture to clusters',
    'In shaders',
  ];
  header.push(...externalPeers.flatMap(({ name }) => [name, `${name} pinned`, `${name} kernels`]));
  report(`WebGPU on ${found.adapter}, ms`, header, rows);
};

export const host: Section = async ({ photos, cpu, gpu: found, report }) => {
  if (!found) return;
  const image = mosaic(photos, 1920, 1080);
  const out = new Int32Array(1920 * 1080);
  const gpu = await createSegmenter({ device: found.device });
  const rows: Cell[][] = [];
  for (const superpixels of COUNTS) {
    const onCpu = await time(() => cpu.segment(image, { superpixels, out }));
    for (let run = 0; run < 12; run++) await gpu.segment(image, { superpixels, out });
    const { hostMs, stages, roundTrips, dispatches, bytesUploaded, bytesDownloaded, workspaceBytes } =
      await typicalProfile(gpu, image, { superpixels, out });
    const copies = stages.upload + stages.readback;
    const share = `${((100 * hostMs) / onCpu).toFixed(0)}%`;
    rows.push([
      String(superpixels),
      hostMs,
      copies,
      stages.merge,
      share,
      String(roundTrips),
      String(dispatches),
      bytesUploaded / 1e6,
      bytesDownloaded / 1e6,
      (workspaceBytes + bytesDownloaded) / out.length,
    ]);
  }
  gpu.destroy();
  const header = [
    'Count',
    'JavaScript ms',
    'Of it, copies',
    'Of it, merge',
    'Share of CPU backend',
    'Round trips',
    'Dispatches',
    'MB up',
    'MB down',
    'GPU bytes a pixel',
  ];
  report('The host side of the WebGPU backend at 1080p, with `out`', header, rows);
};

export const batches: Section = async ({ photos, cpu, gpu, report }) => {
  const images = Array.from({ length: 1000 }, (_, index) => mosaic(photos, 32, 32, index));
  const rows: Cell[][] = [];
  for (const segmenter of gpu ? [cpu, gpu] : [cpu]) {
    const oneByOne = await time(async () => {
      for (const image of images) await segmenter.segment(image, { superpixels: 50 });
    });
    const together = await time(async () => {
      for await (const _ of segmenter.segmentMany(images, { superpixels: 50 }));
    });
    rows.push([segmenter.backend, oneByOne, together]);
  }
  report('1,000 images of 32x32, 50 superpixels, ms', ['Backend', 'One by one', '`segmentMany`'], rows);
};
