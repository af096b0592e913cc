import { COUNTS, mosaic, SIZES, time, typicalProfile } from '../demo/measure.js';
import { METHOD_NAMES } from '../src/base/options.js';
import { withNoise } from './noise.js';
import type { Section } from './setting.js';
import type { Cell } from './table.js';

export const methods: Section = async ({ photos, cpu, gpu, hardware, report }) => {
  const rows: Cell[][] = [];
  for (const segmenter of gpu ? [cpu, gpu] : [cpu]) {
    // A software adapter is slow, and its times mean little.
    for (const [width, height] of segmenter === cpu || hardware ? SIZES : SIZES.slice(0, 1)) {
      const image = mosaic(photos, width, height);
      for (const superpixels of width > 2000 ? [2000] : COUNTS) {
        const times: number[] = [];
        for (const method of METHOD_NAMES)
          times.push(await time(() => segmenter.segment(image, { method, superpixels })));
        rows.push([segmenter.backend, `${width}x${height}`, String(superpixels), ...times]);
      }
    }
  }
  report('Methods, ms', ['Backend', 'Size', 'Count', ...METHOD_NAMES.map((name) => `\`${name}\``)], rows);
};

export const stages: Section = async ({ photos, cpu, gpu, report }) => {
  const image = mosaic(photos, 1920, 1080);
  for (const segmenter of gpu ? [cpu, gpu] : [cpu]) {
    const profiles = [];
    for (const superpixels of COUNTS) {
      await time(() => segmenter.segment(image, { superpixels }));
      profiles.push(await typicalProfile(segmenter, image, { superpixels }));
    }
    const names = [...new Set(profiles.flatMap((profile) => Object.keys(profile.stages)))];
    const rows = profiles.map((profile, at) => [
      String(COUNTS[at]),
      ...names.map((name) => (profile.stages[name] ?? 0).toFixed(2)),
    ]);
    report(`Stages at 1080p on ${segmenter.adapter ?? 'the CPU'}, ms`, ['Count', ...names], rows);
  }
};

export const scaling: Section = async ({ photos, cpu, gpu, hardware, report }) => {
  const hd = mosaic(photos, 1920, 1080);
  const cases = [
    ['4 MP', mosaic(photos, 2500, 1600), 2000],
    ['40 MP', mosaic(photos, 8000, 5000), 2000],
    ...[100, 2000, 20000, 50000].map((count) => ['1080p', hd, count] as const),
    ['1080p noise', withNoise(hd, 1000, 1), 2000],
  ] as const;
  const segmenters = gpu && hardware ? [cpu, gpu] : [cpu];
  const rows: Cell[][] = [];
  for (const [name, image, superpixels] of cases) {
    const perPixel: number[] = [];
    for (const segmenter of segmenters)
      perPixel.push(
        (1e6 * (await time(() => segmenter.segment(image, { superpixels }), 1200))) / (image.width * image.height),
      );
    rows.push([name, String(superpixels), ...perPixel]);
  }
  report('Scaling, ns a pixel', ['Image', 'Count', ...segmenters.map(({ backend }) => backend)], rows);
};
