import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from 'vitest';
import { create } from 'webgpu';
import { createSegmenter } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
import { differences } from './synthetic.js';
import { lowerLimit } from './tiles.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const photoPath = (name = 'coffee') => join(root, 'demo/photos', `${name}.jpg`);
export const photo = (name) => readImage(photoPath(name));

/** A folder that goes when the test file ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'webgpu-slic-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

let dawn;

/** A device with compatibility mode's limits. It counts what is made on it, and keeps its uncaught errors. */
export async function testDevice(descriptor = {}) {
  dawn ??= create([]);
  const adapter = await dawn.requestAdapter({ featureLevel: 'compatibility' });
  if (!adapter) throw new Error('WebGPU has no adapter, so the shaders cannot be tested.');
  const device = await adapter.requestDevice(descriptor);
  const watch = { made: 0, live: new Set(), submits: 0, errors: [] };
  device.addEventListener('uncapturederror', ({ error }) => watch.errors.push(error.message));
  for (const name of ['createBuffer', 'createTexture', 'createBindGroup', 'createComputePipeline', 'createQuerySet']) {
    const original = device[name].bind(device);
    device[name] = (...parameters) => {
      const resource = original(...parameters);
      watch.made++;
      if (resource.destroy) {
        const destroy = resource.destroy.bind(resource);
        watch.live.add(resource);
        resource.destroy = () => {
          watch.live.delete(resource);
          destroy();
        };
      }
      return resource;
    };
  }
  const submit = device.queue.submit.bind(device.queue);
  const { queue } = device;
  queue.submit = (buffers) => {
    watch.submits++;
    submit(buffers);
  };
  const writeBuffer = queue.writeBuffer.bind(queue);
  queue.writeBuffer = (buffer, offset, data, ...range) => {
    if (data.byteLength === 0) watch.errors.push(`An empty write to ${buffer.label}, on which Deno crashes`);
    writeBuffer(buffer, offset, data, ...range);
  };
  Object.defineProperty(device, 'queue', { value: queue });
  return { device, watch };
}

export async function smallDevice(bytes) {
  const made = await testDevice();
  lowerLimit(made.device, bytes);
  return made;
}

export async function readBuffer(device, buffer, Type = Int32Array) {
  const staging = device.createBuffer({ size: buffer.size, usage: 1 | 8 });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(1);
  const values = new Type(staging.getMappedRange().slice(0));
  staging.destroy();
  return values;
}

/** What breaks contract 1, by a flood fill that shares nothing with the library; or undefined. */
export function contractBreach({ labels, count, width, height, depth = 1 }, mask) {
  const plane = width * height;
  if (!(labels instanceof Int32Array) || labels.length !== plane * depth) return 'labels has the wrong type or length';
  const seen = new Uint8Array(labels.length);
  const stack = new Int32Array(labels.length);
  let next = 0;
  for (let start = 0; start < labels.length; start++) {
    if ((labels[start] === -1) !== (mask?.[start] === 0)) return `pixel ${start} disagrees with the mask`;
    if (seen[start] || labels[start] === -1) continue;
    const label = next++;
    if (labels[start] !== label) return `pixel ${start} starts piece ${label} with label ${labels[start]}`;
    let size = 0;
    const visit = (pixel) => {
      if (seen[pixel] || labels[pixel] !== label) return;
      seen[pixel] = 1;
      stack[size++] = pixel;
    };
    for (visit(start); size > 0; ) {
      const pixel = stack[--size];
      if (pixel % width > 0) visit(pixel - 1);
      if (pixel % width < width - 1) visit(pixel + 1);
      if (pixel % plane >= width) visit(pixel - width);
      if ((pixel % plane) + width < plane) visit(pixel + width);
      if (pixel >= plane) visit(pixel - plane);
      if (pixel + plane < labels.length) visit(pixel + plane);
    }
  }
  return next === count ? undefined : `count is ${count} but there are ${next} pieces`;
}

/** Both backends. `both` runs a job on each, holds them to each other and to the contract, and returns the result. */
export async function backends() {
  const { device, watch } = await testDevice();
  const gpu = await createSegmenter({ backend: 'webgpu', device });
  const cpu = await createSegmenter({ backend: 'cpu' });
  afterAll(() => {
    gpu.destroy();
    expect(watch.errors).toEqual([]);
  });
  async function both(image, options = {}, effectiveMask = options.mask) {
    const [onGpu, onCpu] = await Promise.all([gpu.segment(image, options), cpu.segment(image, options)]);
    expect([onGpu.backend, onCpu.backend]).toEqual(['webgpu', 'cpu']);
    expect(differences(onGpu.labels, onCpu.labels), 'pixels that differ between the backends').toBe(0);
    for (const name of ['count', 'ids', 'origins', 'motion']) expect(onGpu[name], name).toEqual(onCpu[name]);
    if (onCpu.connected) expect(contractBreach(onCpu, effectiveMask)).toBeUndefined();
    return onCpu;
  }
  return { gpu, cpu, both, device, watch };
}
