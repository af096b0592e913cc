import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { build, preview } from 'vite';
import { afterAll, afterEach, expect, test } from 'vitest';
import { readImage } from 'webgpu-slic/node';
import { launchChrome } from '../support/browser.js';
import { photoPath, root, scratchFolder } from '../support/harness.js';

const scratch = scratchFolder();
const screenshots = join(root, 'out/screenshots');
mkdirSync(screenshots, { recursive: true });

const cameraFile = join(scratch, 'camera.mjpeg');
const shots = [0, 2, 4, 6, 4, 2].map((left) =>
  sharp(photoPath('astronaut')).extract({ left, top: 0, width: 480, height: 360 }).resize(320, 240).jpeg().toBuffer(),
);
writeFileSync(cameraFile, Buffer.concat(await Promise.all(shots)));

const config = {
  configFile: join(root, 'vite.config.ts'),
  mode: 'demo',
  logLevel: 'error',
  build: { outDir: join(scratch, 'site') },
};
await build(config);
const server = await preview({ ...config, preview: { port: 0, host: '127.0.0.1', allowedHosts: ['insecure.test'] } });
const [origin] = server.resolvedUrls.local;
const browser = await launchChrome([
  '--use-fake-device-for-media-stream',
  '--use-fake-ui-for-media-stream',
  `--use-file-for-fake-video-capture=${cameraFile}`,
  '--host-resolver-rules=MAP insecure.test 127.0.0.1',
  '--no-proxy-server',
]);
await (await browser.target().createCDPSession()).send('Browser.setDownloadBehavior', {
  behavior: 'allow',
  downloadPath: scratch,
});
afterAll(() => Promise.all([browser.close(), server.close()]));

let page;
let problems = [];

afterEach(async () => {
  await page.close();
  expect(problems).toEqual([]);
});

/** Lets tests see the page's streams and devices. */
function spy() {
  const record = (owner, method, list) => {
    const original = owner?.[method];
    window[list] = [];
    if (!original) return;
    owner[method] = async function (...parameters) {
      window[list].push(await original.apply(this, parameters));
      return window[list].at(-1);
    };
  };
  record(navigator.mediaDevices, 'getUserMedia', 'streams');
  record(window.GPUAdapter?.prototype, 'requestDevice', 'devices');
}

async function open(path, before = () => {}, base = origin) {
  page = await browser.newPage();
  problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'request',
    (request) =>
      /^(blob|data):/.test(request.url()) ||
      request.url().startsWith(base) ||
      problems.push(`left the site: ${request.url()}`),
  );
  await page.setViewport({ width: 1200, height: 800 });
  await page.evaluateOnNewDocument(`(${spy})(); (${before})()`);
  await page.goto(base + path);
  if (!path.startsWith('benchmark')) await until(() => frames()).toBeGreaterThan(0);
}

const until = (read) => expect.poll(read, { timeout: 60_000, interval: 50 });
const text = (selector) => page.$eval(selector, (element) => element.textContent);
const frames = () => page.$eval('#panes', ({ dataset }) => Number(dataset.frames ?? 0));
const canvasWidth = () => page.$eval('canvas', ({ width }) => width);
const cameraStates = () => page.evaluate(() => streams.map((stream) => stream.getTracks()[0].readyState));
const picture = async () => readImage(await (await page.$('figure')).screenshot());

async function expectFramesToAdvance() {
  await until(frames).toBeGreaterThan((await frames()) + 3);
}

async function set(name, value) {
  const before = await frames();
  await page.$eval(
    `[name=${name}]`,
    (control, next) => {
      control.value = next;
      for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
    },
    value,
  );
  await until(frames).toBeGreaterThan(before);
}

async function expectBoundaries() {
  const { data, channels } = await picture();
  const yellow = data.filter(
    (red, at) => at % channels === 0 && red > 200 && data[at + 1] > 175 && data[at + 2] < 110,
  ).length;
  expect(yellow / (data.length / channels)).toBeGreaterThan(0.02);
  expect(yellow / (data.length / channels)).toBeLessThan(0.4);
}

async function download(button, name) {
  const path = join(scratch, name);
  rmSync(path, { force: true });
  await page.click(button);
  await until(() => existsSync(path)).toBe(true);
  return path;
}

test.each(['webgpu', 'cpu'])('the camera shows live superpixels on %s, and is released', async (backend) => {
  await open(`?backend=${backend}&count=200`);
  await until(canvasWidth).toBe(320);
  await expectFramesToAdvance();
  await expectBoundaries();
  await until(() => text('.readout')).toMatch(
    new RegExp(`second[\\d.]+\\s*Frame time[\\d.]+ ms\\s*Regions200\\s*Running on${backend}`, 'i'),
  );
  expect(await text('#stages')).toMatch(/merge [\d.]+ ms/);
  await page.screenshot({ path: join(screenshots, `camera-${backend}.png`) });
  expect((await readImage(await download('#save-picture', 'superpixels.png'))).width).toBe(320);

  await page.click('#select');
  await until(cameraStates).toEqual(['ended']);
  await page.click('#select');
  await until(cameraStates).toEqual(['ended', 'live']);
  await set('steadiness', 0);
  await expectFramesToAdvance();
  expect(await text('#messages')).toBe('');
  await page.click('#use-sample');
  await until(canvasWidth).toBe(600);
  expect(await cameraStates()).toEqual(['ended', 'ended']);
});

test('another camera can be chosen', async () => {
  await open('', () => {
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
  });
  await page.waitForSelector('#cameras', { visible: true });
  expect(await text('#cameras')).toContain('<b>Back</b>');
  await page.select('#cameras', 'back');
  await until(cameraStates).toEqual(['ended', 'live']);
  expect(await page.evaluate('asked')).toBe('back');
});

test('each control changes the picture, and lasts in the URL', async () => {
  await open('?source=sample&count=nonsense&method=none');
  expect(await text('figcaption')).toBe('fast · 400');
  const changes = [
    ['method', 'precise'],
    ['count', 100],
    ['compactness', 30],
    ['iterations', 5],
    ['view', 'mosaic'],
    ['view', 'glass'],
    ['view', 'ids'],
    ['view', 'centers'],
    ['step', 1],
    ['step', 2],
    ['compare', 'slic'],
  ];
  for (const [name, value] of changes) {
    const before = (await picture()).data;
    await set(name, value);
    expect(Buffer.compare((await picture()).data, before), name).not.toBe(0);
  }
  await set('backend', 'webgpu');
  await page.reload();
  await until(() => page.$$eval('figcaption', (captions) => captions.map(({ textContent }) => textContent))).toEqual([
    'precise · searches 1 pixel in 64',
    'slic · searches every pixel',
  ]);
  expect(await text('#step-note')).toMatch('iteration 2');
  expect(await page.$eval('form', (form) => Object.fromEntries(new FormData(form)))).toMatchObject({
    count: '100',
    compactness: '30',
    iterations: '5',
    view: 'centers',
    backend: 'webgpu',
  });
  await page.screenshot({ path: join(screenshots, 'steps.png') });
});

test('opened, dropped and pasted files', async () => {
  await open('?source=sample');
  const large = join(scratch, 'large.jpg');
  await sharp(photoPath('cat')).resize(3000).toFile(large);
  await (await page.$('#file')).uploadFile(large);
  await until(canvasWidth).toBe(1500);
  expect(readFileSync(await download('#save-labels', 'labels.npy')).toString('latin1', 0, 128)).toContain(', 3000)');

  const give = (type, width, kind) =>
    page.evaluate(
      async (type, width, kind) => {
        const canvas = Object.assign(document.createElement('canvas'), { width, height: 100 });
        const drawing = setInterval(() => canvas.getContext('2d').fillRect(Math.random() * width, 40, 20, 20), 20);
        const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm' });
        const blob = await new Promise((resolve) => {
          if (kind === 'image') return canvas.toBlob(resolve);
          if (kind === 'junk') return resolve('junk');
          recorder.ondataavailable = ({ data }) => resolve(data);
          recorder.onstart = () => setTimeout(() => recorder.stop(), 1000);
          recorder.start();
        });
        clearInterval(drawing);
        const transfer = new DataTransfer();
        transfer.items.add(new File([blob], '<i>mine</i>'));
        document.dispatchEvent(
          type === 'drop'
            ? new DragEvent(type, { dataTransfer: transfer })
            : new ClipboardEvent(type, { clipboardData: transfer }),
        );
      },
      type,
      width,
      kind,
    );
  for (const [type, width, kind] of [
    ['drop', 150, 'image'],
    ['paste', 170, 'image'],
    ['drop', 160, 'video'],
  ]) {
    await give(type, width, kind);
    await until(canvasWidth).toBe(width);
  }
  await give('paste', 1, 'junk');
  await until(() => text('#messages')).toContain('“<i>mine</i>” could not be read');
  await expectFramesToAdvance();
});

test('selecting by pointer and keyboard, undoing, and saving', async () => {
  await open('?source=sample&backend=webgpu&count=100');
  const selected = async () => Number.parseInt(await text('#select-note'), 10);
  await page.focus('#select');
  const drawn = await frames();
  await page.keyboard.press('Enter');
  await until(frames).toBeGreaterThan(drawn);
  for (const key of ['Space', ...Array(6).fill('ArrowLeft'), 'Space']) await page.keyboard.press(key);
  expect(await selected()).toBe(2);
  const { x, y, width, height } = await (await page.$('figure')).boundingBox();
  await page.mouse.move(x + width * 0.1, y + height * 0.2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.9, y + height * 0.2, { steps: 2 });
  await page.mouse.up();
  expect(await selected()).toBeGreaterThan(6);
  await page.screenshot({ path: join(screenshots, 'select.png') });
  await page.click('#undo');
  await page.click('#clear');
  expect(await selected()).toBe(0);
  await page.click('#undo');
  expect(await selected()).toBe(2);

  const labels = new Int32Array(new Uint8Array(readFileSync(await download('#save-labels', 'labels.npy'))).buffer, 128);
  const mask = await readImage(await download('#save-mask', 'mask.png'));
  const cutout = await readImage(await download('#save-cutout', 'cutout.png'));
  const chosen = new Set(labels.filter((_, pixel) => mask.data[pixel * mask.channels] === 255));
  expect([chosen.size, chosen.has(labels[200 * 600 + 300])]).toEqual([2, true]);
  expect(labels.every((label, pixel) => cutout.data[4 * pixel + 3] === 255 * +chosen.has(label))).toBe(true);
  await set('count', 1000);
  expect(await selected()).toBeGreaterThan(5);
});

const refusing = (name) =>
  `() => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', '${name}')); }`;

test.each([
  ['camera denied', refusing('NotAllowedError'), /access was denied.*sample photo/, origin],
  ['no camera', refusing('NotFoundError'), /No camera was found.*sample photo/, origin],
  [
    'no WebGPU',
    `() => { delete Navigator.prototype.gpu; (${refusing('NotReadableError')})(); }`,
    /no WebGPU. Running on the CPU/,
    origin,
  ],
  [
    'an insecure origin',
    undefined,
    /camera needs an https.*WebGPU needs an https/s,
    origin.replace('127.0.0.1', 'insecure.test'),
  ],
])('%s: a plain message, and the page still works', async (_, before, message, base) => {
  await open('?backend=webgpu', before, base);
  await until(() => text('#messages')).toMatch(message);
  await set('count', 300);
  await until(() => text('figcaption')).toBe('fast · 300');
  await expectBoundaries();
});

test('a lost device, then an unplugged camera', async () => {
  await open('?backend=webgpu&count=100');
  await until(canvasWidth).toBe(320);
  await page.evaluate(() => devices.at(-1).destroy());
  await until(() => text('#messages')).toMatch('The GPU device was lost');
  await expectFramesToAdvance();
  await expectBoundaries();
  await page.evaluate(() => {
    const [track] = streams[0].getTracks();
    track.stop();
    track.dispatchEvent(new Event('ended'));
  });
  await until(() => text('#messages')).toMatch('unplugged');
  await until(canvasWidth).toBe(600);
});

test.each(['light', 'dark'])('fits a phone, in %s', async (scheme) => {
  await open('?source=sample&view=glass');
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
  await page.setViewport({ width: 360, height: 740 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const { data } = await readImage(
    await page.screenshot({ path: join(screenshots, `phone-${scheme}.png`), fullPage: true }),
  );
  expect(data[0] > 128).toBe(scheme === 'light');
});

test('the benchmark page fills its table', async () => {
  await open('benchmark.html');
  await page.select('#sizes', '1');
  await page.select('#adapters', 'webgpu');
  await page.click('#run');
  await expect.poll(() => text('#progress'), { timeout: 170_000 }).toBe('Done.');
  expect(await page.$$eval('#rows td:last-child', (cells) => cells.map(({ textContent }) => textContent))).toEqual([
    'yes',
    'yes',
    'yes',
  ]);
  await page.screenshot({ path: join(screenshots, 'benchmark.png') });
});
