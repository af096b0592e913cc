import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { colorAt, discVideo, expectBoundaries, startDemo, until } from '../support/demo.js';
import { differences } from '../support/synthetic.js';

const { open, photoFile, origin, scratch } = await startDemo();
const SAMPLE = '?source=sample&backend=cpu';
const CAMERA_ASPECT = 320 / 240;

async function openCamera(path, options) {
  const tab = await open(path, options);
  await until(tab.aspect).toBe(CAMERA_ASPECT);
  await tab.expectFramesToAdvance();
  return tab;
}

test.each(['webgpu', 'cpu'])('the camera shows live superpixels on %s, and is released', async (backend) => {
  const tab = await openCamera(`?backend=${backend}&count=200`);
  await until(() => tab.text('.readout')).toMatch(
    new RegExp(
      `Regions200\\s*Time[\\d.]+ ms\\s*Frames a second[\\d.]+\\s*Running on${backend}.*merge [\\d.]+ ms`,
      'is',
    ),
  );
  expectBoundaries(await tab.saved('picture'));
  await tab.stroke('select', [0.45, 0.3], [0.45, 0.8]);
  await tab.expectFramesToAdvance();
  await tab.screenshot(`camera-${backend}`);
  expect((await tab.mask()).includes(255)).toBe(true);

  await tab.page.click('#play');
  await until(tab.cameraStates).toEqual(['ended']);
  await tab.page.click('#play');
  await until(tab.cameraStates).toEqual(['ended', 'live']);
  await tab.expectFramesToAdvance();
  await tab.page.click('#use-sample');
  await until(tab.aspect).toBe(1.5);
  expect([await tab.cameraStates(), await tab.text('#messages')]).toEqual([['ended', 'ended'], '']);
});

test('another camera can be chosen', async () => {
  const before = () => {
    const { mediaDevices } = navigator;
    const [list, get] = [
      mediaDevices.enumerateDevices.bind(mediaDevices),
      mediaDevices.getUserMedia.bind(mediaDevices),
    ];
    mediaDevices.enumerateDevices = async () => [
      ...(await list()),
      { kind: 'videoinput', deviceId: 'back', label: '<b>Back</b>' },
    ];
    mediaDevices.getUserMedia = ({ video }) => {
      window.asked = video.deviceId?.exact;
      return get({ video: true });
    };
  };
  const tab = await openCamera('?backend=cpu', { before });
  expect(await tab.text('#cameras')).toContain('<b>Back</b>');
  await tab.page.select('#cameras', 'back');
  await until(tab.cameraStates).toEqual(['ended', 'live']);
  expect(await tab.page.evaluate('asked')).toBe('back');
});

const refusing = (name) =>
  `() => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', '${name}')); }`;

test.each([
  ['no camera', '?backend=cpu', { before: refusing('NotFoundError') }, /No camera was found/],
  [
    'no WebGPU',
    '?backend=webgpu&source=sample',
    { before: () => delete Navigator.prototype.gpu },
    /no WebGPU. Running on the CPU/,
  ],
  [
    'an insecure origin',
    '?backend=webgpu',
    { base: origin.replace('127.0.0.1', 'insecure.test') },
    /^(?=.*camera needs an https)(?=.*WebGPU needs an https)/s,
  ],
  ['a file from another tab', '?backend=cpu&source=file', {}, /not in this tab/],
])('%s: a plain message, and the page still works', async (_, path, options, message) => {
  const tab = await open(path, options);
  await until(() => tab.text('#messages')).toMatch(message);
  await tab.set('count', 300);
  expect(await tab.text('figcaption')).toBe('fast · 300');
  expectBoundaries(await tab.seen());
});

test('a refused camera, a failed fetch, a link and junk each get a message, and the opened photo stays', async () => {
  const tab = await open(SAMPLE, { before: refusing('NotAllowedError') });
  const { page } = tab;
  const give = (type, kind, width) =>
    page.evaluate(
      async (type, kind, width) => {
        const canvas = new OffscreenCanvas(width, 100);
        canvas.getContext('2d').fillRect(0, 0, 40, 40);
        const transfer = new DataTransfer();
        if (kind === 'link') transfer.setData('text/uri-list', `${location.origin}/photo.jpg`);
        else transfer.items.add(new File([kind === 'image' ? await canvas.convertToBlob() : 'junk'], '<i>mine</i>'));
        document.dispatchEvent(
          type === 'drop'
            ? new DragEvent(type, { dataTransfer: transfer })
            : new ClipboardEvent(type, { clipboardData: transfer }),
        );
      },
      type,
      kind,
      width,
    );
  for (const [type, width] of Object.entries({ drop: 170, paste: 200 })) {
    await give(type, 'image', width);
    await until(tab.aspect).toBe(width / 100);
  }
  await tab.settle();
  await tab.stroke('select', [0.1, 0.2]);
  const offline = async () => {
    await page.setCacheEnabled(false);
    await page.setOfflineMode(true);
    await page.click('#use-sample');
  };
  for (const [act, message] of [
    [() => page.click('#use-camera'), 'Camera access was denied'],
    [() => give('drop', 'link', 1), 'That is a link'],
    [() => give('paste', 'junk', 1), '“<i>mine</i>” could not be read'],
    [offline, 'Check your connection'],
  ]) {
    await act();
    await until(() => tab.text('#messages')).toContain(message);
  }
  expect([await tab.aspect(), await tab.property('#use-file', 'ariaPressed'), tab.dialogs]).toEqual([2, 'true', []]);
  expect((await tab.mask())[20 * 200 + 20]).toBe(255);
});

test('a lost device, then an unplugged camera, lose no selection', async () => {
  const tab = await openCamera('?backend=webgpu&count=100');
  await tab.stroke('select', [0.45, 0.3], [0.45, 0.8]);
  await tab.page.evaluate(() => devices.at(-1).destroy());
  await until(() => tab.text('#messages')).toMatch('The GPU device was lost');
  await tab.expectFramesToAdvance();
  await tab.page.evaluate(() => streams[0].getTracks()[0].stop());
  await until(() => tab.text('#messages')).toMatch('unplugged');
  expect((await tab.mask()).includes(255)).toBe(true);
  await tab.page.click('#clear');
  expectBoundaries(await tab.seen());
  await tab.page.click('#play');
  await tab.expectFramesToAdvance();
});

test('a video shows its first frame at once, and plays, pauses and seeks', async () => {
  const tab = await open(`${SAMPLE}&view=plain`);
  await tab.openFile(discVideo);
  const look = async (place) => colorAt(await tab.saved('picture'), place);
  expect((await look([0.9, 0.1]))[1]).toBeGreaterThan(200);
  expect([await tab.text('#play'), await tab.text('#time')]).toEqual(['Play', '0:00.0 / 0:04.0']);

  await tab.set('seek', 3);
  await until(async () => (await look([100 / 160, 0.5]))[0]).toBeGreaterThan(180);
  await tab.page.reload();
  await until(() => tab.text('#time')).toBe('0:03.0 / 0:04.0');

  await tab.page.click('#play');
  await until(() => tab.text('#transport')).toMatch(/Play\s*0:04.0 /);
  expect(await tab.text('#messages')).toBe('');

  // Play starts it again, and the page pauses it at the first new frame, however busy the machine is.
  await tab.page.$eval('#play', async (play) => {
    play.click();
    const watched = { attributeFilter: ['data-frames'] };
    await new Promise((resolve) => new MutationObserver(resolve).observe(document.getElementById('panes'), watched));
    play.click();
  });
  await tab.set('count', 100);
  const paused = await tab.text('#transport');
  await tab.set('count', 200);
  expect([paused, await tab.text('#transport')]).toEqual([expect.stringMatching(/Play\s*0:0[0-3]/), paused]);
});

test('a video that breaks off says so, and its picture stays', async () => {
  const tab = await open(SAMPLE);
  const whole = readFileSync(discVideo);
  writeFileSync(join(scratch, 'cut.webm'), whole.subarray(0, whole.length * 0.45));
  await tab.openFile(join(scratch, 'cut.webm'));
  await tab.page.click('#play');
  await until(() => tab.text('#messages')).toContain('“cut.webm” breaks off');
  expect(await tab.text('#play')).toBe('Play');
  expectBoundaries(await tab.seen());
});

test('on video, Iterations says why it is disabled, and otherwise has an effect', async () => {
  const tab = await openCamera('?backend=cpu&method=slic');
  const state = async () => [
    await tab.property('#iterations', 'disabled'),
    await tab.property('#iterations-note', 'hidden'),
  ];
  expect(await state()).toEqual([true, false]);
  await tab.page.$eval('#steadiness', (slider) => {
    Object.assign(slider, { value: 0 }).dispatchEvent(new Event('input', { bubbles: true }));
  });
  expect(await state()).toEqual([false, true]);
  await tab.page.click('#play');
  await tab.set('steadiness', 1);
  expect(await state()).toEqual([false, true]);
  const before = await tab.saved('labels');
  await tab.set('iterations', 1);
  expect(differences(await tab.saved('labels'), before)).toBeGreaterThan(1000);
});

test('long work shows progress, and the last choice wins at once', async () => {
  const tab = await open(SAMPLE);
  const { page } = tab;
  await tab.openFile(await photoFile('cat', 4000, 3000));
  const frames = await tab.frames();
  // The page makes the next choice itself, as soon as progress shows, however quick or busy the machine is.
  const progress = page.$eval(
    '#progress',
    (bar) =>
      new Promise((resolve) => {
        const check = () => {
          if (bar.value === 0 || getComputedStyle(bar).visibility !== 'visible') return setTimeout(check, 10);
          document.getElementById('use-sample').click();
          resolve(bar.value);
        };
        check();
      }),
  );
  await page.select('[name=method]', 'vlfeat');
  expect(await progress).toBeLessThan(1);
  await until(tab.aspect).toBe(1.5);
  await tab.settle();
  expect([await tab.frames(), await tab.text('figcaption')]).toEqual([frames + 1, expect.stringMatching(/^vlfeat/)]);

  // A file that is slow to decode does not overtake a later choice.
  await page.evaluate(() => {
    const decode = createImageBitmap;
    window.createImageBitmap = (source) => new Promise((resolve) => (window.finish = () => resolve(decode(source))));
    window.restore = () => (window.createImageBitmap = decode);
  });
  await (await page.$('#file')).uploadFile(await photoFile('cat', 200, 100));
  await until(() => tab.text('#opening')).toContain('Opening “cat-200.jpg”');
  await page.evaluate('restore()');
  await tab.openFile(await photoFile('cat', 300, 100));
  await page.evaluate('finish()');
  await tab.set('method', 'fast');
  expect(await tab.aspect()).toBe(3);
});
