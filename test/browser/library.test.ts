import { afterAll, expect, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { launchChrome } from '../support/browser.js';
import { openLibraryPage, serveProject } from '../support/site.js';
import { METHODS, runChecksums } from '../support/synthetic.js';

const site = await serveProject();
const browser = await launchChrome(['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream']);
const { run } = await openLibraryPage(browser, site);
afterAll(() => Promise.all([browser.close(), site.close()]));

test.each(['webgpu', 'cpu'])("Chrome's labels on %s are Node's, in a page and in a worker", async (backend) => {
  const expected = await runChecksums(await createSegmenter({ backend: 'cpu' }), 6);
  expect(await run('checksums', backend, 6)).toEqual(expected);
  expect(await run('checksumsInWorker', backend, 6)).toEqual(expected);
});

test('both backends agree on a photo', async () => {
  expect(await run('photoDifferences', METHODS)).toEqual(Object.fromEntries(METHODS.map((method) => [method, 0])));
});

test('every kind of source gives the labels of its pixels, translucent ones too', async () => {
  const { found, frameIsOpen } = await run('sourceDifferences', true);
  const none = [0, 0];
  expect(found).toEqual({
    imageData: none,
    canvas: none,
    offscreen: none,
    bitmap: none,
    blob: none,
    img: none,
    videoFrame: none,
  });
  expect(frameIsOpen).toBe(true);
});

test('a VideoFrame has its display size, and the same labels on both backends', async () => {
  const sizes = (format) => ({
    [`${format} whole`]: [64, 0],
    [`${format} cropped`]: [40, 0],
    [`${format} scaled`]: [80, 0],
  });
  expect(await run('unusualFrames')).toEqual({ ...sizes('RGBX'), ...sizes('I420') });
});

test.each(['webgpu', 'cpu'])('a canvas is caught as it is at the call, on %s', async (backend) => {
  expect(await run('redrawnCanvas', backend)).toEqual([0, 0, 0]);
});

test('sources with no picture are errors', async () => {
  expect(await run('unreadableSources')).toEqual(Array(4).fill('unreadable-image'));
});

test('the video helper drops frames while busy, stops on abort and leaves the stream running', async () => {
  const seen = await run('cameraFrames');
  expect(seen).toMatchObject({ calls: 4, overlaps: 0, differences: 0, busy: false, failure: 'mine', track: 'live' });
  expect(seen.dropped).toBeGreaterThan(0);
});

test.each([false, true])(
  'the video helper counts frames that a blocked page missed, and ends with its track',
  async (throughElement) => {
    const drops = await run('blockedThenStopped', throughElement);
    expect(drops[0]).toBe(0);
    expect(Math.max(...drops)).toBeGreaterThan(0);
  },
);

test('the video helper checks its options', async () => {
  expect(await run('videoHelperError', { singal: 1 })).toMatch(/^TypeError: singal is not an option/);
  expect(await run('videoHelperError', { signal: 1 })).toMatch(/^TypeError: signal must be/);
});

test.each(['loadeddata', 'seeked'])('the video helper holds back an unreadable frame until %s', async (event) => {
  expect(await run('earlyFrames', event)).toEqual([{ readyState: 2, mediaTime: 2, dropped: 1 }, event, 'canplay']);
});

test('8000 x 5000 finishes with the page responsive', async () => {
  expect(await run('largeImage')).toEqual({ count: 400, width: 8000, aborted: 'AbortError' });
});

test("tiles give a canvas its labels, by windows and past a device's limits", async () => {
  expect(await run('tiledDifferences')).toEqual([0, 0]);
});

test('rendering to a canvas', async () => {
  expect(await run('canvasRendering')).toBe(0);
});
