import { expect, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { smallDevice, testDevice } from './support/harness.js';
import { differences, patches } from './support/synthetic.js';

const image = patches(150, 110);
const { labels } = await (await createSegmenter({ backend: 'cpu' })).segment(image);
const outcome = (result) => [result.backend, differences(result.labels, labels)];

/** The first progress comes between the two round trips. */
const losing = (segmenter, extra) => ({ onProgress: () => segmenter.device?.destroy(), ...extra });

test.each([{}, { warmStart: true }])(
  "'auto' finishes on the CPU when the device is lost in mid-call (%o)",
  async (options) => {
    const segmenter = await createSegmenter({ device: (await testDevice()).device });
    expect(outcome(await segmenter.segment(image, losing(segmenter, options)))).toEqual(['cpu', 0]);
    expect(segmenter.fallbackReason).toMatch(/lost/);
    expect((await segmenter.segment(image, options)).backend).toBe('cpu');
  },
);

test("'webgpu' rejects, then carries on with a new device of its own", async () => {
  const segmenter = await createSegmenter({ backend: 'webgpu' });
  await segmenter.segment(image, { warmStart: true });
  await expect(segmenter.segment(image, losing(segmenter))).rejects.toMatchObject({
    name: 'SlicError',
    code: 'device-lost',
  });
  const next = await Promise.all([segmenter.segment(image), segmenter.segment(image, { warmStart: true })]);
  expect(next.map(outcome)).toEqual([
    ['webgpu', 0],
    ['webgpu', 0],
  ]);
  segmenter.destroy();
});

test("'webgpu' keeps rejecting on a supplied device that is lost", async () => {
  const segmenter = await createSegmenter({ backend: 'webgpu', device: (await testDevice()).device });
  segmenter.device.destroy();
  for (let call = 0; call < 2; call++)
    await expect(segmenter.segment(image)).rejects.toMatchObject({ code: 'device-lost' });
});

test('running out of memory', async () => {
  for (const backend of ['auto', 'webgpu']) {
    const { device, watch } = await testDevice();
    const segmenter = await createSegmenter({ backend, device });
    // No test can exhaust a real GPU safely, so the innermost scope reports that it happened.
    const pop = device.popErrorScope.bind(device);
    device.popErrorScope = () => {
      device.popErrorScope = pop;
      return pop().then(() => ({ message: 'no room' }));
    };
    const first = await segmenter.segment(image).then(outcome, (error) => error.code);
    expect(first).toEqual(backend === 'auto' ? ['cpu', 0] : 'out-of-memory');
    expect(watch.live.size).toBe(0);
    expect(outcome(await segmenter.segment(image))).toEqual(['webgpu', 0]);
  }
});

test("where even tiles pass the device's limits, 'auto' uses the CPU and 'webgpu' names the limit", async () => {
  const { device, watch } = await smallDevice(2 ** 18);
  const large = patches(300, 200);
  const strict = await createSegmenter({ backend: 'webgpu', device });
  await expect(strict.segment(large, { method: 'vlfeat' })).rejects.toMatchObject({
    code: 'device-limit',
    message: expect.stringMatching(/maxStorageBufferBindingSize is 262144/),
  });
  const segmenter = await createSegmenter({ device });
  expect(await segmenter.segment(large, { method: 'vlfeat', iterations: 2 })).toMatchObject({ backend: 'cpu' });
  expect(outcome(await segmenter.segment(image))).toEqual(['webgpu', 0]);
  expect(watch.errors).toEqual([]);
});

/** A device whose shaders are edited before they are compiled. */
async function deviceWithEdit(edit) {
  const { device, watch } = await testDevice();
  const create = device.createShaderModule.bind(device);
  device.createShaderModule = ({ label, code }) => create({ label, code: edit(code, label) });
  return { device, watch };
}

test('the shaders do without compare-exchange', async () => {
  const { device } = await deviceWithEdit((code) => code.replace(/atomicCompareExchangeWeak/g, 'missing'));
  const segmenter = await createSegmenter({ backend: 'webgpu', device });
  expect(outcome(await segmenter.segment(image))).toEqual(['webgpu', 0]);
});

test('a border that the table has no place for is an error, never a wrong graph', async () => {
  const { device } = await deviceWithEdit((code) => code.replace(/MOST_PROBES = \d+/, 'MOST_PROBES = 1'));
  const strict = await createSegmenter({ backend: 'webgpu', device });
  await expect(strict.segment(image)).rejects.toMatchObject({
    code: 'device-limit',
    message: expect.stringContaining('border'),
  });
  expect(outcome(await (await createSegmenter({ device })).segment(image))).toEqual(['cpu', 0]);
});

/** Three frames must have the labels and ids of a video that was on the CPU all along. */
async function expectWarmOnCpu(segmenter) {
  const reference = await createSegmenter({ backend: 'cpu' });
  for (let frame = 0; frame < 3; frame++) {
    const options = { warmStart: true };
    expect(await segmenter.segment(image, options)).toEqual(await reference.segment(image, options));
  }
}

test.each(['borders', 'number'])("'auto' remembers that the %s shader does not compile", async (broken) => {
  const { device, watch } = await deviceWithEdit((code, label) => (label === broken ? `${code} nonsense` : code));
  const segmenter = await createSegmenter({ device });
  const overlapping = await Promise.all([segmenter.segment(image), segmenter.segment(image)]);
  expect(overlapping.map(outcome)).toEqual(Array(2).fill(['cpu', 0]));
  expect([segmenter.backend, segmenter.fallbackReason]).toEqual(['cpu', expect.stringContaining('nonsense')]);
  const { submits } = watch;
  await expectWarmOnCpu(segmenter);
  segmenter.destroy();
  expect([watch.submits, watch.live.size, watch.errors]).toEqual([submits, 0, []]);
});

test("a dead texture does not cost 'auto' the GPU", async () => {
  const { device } = await testDevice();
  const segmenter = await createSegmenter({ device });
  const texture = device.createTexture({ size: [8, 8], format: 'rgba8unorm', usage: 4 });
  texture.destroy();
  const [dead, beside] = await Promise.allSettled([segmenter.segment(texture), segmenter.segment(image)]);
  expect([dead.reason.code, differences(beside.value.labels, labels)]).toEqual(['gpu-error', 0]);
  expect(outcome(await segmenter.segment(image))).toEqual(['webgpu', 0]);
});

test('a video that the device has no room for keeps its ids on the CPU, and moves back when there is room', async () => {
  const { device } = await testDevice();
  const limits = { maxBufferSize: 2 ** 28, maxStorageBufferBindingSize: 2 ** 15 };
  Object.defineProperty(device, 'limits', { value: limits });
  const segmenter = await createSegmenter({ device });
  await expectWarmOnCpu(segmenter);
  limits.maxStorageBufferBindingSize = 2 ** 27;
  const moved = await segmenter.segment(image, { warmStart: true });
  expect(outcome(moved)).toEqual(['webgpu', 0]);
  expect(Math.min(...moved.ids)).toBeGreaterThanOrEqual(400);
});
