import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { build, preview } from 'vite';
import { afterAll, expect, onTestFinished } from 'vitest';
import { readImage } from 'webgpu-slic/node';
import { launchChrome } from './browser.js';
import { photoPath, root, scratchFolder } from './harness.js';

/** 160 x 120, 4 s. A red disc of radius 22 starts at 40, 60 and goes right 20 pixels a second. Only the first frame has a green corner. */
export const discVideo = join(root, 'test/browser/videos/disc.webm');
export const PHONE = { width: 360, height: 740, isMobile: true, hasTouch: true };
export const until = (read) => expect.poll(read, { timeout: 60_000, interval: 30 });

const screenshots = join(root, 'out/screenshots');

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

/** One tab, with the things that a user does in it. Places are shares of the first pane, or else say so. */
class Tab {
  /** The type of each dialog that has appeared, and how the next is answered. */
  dialogs = [];
  agrees = true;

  constructor(page, downloads) {
    Object.assign(this, { page, downloads });
    page.on('dialog', (dialog) => {
      this.dialogs.push(dialog.type());
      void (this.agrees ? dialog.accept() : dialog.dismiss());
    });
  }

  text = (selector) => this.page.$eval(selector, (element) => element.textContent);
  texts = (selector) => this.page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
  property = (selector, name) => this.page.$eval(selector, (element, name) => element[name], name);
  frames = () => this.page.$eval('#panes', ({ dataset }) => Number(dataset.frames ?? 0));
  cameraStates = () => this.page.evaluate(() => streams.map((stream) => stream.getTracks()[0].readyState));
  /** The picture's width over its height, by which tests tell their sources apart. */
  aspect = () => this.page.$eval('#panes', ({ style }) => Number(style.getPropertyValue('--aspect')));
  screenshot = (name) => this.page.screenshot({ path: join(screenshots, `${name}.png`) });
  box = async (selector = '.surface') => (await this.page.$(selector)).boundingBox();

  /** Waits for the work under way, and for it to be drawn. */
  async settle() {
    await until(() => this.property('#panes', 'ariaBusy')).toBe('false');
    await this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  }

  async expectFramesToAdvance() {
    await until(this.frames).toBeGreaterThan((await this.frames()) + 3);
  }

  async set(name, value) {
    const change = (control, next) => {
      control.value = next;
      for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
    };
    await this.page.$eval(`[name=${name}], #${name}`, change, value);
    await this.settle();
  }

  async openFile(path) {
    const before = await this.frames();
    await (await this.page.$('#file')).uploadFile(path);
    await until(() => this.property('#use-file', 'ariaPressed')).toBe('true');
    await until(this.frames).toBeGreaterThan(before);
  }

  /** Where a place in the fitted picture is on the page. */
  async at([across, down]) {
    const [{ x, y, width, height }, aspect] = [await this.box(), await this.aspect()];
    const shown = Math.min(width, height * aspect);
    return [x + width / 2 + (across - 0.5) * shown, y + height / 2 + ((down - 0.5) * shown) / aspect];
  }

  async drag(...places) {
    const { mouse } = this.page;
    await mouse.move(...(await this.at(places[0])));
    await mouse.down();
    for (const place of places.slice(1)) await mouse.move(...(await this.at(place)), { steps: 2 });
    await mouse.up();
  }

  async stroke(tool, ...places) {
    if ((await this.property(`#${tool}`, 'ariaPressed')) !== 'true') await this.page.click(`#${tool}`);
    await this.drag(...places);
  }

  /** The first pane, as the screen has it. */
  async seen() {
    await this.settle();
    // A capture beyond the viewport resizes the page for a moment, which can end a hover.
    return readImage(await (await this.page.$('.surface')).screenshot({ captureBeyondViewport: false }));
  }

  async download(name, click) {
    const path = join(this.downloads, name);
    rmSync(path, { force: true });
    await click();
    await until(() => existsSync(path)).toBe(true);
    return path;
  }

  async saved(what) {
    const name = { mask: 'mask.png', cutout: 'cutout.png', picture: 'superpixels.png', labels: 'labels.npy' }[what];
    const path = await this.download(name, () => this.page.click(`#save-${what}`));
    return what === 'labels' ? new Int32Array(new Uint8Array(readFileSync(path)).buffer, 128) : readImage(path);
  }

  /** A level for each pixel. */
  async mask() {
    return firstChannel(await this.saved('mask'));
  }
}

export function firstChannel({ data, width, height, channels }) {
  return new Uint8Array(width * height).map((_, pixel) => data[pixel * channels]);
}

export function colorAt({ data, width, height, channels }, [across, down]) {
  const at = channels * (Math.floor(down * height) * width + Math.floor(across * width));
  return [...data.subarray(at, at + 3)];
}

export function expectBoundaries({ data, channels }) {
  const isYellow = (red, at) => at % channels === 0 && red > 190 && data[at + 1] > 160 && data[at + 2] < 110;
  const share = data.filter(isYellow).length / (data.length / channels);
  expect(share).toBeGreaterThan(0.01);
  expect(share).toBeLessThan(0.4);
}

/** Builds and serves the demo, with a browser whose camera shows a shaking 320 x 240 photo. */
export async function startDemo() {
  const scratch = scratchFolder();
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
    // Canvases on a software GPU are many times slower than on the CPU.
    '--disable-accelerated-2d-canvas',
  ]);
  const session = await browser.target().createCDPSession();
  await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: scratch });
  afterAll(() => Promise.all([browser.close(), server.close()]));

  /** The test fails if the page throws, or asks another site for anything. */
  async function open(path, { before = () => {}, base = origin, viewport = { width: 900, height: 700 } } = {}) {
    const page = await browser.newPage();
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('request', (request) => {
      if (!/^(blob|data):/.test(request.url()) && !request.url().startsWith(base)) problems.push(request.url());
    });
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    const tab = new Tab(page, scratch);
    await page.setViewport(viewport);
    await page.evaluateOnNewDocument(`(${spy})(); (${before})()`);
    await page.goto(base + path);
    if (!path.startsWith('benchmark')) await until(tab.frames).toBeGreaterThan(0);
    return tab;
  }

  /** A photo as a file of that size. */
  async function photoFile(name, width, height) {
    const path = join(scratch, `${name}-${width}.jpg`);
    await sharp(photoPath(name)).resize(width, height).toFile(path);
    return path;
  }
  return { open, photoFile, origin, scratch, browser };
}
