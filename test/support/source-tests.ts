import sharp from 'sharp';
import { expect, test } from 'vitest';
import { openLibraryPage, serveProject } from './site.js';
import { quarters } from './synthetic.js';

async function jpegUrl(change) {
  const { data, ...raw } = quarters();
  const jpeg = change(sharp(data, { raw })).jpeg({ quality: 98, chromaSubsampling: '4:4:4' });
  return `data:image/jpeg;base64,${(await jpeg.toBuffer()).toString('base64')}`;
}

/** The size and the corners' colours that a viewer sees. */
const SEEN = {
  'img with a density': '64 x 48 rgbw',
  'turned img': '48 x 64 brwg',
  'turned img with a density': '48 x 64 brwg',
  'turned blob': '48 x 64 brwg',
  'P3 img': '64 x 48 rgbw',
  'P3 blob': '64 x 48 rgbw',
  'P3 bitmap': '64 x 48 rgbw',
  'P3 canvas': '64 x 48 rgbw',
  'P3 ImageData': '64 x 48 rgbw',
  'translucent P3 canvas': '64 x 48 rgbw',
  'straight bitmap': '64 x 48 rgbw',
  'turned video': '48 x 64 brwg',
  'anamorphic video': '128 x 48 rgbw',
  'turned frame': '48 x 64 brwg',
  'anamorphic frame': '128 x 48 rgbw',
  'cropped frame': '32 x 48 ggww',
  'padded frame': '64 x 48 rgbw',
  'stretched padded frame': '128 x 48 rgbw',
  'canvas of two tiles': '8200 x 8 rgbw',
};

/** The tests of browser sources that every browser takes, but for sources that it `lacks`. */
export async function testSources(browser, site, lacks = []) {
  const { page, run } = await openLibraryPage(browser, site, 'sources-in-browser');
  const files = {
    turned: await jpegUrl((image) => image.withMetadata({ orientation: 6 })),
    wide: await jpegUrl((image) => image.withIccProfile('p3')),
  };

  const cases = Object.entries(SEEN).filter(([name]) => !lacks.includes(name));
  test.each(cases)('segment, encode, draw and the region tools read the same pixels: %s', async (name, seen) => {
    await page.bringToFront();
    expect(await run('everyWayIn', name, files)).toEqual({
      seen,
      gpu: 0,
      many: 0,
      encode: 0,
      pixels: 0,
      tools: 0,
      draw: 0,
    });
  });

  test('a canvas of two tiles has the labels of its pixels, whether or not a texture is that wide', async () => {
    expect(await run('canvasOutcomes', 8200, 8)).toEqual([0, 0, 0]);
  });

  test('a canvas is drawn with its range', async () => {
    expect(await run('drawnWithRange')).toBe(0);
  });

  test('every call refuses a source that it cannot read', async () => {
    const otherOrigin = await serveProject();
    const codes = await run('refusals', new URL('/demo/photos/coffee.jpg', otherOrigin.page)).finally(
      otherOrigin.close,
    );
    expect(codes).toEqual(Array(8).fill('unreadable-image'));
  });

  test('a video that was never shown gives its picture or an error, never a blank', async () => {
    expect(await run('unshownVideo')).toMatch(/^(brwg|unreadable-image)$/);
  });
}
