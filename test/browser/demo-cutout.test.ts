import { expect, test } from 'vitest';
import { readImage } from 'webgpu-slic/node';
import { colorAt, discVideo, firstChannel, startDemo, until } from '../support/demo.js';
import { photo } from '../support/harness.js';
import { differences } from '../support/synthetic.js';

const { open, photoFile } = await startDemo();
const SAMPLE = '?source=sample&backend=cpu';
const [CUP, RIM, SAUCER, TABLE] = [
  [0.48, 0.33],
  [0.4, 0.12],
  [0.22, 0.6],
  [0.93, 0.5],
];

const levelAt = (mask, [across, down]) => mask[Math.floor(400 * down) * 600 + Math.floor(600 * across)];
const changed = (one, other) => differences(one.data, other.data) / one.data.length;

async function withCup(path = SAMPLE) {
  const tab = await open(path);
  await tab.stroke('select', CUP, RIM);
  return tab;
}

test('strokes inside and outside cut an object out, with undo, redo and a preview', async () => {
  const tab = await withCup();
  const { page } = tab;
  await tab.stroke('select', SAUCER);
  const first = await tab.mask();
  expect([CUP, RIM, SAUCER, TABLE].map((place) => levelAt(first, place))).toEqual([255, 255, 255, 0]);
  // The later of two marks on one place wins.
  await tab.stroke('remove', SAUCER);
  const second = await tab.mask();
  expect([CUP, SAUCER].map((place) => levelAt(second, place))).toEqual([255, 0]);
  expect(new Set(second)).toEqual(new Set([0, 255]));

  const [labels, cutout, original] = [await tab.saved('labels'), await tab.saved('cutout'), await photo()];
  const chosen = new Set(labels.filter((_, pixel) => second[pixel]));
  expect(labels.every((label, pixel) => cutout.data[4 * pixel + 3] === 255 * +chosen.has(label))).toBe(true);
  expect(colorAt(cutout, CUP)[1]).toBeCloseTo(colorAt(original, CUP)[1], -1);

  await page.click('#undo');
  expect(differences(await tab.mask(), first)).toBe(0);
  await page.click('#redo');
  await page.click('#clear');
  expect(await tab.property('#save-mask', 'disabled')).toBe(true);
  await page.keyboard.down('Control');
  for (const key of 'zzy') await page.keyboard.press(key);
  await page.keyboard.up('Control');

  await page.click('#select');
  const plain = await tab.seen();
  await page.mouse.move(...(await tab.at(TABLE)));
  expect(changed(await tab.seen(), plain)).toBeGreaterThan(0.001);
  await tab.screenshot('cutout');
  expect(differences(await tab.mask(), second)).toBe(0);
});

test('no setting changes the selected pixels, or the undo', async () => {
  const tab = await withCup();
  const first = await tab.mask();
  await tab.stroke('remove', RIM);
  const second = await tab.mask();
  const changes = {
    count: [20, 400],
    method: ['slic'],
    compactness: [40],
    compare: ['precise'],
    step: [2, 0],
    backend: ['auto'],
  };
  for (const [name, values] of Object.entries(changes)) {
    for (const value of values) {
      await tab.set(name, value);
      expect(differences(await tab.mask(), second), name).toBe(0);
    }
  }
  await tab.page.click('#undo');
  expect(differences(await tab.mask(), first)).toBe(0);
});

test('pressing Select again keeps the work, another source asks, and a reload brings it back', async () => {
  const tab = await withCup();
  const { page } = tab;
  const first = await tab.mask();
  await tab.stroke('select', SAUCER);
  const note = (await tab.text('#select-note')).split('.', 2)[0];
  await page.click('#select');
  await page.click('#use-sample');
  expect(tab.dialogs).toEqual([]);

  tab.agrees = false;
  await (await page.$('#file')).uploadFile(await photoFile('cat', 200, 100));
  await until(() => tab.dialogs).toEqual(['confirm']);
  await page.click('#use-camera');
  await until(tab.cameraStates).toEqual(['ended']);
  expect(await tab.aspect()).toBe(1.5);

  tab.agrees = true;
  await page.reload();
  await until(tab.frames).toBeGreaterThan(0);
  expect(tab.dialogs).toEqual(['confirm', 'confirm', 'beforeunload']);
  expect(await tab.text('#select-note')).toContain(note);
  await page.click('#undo');
  expect(differences(await tab.mask(), first)).toBe(0);

  // What has been saved needs no question.
  await tab.openFile(await photoFile('cat', 200, 100));
  expect([tab.dialogs.length, await tab.property('#undo', 'disabled')]).toEqual([3, true]);
});

test('the benchmark page and Back leave the file, settings, zoom and selection as they were', async () => {
  const tab = await open(SAMPLE);
  const { page } = tab;
  await tab.openFile(await photoFile('cat', 300, 150));
  await tab.set('count', 200);
  await tab.stroke('select', [0.5, 0.5]);
  await page.click('#zoom-in');
  const look = async () => {
    await page.mouse.move(0, 0);
    await page.evaluate(() => document.activeElement.blur());
    return tab.seen();
  };
  const before = await look();
  for (const link of ['#to-benchmark', '#back']) await Promise.all([page.waitForNavigation(), page.click(link)]);
  await until(tab.frames).toBeGreaterThan(0);
  expect(changed(await look(), before)).toBe(0);
  expect([await tab.cameraStates(), await tab.property('#undo', 'disabled')]).toEqual([[], false]);
});

test('where nothing can be stored, a link asks first', async () => {
  const before = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  };
  const tab = await open(SAMPLE, { before });
  await tab.stroke('select', CUP);
  tab.agrees = false;
  await tab.page.click('#to-benchmark');
  await until(() => tab.dialogs).toEqual(['beforeunload']);
  expect(levelAt(await tab.mask(), CUP)).toBe(255);
});

test('on 12 MP, files are of the moment of the click', async () => {
  const tab = await open(SAMPLE);
  await tab.openFile(await photoFile('coffee', 4000, 3000));
  await tab.stroke('select', CUP, RIM);
  const expected = await tab.mask();
  expect([expected.length, expected.includes(255), expected.includes(0)]).toEqual([12e6, true, true]);
  const allAtOnce = () =>
    tab.page.evaluate(() => {
      for (const id of ['save-cutout', 'save-mask', 'clear']) document.getElementById(id).click();
      Object.assign(document.getElementById('count'), { value: 20 }).dispatchEvent(
        new Event('input', { bubbles: true }),
      );
    });
  let mask;
  const cutout = await tab.download('cutout.png', async () => {
    mask = await tab.download('mask.png', allAtOnce);
  });
  expect(differences(firstChannel(await readImage(mask)), expected)).toBe(0);
  const alphas = await readImage(cutout, { bands: [4] });
  expect(differences(firstChannel(alphas), expected)).toBe(0);
});

test('the keyboard reaches every region, and selects and removes', async () => {
  const tab = await open(SAMPLE);
  const { page } = tab;
  await page.focus('.surface');
  const reached = await page.$eval('.surface', (surface) =>
    Array.from({ length: 400 }, () => {
      surface.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
      return document.getElementById('select-note').textContent;
    }),
  );
  expect(new Set(reached).size).toBe(400);

  const press = async (...keys) => {
    await page.focus('.surface');
    for (const key of keys) await page.keyboard.press(key);
    return Number((await tab.text('#select-note')).match(/Region (\d+) of 400/)[1]) - 1;
  };
  const [kept, removed] = [await press('ArrowUp', 'Space'), await press('ArrowDown', 'ArrowLeft', 'Delete')];
  const [mask, labels] = [await tab.mask(), await tab.saved('labels')];
  expect([kept, removed].map((label) => mask[labels.indexOf(label)])).toEqual([255, 0]);
});

test.each(['cpu', 'webgpu'])(
  'the wheel zooms, a drag pans, and Save picture saves the screen, on %s',
  async (backend) => {
    const tab = await open(`?source=sample&backend=${backend}`);
    const { page } = tab;
    await page.mouse.move(...(await tab.at([0.5, 0.5])));
    await page.mouse.wheel({ deltaY: -600 });
    await until(() => tab.property('#zoom-fit', 'disabled')).toBe(false);
    // At four times the size, this brings the picture's point 0.5, 0.4 to the middle.
    await tab.drag([0.5, 0.3], [0.5, 0.7]);
    await tab.stroke('select', [0.5, 0.5]);
    await tab.stroke('remove', [0.5, 0.95]);
    const mask = await tab.mask();
    expect([levelAt(mask, [0.5, 0.4]), levelAt(mask, [0.5, 0.5125])]).toEqual([255, 0]);

    const [saved, seen] = [await tab.saved('picture'), await tab.seen()];
    expect(Math.abs(saved.width - seen.width)).toBeLessThanOrEqual(1);
    const places = Array.from({ length: 400 }, (_, index) => [0.3 + (index % 20) / 50, 0.2 + index / 700]);
    const alike = places.filter((place) => Math.abs(colorAt(saved, place)[1] - colorAt(seen, place)[1]) < 20);
    expect(alike.length).toBeGreaterThan(340);
  },
);

test('each effect changes the rest, and leaves the object alone', async () => {
  const tab = await withCup();
  await tab.page.click('#move');
  const pictures = [];
  for (const effect of ['dim', 'blur', 'mosaic', 'grey', 'hide']) {
    await tab.set('effect', effect);
    pictures.push(await tab.saved('picture'));
  }
  expect(new Set(pictures.map((picture) => `${colorAt(picture, [0.5, 0.34])}`)).size).toBe(1);
  expect(new Set(pictures.map((picture) => `${colorAt(picture, TABLE)}`)).size).toBe(5);
});

test('on a video the selection follows its object, and so does its undo', async () => {
  const tab = await open(`${SAMPLE}&count=60&effect=blur`);
  await tab.openFile(discVideo);
  await tab.stroke('select', [0.2, 0.5], [0.3, 0.5]);
  await tab.stroke('remove', [0.6, 0.2], [0.6, 0.8]);
  await tab.page.click('#clear');
  // The page stops it, and it is slowed, so that a busy machine neither skips far nor overshoots.
  await tab.page.evaluate(() => {
    const { play } = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = function () {
      const stop = () => this.currentTime > 2.2 && !this.paused && document.getElementById('play').click();
      this.addEventListener('timeupdate', stop);
      this.playbackRate = 0.5;
      return play.call(this);
    };
  });
  await tab.page.click('#play');
  await until(() => tab.text('#play')).toBe('Play');
  await tab.settle();
  await tab.page.click('#undo');

  const { data } = await tab.saved('cutout');
  const selected = [...data.keys()].filter((at) => at % 4 === 0 && data[at + 3]);
  const red = selected.filter((at) => data[at] > 130);
  expect(red.reduce((sum, at) => sum + ((at / 4) % 160), 0) / red.length).toBeGreaterThan(75);
  expect(red.length / (selected.length + Math.PI * 22 ** 2 - red.length)).toBeGreaterThan(0.7);
  await tab.screenshot('follow');
});
