import { afterAll, expect, onTestFinished, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { launchFirefox } from '../support/browser.js';
import { openLibraryPage, serveProject } from '../support/site.js';
import { testSources } from '../support/source-tests.js';
import { runChecksums } from '../support/synthetic.js';

// Firefox takes the system's Vulkan driver, so these run on another compiler and another adapter than Chrome's.
delete process.env.VK_ICD_FILENAMES;
delete process.env.LD_LIBRARY_PATH;
const site = await serveProject();
const browser = await launchFirefox({
  'media.navigator.streams.fake': true,
  'media.navigator.permission.disabled': true,
});
const { page, run } = await openLibraryPage(browser, site);
afterAll(() => Promise.all([browser.close(), site.close()]));

test.each(['webgpu', 'cpu'])("Firefox's labels on %s are Node's", async (backend) => {
  expect(await run('checksums', backend, 6)).toEqual(await runChecksums(await createSegmenter({ backend: 'cpu' }), 6));
});

test('both backends agree on a bitmap', async () => {
  expect(await run('photoDifferences', ['fast', 'slic'])).toEqual({ fast: 0, slic: 0 });
});

test('every kind of source gives the labels of its pixels', async () => {
  const { found } = await run('sourceDifferences', false);
  expect(found).toEqual(Object.fromEntries(Object.keys(found).map((name) => [name, [0, 0]])));
});

test('translucent sources, which Firefox rounds in its own way, still agree between the backends', async () => {
  const { found } = await run('sourceDifferences', true);
  expect(Object.values(found).map(([betweenBackends]) => betweenBackends)).toEqual(Array(7).fill(0));
});

test('rendering to a canvas', async () => {
  expect(await run('canvasRendering')).toBe(0);
});

test('a camera gives the same labels on both backends, and its helper counts drops and ends', async () => {
  await page.bringToFront();
  expect(await run('cameraFrames')).toMatchObject({ calls: 4, differences: 0 });
  expect(Math.max(...(await run('blockedThenStopped', false)))).toBeGreaterThan(0);
});

// Firefox's VideoFrame takes no rotation.
await testSources(browser, site, ['turned frame']);

test('with resistFingerprinting, the GPU gives the right labels and the CPU an error', async () => {
  const guarded = await launchFirefox({ 'privacy.resistFingerprinting': true });
  onTestFinished(() => guarded.close());
  const { run } = await openLibraryPage(guarded, site, 'sources-in-browser');
  expect(await run('canvasOutcomes')).toEqual([0, 0, expect.stringMatching(/^SlicError.*fingerprinting/)]);
});
