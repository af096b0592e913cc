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
  report('Parity', ['Adapter', 'Jobs identical to the CPU'], [[gpu.adapter, String(jobs)]]);
};

/** Many encodes in one submit, so that the round trip does not count. */
async function timeEncode(
  gpu: Segmenter,
  { data, width, height }: RawImage,
  superpixels: number,
  repeats: number,
): Promise<number> {
  const device = gpu.device as GPUDevice;
  const texture = device.createTexture({
    size: [width, height],
    format: 'rgba8unorm',
    usage: TEXTURE_BINDING | TEXTURE_COPY_DST,
  });
  device.queue.writeTexture({ texture }, data as Uint8Array<ArrayBuffer>, { bytesPerRow: 4 * width }, [width, height]);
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
  texture.destroy();
  return median(times);
}

/** Milliseconds per image with three calls in flight, each reusing its own array as gSLICr does. */
async function timeInFlight(gpu: Segmenter, image: RawImage, superpixels: number, rounds: number): Promise<number> {
  const outs = Array.from({ length: 3 }, () => new Int32Array(image.width * image.height));
  const keepBusy = async (out: Int32Array): Promise<void> => {
    for (let round = 0; round < rounds; round++) await gpu.segment(image, { superpixels, out });
  };
  return (await time(() => Promise.all(outs.map(keepBusy)))) / (rounds * outs.length);
}

export const gpuTimes: Section = async ({ photos, gpu: found, hardware, externalPeers, folder, report }) => {
  if (!found) return;
  const rows: Cell[][] = [];
  for (const [width, height] of hardware ? SIZES : SIZES.slice(0, 1)) {
    const image = mosaic(photos, width, height);
    const gpu = await createSegmenter({ device: found.device });
    for (const superpixels of COUNTS) {
      const out = new Int32Array(width * height);
      const latency = await time(() => gpu.segment(image, { superpixels, out }));
      const overlapped = await timeInFlight(gpu, image, superpixels, hardware ? 10 : 1);
      const many = await timeSegmentMany(gpu, image, { superpixels }, hardware ? 30 : 4);
      const shaders = shaderMs(await typicalProfile(gpu, image, { superpixels }));
      const encode = await timeEncode(gpu, image, superpixels, hardware ? 20 : 2);
      const theirs = externalPeers.flatMap((peer) => {
        const { ms, kernelMs } = runPeer(peer, folder, image, superpixels);
        return [
          `${figure(ms)} (${ratio(ms / latency)}, ${ratio(ms / overlapped)})`,
          kernelMs && `${figure(kernelMs)} (${ratio(kernelMs / encode)})`,
        ];
      });
      rows.push([`${width}x${height}`, String(superpixels), latency, overlapped, many, shaders, encode, ...theirs]);
    }
    gpu.destroy();
  }
  const header = [
    'Size',
    'Count',
    'Latency, with `out`',
    'Overlapped, with `out`',
    '`segmentMany`',
    'In shaders',
    'Texture to clusters',
    ...externalPeers.flatMap(({ name }) => [name, `${name} kernels`]),
  ];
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
