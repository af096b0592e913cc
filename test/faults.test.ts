import { expect, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { testDevice } from './support/harness.js';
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

test("past the device's limits, 'auto' uses the CPU and 'webgpu' names the limit", async () => {
  const { device, watch } = await testDevice();
  const large = { data: new Uint8Array(10000 * 10000), width: 10000, height: 10000 };
  const strict = await createSegmenter({ backend: 'webgpu', device });
  await expect(strict.segment(large)).rejects.toMatchObject({
    code: 'device-limit',
    message: expect.stringMatching(/maxStorageBufferBindingSize is 134217728/),
  });
  const segmenter = await createSegmenter({ device });
  expect(await segmenter.segment(large).then(({ backend, count }) => [backend, count])).toEqual(['cpu', 400]);
  expect(outcome(await segmenter.segment(image))).toEqual(['webgpu', 0]);
  expect(watch.errors).toEqual([]);
});
