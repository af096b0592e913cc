import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Pacer } from '../../src/base/pacer.js';
import { CpuBackend } from '../../src/cpu/backend.js';
import { checkRawImage } from '../../src/input/raw-image.js';
import { segmentStill } from '../../src/pipeline/still.js';
import { Video } from '../../src/pipeline/video.js';
import { goldenHashes } from '../support/golden.js';

/** A segmenter whose CPU stages run in `bandCount` bands, from the bottom up. */
function inBands(bandCount) {
  const backend = new CpuBackend(bandCount);
  let video;
  return {
    reset() {
      video = new Video();
    },
    async segment(image, options) {
      const { width, height } = image;
      const output = new Int32Array(width * height);
      const job = { backend, picture: checkRawImage(image), options, output, pacer: new Pacer(() => {}, false) };
      return { ...(await (options.warmStart ? video.segment(job) : segmentStill(job))), labels: output, width, height };
    },
  };
}

test.each([
  ['fast', 2],
  ['fast', 23],
  ['precise', 5],
  ['vlfeat', 3],
])('%s gives the labels on record in %i bands', async (method, bandCount) => {
  const expected = readFileSync(new URL(`../golden/${method}.txt`, import.meta.url), 'utf8');
  expect(await goldenHashes(inBands(bandCount), method)).toBe(expected);
});
