import axe from 'axe-core';
import { expect, test } from 'vitest';
import { readImage } from 'webgpu-slic/node';
import { discVideo, PHONE, startDemo, until } from '../support/demo.js';

const { open } = await startDemo();
const SAMPLE = '?source=sample&backend=cpu';

/** Each finger is a start and an end on the page. */
async function swipe({ page }, ...fingers) {
  const session = await page.createCDPSession();
  const send = (type, touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const pointsAt = (share) =>
    fingers.map(([[x, y], [endX, endY]], id) => ({ id, x: x + share * (endX - x), y: y + share * (endY - y) }));
  for (let down = 1; down <= fingers.length; down++) await send('touchStart', pointsAt(0).slice(0, down));
  for (let move = 1; move <= 10; move++) await send('touchMove', pointsAt(move / 10));
  await send('touchEnd', []);
}

/** A swipe leaves the page gliding. */
async function restingScroll({ page }) {
  return page.evaluate(async () => {
    for (let still = 0, last = -1; still < 10; last = scrollY) {
      await new Promise(requestAnimationFrame);
      still = scrollY === last ? still + 1 : 0;
    }
    return scrollY;
  });
}

test('a pinch zooms and paints nothing, and one finger paints', async () => {
  const tab = await open(SAMPLE, { viewport: PHONE });
  await tab.page.tap('#select');
  const at = (...places) => Promise.all(places.map((place) => tab.at(place)));
  await swipe(tab, await at([0.45, 0.4], [0.2, 0.4]), await at([0.55, 0.4], [0.8, 0.4]));
  await until(() => tab.property('#zoom-fit', 'disabled')).toBe(false);
  expect([await tab.property('#undo', 'disabled'), await tab.page.evaluate('visualViewport.scale')]).toEqual([true, 1]);
  await swipe(tab, await at([0.5, 0.3], [0.5, 0.6]));
  await until(() => tab.property('#undo', 'disabled')).toBe(false);
  expect(await restingScroll(tab)).toBe(0);
});

test('a swipe from a slider or the picture scrolls, and the picture and Undo stay in sight', async () => {
  const tab = await open(SAMPLE, { viewport: PHONE });
  const [x, y] = await tab.at([0.5, 0.9]);
  await swipe(tab, [
    [x, y],
    [x, y - 100],
  ]);
  expect(await restingScroll(tab)).toBeGreaterThan(0);

  const onCount = async (share) => {
    await tab.page.$eval('#count', (slider) => scrollBy(0, slider.getBoundingClientRect().top - 650));
    const { x, y, width, height } = await tab.box('#count');
    return [x + share * width, y + height / 2];
  };
  const frames = await tab.frames();
  for (const share of [0.7, 0.11]) {
    const [x, y] = await onCount(share);
    const before = await restingScroll(tab);
    await swipe(tab, [
      [x, y],
      [x + 12, y - 120],
    ]);
    expect(await restingScroll(tab)).toBeGreaterThan(before);
    expect([await tab.property('#count', 'value'), await tab.frames()]).toEqual(['400', frames]);
  }
  for (const selector of ['.surface', '#undo']) {
    const { y, height } = await tab.box(selector);
    expect([y >= 0, y + height <= PHONE.height]).toEqual([true, true]);
  }

  const count = async () => Number(await tab.text('.regions'));
  await swipe(tab, [await onCount(0.11), await onCount(0.5)]);
  await until(count).toBeGreaterThan(1500);
  await tab.page.touchscreen.tap(...(await onCount(0.9)));
  await until(count).toBeGreaterThan(3000);
});

async function violations({ page }) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

test.each([
  ['phone', 'light', PHONE],
  ['phone', 'dark', PHONE],
  ['desktop', 'light', { width: 1280, height: 800 }],
  ['desktop', 'dark', { width: 1280, height: 800 }],
])('on a %s, in %s, both pages fit and pass axe', async (name, scheme, viewport) => {
  const tab = await open(SAMPLE, { viewport });
  const { page } = tab;
  const check = async () => {
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(viewport.width);
    expect(await violations(tab)).toEqual([]);
  };
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
  await tab.stroke('select', [0.4, 0.12], [0.48, 0.33]);
  await check();
  expect((await readImage(await tab.screenshot(`${name}-${scheme}`))).data[0] > 128).toBe(scheme === 'light');

  await tab.openFile(discVideo);
  await tab.set('compare', 'slic');
  await tab.set('step', 3);
  await check();
  await tab.screenshot(`${name}-${scheme}-steps`);
  await Promise.all([page.waitForNavigation(), page.click('#to-benchmark')]);
  await check();
});
