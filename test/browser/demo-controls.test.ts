import { expect, test } from 'vitest';
import { describePlan } from 'webgpu-slic';
import { startDemo, until } from '../support/demo.js';
import { differences } from '../support/synthetic.js';

const { open, origin, browser } = await startDemo();
const formOf = (tab) =>
  tab.page.$$eval('[name]:is(input, select)', (all) => Object.fromEntries(all.map(({ name, value }) => [name, value])));

test('each control changes the picture, and lasts in the URL', async () => {
  const tab = await open('?source=sample&count=nonsense&method=none');
  expect(await tab.text('figcaption')).toBe('fast · 400');
  const changes = {
    method: ['precise'],
    count: [100],
    compactness: [30],
    iterations: [5],
    view: ['mosaic', 'glass', 'ids', 'plain', 'centers'],
    compare: ['slic'],
  };
  let before = await tab.saved('picture');
  for (const [name, value] of Object.entries(changes).flatMap(([name, values]) =>
    values.map((value) => [name, value]),
  )) {
    await tab.set(name, value);
    const after = await tab.saved('picture');
    expect(Buffer.compare(after.data, before.data), name).not.toBe(0);
    before = after;
  }
  const form = await formOf(tab);
  await tab.page.reload();
  await until(tab.frames).toBeGreaterThan(0);
  expect(await formOf(tab)).toEqual(form);
});

test("0.1.0's links open with their settings", async () => {
  const settings = {
    method: 'precise',
    compare: 'slic',
    count: '100',
    compactness: '30',
    iterations: '5',
    step: '2',
    view: 'glass',
    backend: 'cpu',
    steadiness: '0.25',
  };
  const tab = await open(`?${new URLSearchParams({ source: 'sample', ...settings })}`);
  expect(await formOf(tab)).toMatchObject(settings);
  expect([await tab.cameraStates(), await tab.text('#messages')]).toEqual([[], '']);
  // Its last position is past the last step of a short run.
  await tab.page.goto(`${origin}?source=sample&backend=cpu&step=20`);
  await until(() => tab.text('#step-note')).toMatch(/step (\d+) of \1:/);
});

test('each of two panes has its own figures', async () => {
  const tab = await open('?source=sample&backend=cpu&compare=slic');
  const counts = await tab.texts('.regions');
  expect(await tab.texts('figcaption')).toEqual([`fast · ${counts[0]}`, `slic · ${counts[1]}`]);
  expect(await tab.texts('.readout h2')).toEqual(['fast', 'slic']);
  for (const part of ['.regions', '.readout ul']) expect(new Set(await tab.texts(part)).size).toBe(2);
  const [one, two] = [await tab.box(), await tab.saved('picture')];
  expect(Math.abs(two.width - 2 * one.width)).toBeLessThan(4);
  await tab.screenshot('compare');
});

test('Step through holds a frame, explains each step of the real run, and ends at its result', async () => {
  const tab = await open('?backend=cpu&steadiness=0');
  await until(tab.aspect).toBe(320 / 240);
  await tab.set('step', 1);
  await until(tab.cameraStates).toEqual(['ended']);
  await tab.settle();
  const { columns, rows, steps: names } = describePlan({ width: 320, height: 240 });
  expect(await tab.text('#step-note')).toContain(`${columns * rows} clusters`);
  expect(new Set(await tab.saved('labels')).size).toBeGreaterThan(0.9 * columns * rows);

  const steps = [];
  for (let isLast = false; !isLast; ) {
    const [caption, note, { data }] = [
      await tab.text('figcaption'),
      await tab.text('#step-note'),
      await tab.saved('picture'),
    ];
    expect(steps.filter((step) => step.note === note || Buffer.compare(step.data, data) === 0)).toEqual([]);
    steps.push({ caption, note, data });
    await tab.screenshot(`step-${steps.length}`);
    isLast = await tab.property('#step-next', 'disabled');
    await tab.page.click('#step-next');
    await tab.settle();
  }
  expect(steps.map(({ caption }) => caption).join()).toMatch(/Seeds.*Assignment 1.*Update 1.*Assignment 2.*Merge/);
  expect(steps.at(-1).caption).toBe(names.includes('smooth') ? 'fast · Smoothing' : 'fast · Merge');
  expect(await tab.property('#step', 'max')).toBe(String(steps.length));
  expect(new Set(await tab.saved('labels')).size).toBe(400);
  await tab.page.click('#step-close');
  await tab.expectFramesToAdvance();
});

test("a still's last step is its result", async () => {
  const tab = await open('?source=sample&backend=cpu&method=precise');
  const result = await tab.saved('labels');
  await tab.set('step', 20);
  expect(differences(await tab.saved('labels'), result)).toBe(0);
});

test('the benchmark page fills its table, and copies it with units and the adapter', async () => {
  await browser.defaultBrowserContext().overridePermissions(origin, ['clipboard-read', 'clipboard-sanitized-write']);
  const tab = await open('benchmark.html');
  const { page } = tab;
  await page.select('#sizes', '1');
  await page.select('#adapters', 'webgpu');
  await page.click('#run');
  // One row shows it all, and each takes long on a software adapter.
  await expect.poll(() => tab.property('#copy', 'disabled'), { timeout: 170_000 }).toBe(false);
  await page.click('#copy');
  await until(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /Adapter: .*swiftshader.*\| CPU, ms \| WebGPU, ms .*\| 640 × 480 \| 400 \| [\d.]+ \| [\d.]+ \|.* yes \|/is,
  );
  await tab.screenshot('benchmark');
});
