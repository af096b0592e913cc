import { readFile } from 'node:fs/promises';
import { describe, expect, test, vi } from 'vitest';
import { createSegmenter, regionStats, slic } from 'webgpu-slic';
import { createRenderer } from 'webgpu-slic/render';
import { backends, photo, photoPath, readBuffer, testDevice } from './support/harness.js';
import { cieLab } from './support/reference.js';
import { differences, METHODS, paint, patches } from './support/synthetic.js';

const { gpu, cpu, device, watch } = await backends();
const image = patches(150, 110);
const expected = await cpu.segment(image);
const expectRight = async (result, source, options) =>
  expect(differences(result.labels, (await cpu.segment(source, options)).labels)).toBe(0);

test("'auto' takes hardware or else the CPU, and says why", async () => {
  const segmenter = await createSegmenter();
  const isSoftware = /swiftshader|llvmpipe/i.test((await createSegmenter({ backend: 'webgpu' })).adapter);
  expect((await segmenter.segment(patches(400, 300))).backend).toBe(isSoftware ? 'cpu' : 'webgpu');
  expect(/software/.test(segmenter.fallbackReason)).toBe(isSoftware);
});

test("with a hardware adapter, 'auto' still leaves small jobs to the CPU", async () => {
  const own = await testDevice();
  const adapter = {
    info: { vendor: 'hardware' },
    limits: own.device.limits,
    features: new Set(),
    requestDevice: async () => own.device,
  };
  vi.stubGlobal('navigator', { gpu: { requestAdapter: async () => adapter } });
  const segmenter = await createSegmenter().finally(() => vi.unstubAllGlobals());
  const jobs = [
    [patches(32, 32)],
    [patches(32, 32), { method: 'slic' }],
    [patches(400, 300)],
    [patches(80, 60), { method: 'slic' }],
  ];
  const results = await Promise.all(jobs.map((job) => segmenter.segment(...job)));
  expect(results.map(({ backend }) => backend)).toEqual(['cpu', 'cpu', 'webgpu', 'webgpu']);
  expect((await segmenter.segmentToBuffer(patches(32, 32))).backend).toBe('webgpu');
  segmenter.destroy();
});

test('slic() takes a Blob, and reuses its pipelines', async () => {
  await expectRight(await slic(new Blob([await readFile(photoPath())]), { backend: 'cpu' }), await photo());
  await slic(image, { device });
  await slic(image, { device });
  const { made } = watch;
  await expectRight(await slic(image, { device }), image);
  expect(watch.made).toBe(made);
});

describe.each([
  ['webgpu', gpu],
  ['cpu', cpu],
])('%s', (backend, segmenter) => {
  test('overlapping calls each get their own answer', async () => {
    const jobs = Array.from({ length: 15 }, (_, index) => [
      patches(40 + 23 * index, 30 + 17 * (index % 4) ** 2, { seed: index }),
      { method: METHODS[index % 4], superpixels: 10 + index, iterations: 2 },
    ]);
    const results = await Promise.all(jobs.map((job) => segmenter.segment(...job)));
    for (const [index, job] of jobs.entries()) await expectRight(results[index], ...job);
  });

  test('results belong to the caller, and `out` is reused', async () => {
    const first = await segmenter.segment(image);
    const out = new Int32Array(150 * 110);
    expect((await segmenter.segment(patches(150, 110, { seed: 9 }), { out })).labels).toBe(out);
    expect(first.labels).toEqual(expected.labels);
    await expectRight({ labels: out }, patches(150, 110, { seed: 9 }));
  });

  test('progress rises to 1', async () => {
    const seen = [];
    await segmenter.segment(image, { onProgress: (fraction) => seen.push(fraction) });
    expect(seen.length).toBeGreaterThan(2);
    expect(seen).toEqual([...new Set(seen)].sort());
    expect(seen.at(-1)).toBe(1);
  });

  test('an abort rejects with its reason, before, while waiting and in mid-call', async () => {
    const reason = new Error('stop');
    await expect(segmenter.segment(image, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    const controller = new AbortController();
    const out = new Int32Array(150 * 110).fill(7);
    const options = { signal: controller.signal, out, warmStart: true, onProgress: () => controller.abort(reason) };
    const calls = [segmenter.segment(image, options), segmenter.segment(image, options), segmenter.segment(image)];
    const [running, waiting, other] = await Promise.allSettled(calls);
    expect([running.reason, waiting.reason, new Set(out)]).toEqual([reason, reason, new Set([7])]);
    await expectRight(other.value, image);
    await expectRight(await segmenter.segment(image, { warmStart: true }), image);
  });

  test('destroy() in mid-call rejects every call and frees everything', async () => {
    const own = await testDevice();
    const doomed = await createSegmenter({ backend, device: own.device });
    const calls = [
      { onProgress: () => doomed.destroy() },
      { warmStart: true },
      { method: 'slic' },
      { warmStart: true },
    ].map((options) => doomed.segment(image, options));
    expect((await Promise.allSettled(calls)).map(({ reason }) => reason?.code)).toEqual(Array(4).fill('destroyed'));
    await expect(doomed.segment(image)).rejects.toMatchObject({ code: 'destroyed' });
    expect([own.watch.live.size, own.watch.errors]).toEqual([0, []]);
    await expectRight(await slic(image, { backend: 'webgpu', device: own.device }), image);
  });

  test('segmentMany keeps order, reads only so far ahead, and lets the source refill its array', async () => {
    let [taken, given] = [0, 0];
    const imageFor = (seed) => patches(32, 32, { seed });
    function* images() {
      const refilled = { ...imageFor(0), data: Buffer.alloc(32 * 32 * 3) };
      while (taken < 200) {
        refilled.data.set(imageFor(taken++).data);
        yield refilled;
      }
    }
    for await (const result of segmenter.segmentMany(images(), { superpixels: 16 })) {
      expect(taken - given).toBeLessThanOrEqual(66);
      await expectRight(result, imageFor(given++), { superpixels: 16 });
    }
    expect(given).toBe(200);
  });

  test('segmentMany gives each result in `out`', async () => {
    const images = Array.from({ length: 8 }, (_, seed) => patches(151, 111, { seed }));
    const out = new Int32Array(151 * 111);
    let index = 0;
    for await (const result of segmenter.segmentMany(images, { out })) {
      expect(result.labels).toBe(out);
      await expectRight(result, images[index++]);
    }
    expect(index).toBe(8);
  });

  test('segmentMany gives a result while the source is silent, fails in turn, and closes the source', async () => {
    async function* stalls() {
      yield image;
      await new Promise(() => {});
    }
    for await (const result of segmenter.segmentMany(stalls())) {
      expect(result.count).toBe(400);
      break;
    }
    let closed = false;
    function* faulty() {
      try {
        yield image;
        for (;;) yield { ...image, width: 3 };
      } finally {
        closed = true;
      }
    }
    const results = segmenter.segmentMany(faulty());
    expect((await results.next()).value.count).toBe(400);
    await expect(results.next()).rejects.toThrow(RangeError);
    expect(closed).toBe(true);
  });
});

/** The eight floats around each point where the nearest byte changes, and some that are out of range. */
function floatsAroundHalves() {
  const floats = Float32Array.from({ length: 8 * 256 }, (_, at) => ((at >> 3) + 0.5) / 255);
  const bits = new Uint32Array(floats.buffer);
  for (let at = 0; at < bits.length; at++) bits[at] += (at % 8) - 4;
  floats.set([NaN, Infinity, -Infinity, -0, -1, 3e38, 1e-40, 1], 8 * 255);
  return floats;
}

function fromHalf(bits) {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
}

describe('on the GPU', () => {
  function textureOf({ data, width, height }, format) {
    const texture = device.createTexture({ size: [width, height], format, usage: 2 | 4 });
    device.queue.writeTexture({ texture }, data, { bytesPerRow: data.byteLength / height }, [width, height]);
    return texture;
  }
  const rgba = patches(90, 70, { channels: 4 });

  test('a frame takes two round trips, and creates nothing in steady state', async () => {
    for (let frame = 0; frame < 3; frame++) await gpu.segment(image);
    const { made, submits } = watch;
    const { profile } = await gpu.segment(image, { profile: true });
    expect([watch.made - made, watch.submits - submits, profile.roundTrips]).toEqual([0, 2, 2]);
  });

  test('labels come back in 16 bits where they fit, and a graph that outgrows its guess comes back whole', async () => {
    const own = await createSegmenter({ backend: 'webgpu', device });
    const trips = [];
    for (const noise of [0, 0, 1, 1]) {
      const picture = patches(301, 299, { noise });
      const result = await own.segment(picture, { method: 'slic', iterations: 2, profile: true });
      await expectRight(result, picture, { method: 'slic', iterations: 2 });
      trips.push(result.profile.roundTrips);
      if (trips.length === 2) expect(result.profile.bytesDownloaded).toBeLessThan(3 * 301 * 299);
    }
    expect(trips).toEqual([2, 2, 3, 2]);
    const mask = new Uint8Array(301 * 299).fill(1, 5);
    for (const options of [{ superpixels: 40000 }, { superpixels: 40000, mask }])
      await expectRight(await own.segment(patches(301, 299), options), patches(301, 299), options);
    own.destroy();
  });

  test('small images share their round trips', async () => {
    const { submits } = watch;
    const images = Array.from({ length: 200 }, (_, seed) => patches(32, 32, { seed }));
    for await (const { count } of gpu.segmentMany(images, { superpixels: 16 })) expect(count).toBe(16);
    // Alone they would take 400, and in batches of 64 at least 8.
    expect(watch.submits - submits).toBeGreaterThanOrEqual(8);
    expect(watch.submits - submits).toBeLessThan(100);
  });

  test('destroy() at any moment before the first submit leaves nothing behind', async () => {
    const own = await testDevice();
    for (let ticks = 0; ticks < 25; ticks++) {
      const doomed = await createSegmenter({ backend: 'webgpu', device: own.device });
      const call = doomed.segment(image).catch((error) => error.code);
      for (let tick = 0; tick < ticks; tick++) await undefined;
      doomed.destroy();
      expect([await call, own.watch.live.size]).toEqual(['destroyed', 0]);
    }
  });

  test('frames of one size, which go through a mapped buffer, each come out right', async () => {
    const frames = [1, 2, 3].map((seed) => patches(401, 301, { seed }));
    for (const frame of [...frames, ...frames, rgba, ...frames]) await expectRight(await gpu.segment(frame), frame);
    const encoder = device.createCommandEncoder();
    const clusters = frames.map((frame) => gpu.encode(encoder, frame));
    device.queue.submit([encoder.finish()]);
    for (const [index, { labels, release }] of clusters.entries()) {
      await expectRight({ labels: await readBuffer(device, labels) }, frames[index], { connectivity: false });
      release();
    }
    for (const frame of frames) await expectRight(await gpu.segment(frame), frame);
  });

  test('textures of each kind, which are left alive', async () => {
    const bgra = paint(90, 70, 4, (x, y, channel) => rgba.data[4 * (y * 90 + x) + [2, 1, 0, 3][channel]]);
    const grey = patches(90, 70, { channels: 1 });
    for (const [texels, format, same] of [
      [rgba, 'rgba8unorm', rgba],
      [rgba, 'rgba8unorm-srgb', rgba],
      [bgra, 'bgra8unorm', rgba],
      [grey, 'r8unorm', grey],
    ]) {
      const texture = textureOf(texels, format);
      await expectRight(await gpu.segment(texture), same);
      await expectRight(await gpu.segment(texture, { sigma: 1 }), same, { sigma: 1 });
      const mask = paint(90, 70, 1, (x, y) => +(Math.hypot(x - 50, y - 30) < 20)).data;
      await expectRight(await gpu.segment(texture, { mask }), same, { mask });
      expect(watch.live.has(texture)).toBe(true);
    }
    await expect(gpu.segment(device.createTexture({ size: [4, 4], format: 'rgba8unorm', usage: 2 }))).rejects.toThrow(
      /TEXTURE_BINDING/,
    );
    await expect(cpu.segment(textureOf(rgba, 'rgba8unorm'))).rejects.toMatchObject({ code: 'no-webgpu' });
  });

  // Drawn with no style, so that each byte is seen as `segment` reads it.
  test.each([
    ['r32float', floatsAroundHalves(), (value) => value],
    ['r16float', Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits), fromHalf],
    ['rgb10a2unorm', Uint32Array.from({ length: 1024 }, (_, red) => red | (3 << 30)), (bits) => (bits & 1023) / 1023],
  ])('a %s texel is its nearest byte, with halves up and NaN as 0', async (format, data, toNumber) => {
    const [width, height] = [256, data.length / 256];
    const texture = textureOf({ data, width, height }, format);
    const bytes = Uint8Array.from(data, (texel) => Math.round(255 * Math.min(Math.max(toNumber(texel), 0), 1)));
    const target = device.createTexture({ size: [width, height], format: 'rgba8unorm', usage: 1 | 16 });
    const blank = { labels: new Int32Array(data.length), count: 1, width, height };
    createRenderer(device).draw(target, blank, texture, { boundaries: false });
    const buffer = device.createBuffer({ size: 4 * data.length, usage: 4 | 8 });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow: 4 * width }, [width, height]);
    device.queue.submit([encoder.finish()]);
    const drawn = await readBuffer(device, buffer, Uint8Array);
    expect(
      differences(
        drawn.filter((_, at) => at % 4 === 0),
        bytes,
      ),
    ).toBe(0);
    await expectRight(await gpu.segment(texture), { data: drawn, width, height });
  });

  test('a dead texture is an error, never the last labels', async () => {
    const texture = textureOf(rgba, 'rgba8unorm');
    await gpu.segment(texture);
    texture.destroy();
    await expect(gpu.segment(texture)).rejects.toMatchObject({ code: 'gpu-error' });
    await expectRight(await gpu.segment(rgba), rgba);
  });

  test.each([
    { connectivity: true },
    { minRegionSize: 9 },
    { warmStart: true },
    { steadiness: 0 },
    { signal: AbortSignal.abort() },
    { out: new Int32Array(150 * 110) },
    { onProgress() {} },
    { profile: true },
    { superpixel: 9 },
  ])('encode refuses an option that it would ignore (%#)', (options) => {
    expect(() => gpu.encode(device.createCommandEncoder(), image, options)).toThrow(Object.keys(options)[0]);
  });

  test('two encodes before one submit both come out right', async () => {
    const jobs = [
      [textureOf(rgba, 'rgba8unorm'), rgba, { superpixels: 20 }],
      [image, image, { method: 'slic', regionSize: 25 }],
    ];
    const encoder = device.createCommandEncoder();
    const { submits } = watch;
    const results = jobs.map(([source, , options]) => gpu.encode(encoder, source, options));
    expect(watch.submits).toBe(submits);
    device.queue.submit([encoder.finish()]);
    for (const [index, [, same, options]] of jobs.entries()) {
      await expectRight({ labels: await readBuffer(device, results[index].labels) }, same, {
        ...options,
        connectivity: false,
      });
    }

    const centers = await readBuffer(device, results[1].centers, Float32Array);
    const lab = paint(
      150,
      110,
      3,
      (x, y, channel) => cieLab(...image.data.subarray(3 * (y * 150 + x), 3 * (y * 150 + x) + 3))[channel],
      Float64Array,
    );
    const { areas, centroids, means } = regionStats(
      { ...results[1], labels: await readBuffer(device, results[1].labels) },
      lab,
    );
    const wanted = [...centroids.subarray(14, 16), areas[7], ...means.subarray(21, 24)];
    for (const [field, value] of wanted.entries())
      expect(centers[7 * results[1].centerStride + field]).toBeCloseTo(value, 1);
    for (const result of results) result.release();
  });

  test('merged labels as a buffer stay as they are until released', async () => {
    const first = await gpu.segmentToBuffer(image);
    const second = await gpu.segmentToBuffer(patches(150, 110, { seed: 5 }));
    expect([first.count, await readBuffer(device, first.labels)]).toEqual([400, expected.labels]);
    first.release();
    second.release();
    expect([first.labels, second.labels]).toContain((await gpu.segmentToBuffer(image)).labels);
  });
});
