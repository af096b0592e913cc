import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import * as api from 'webgpu-slic';
import { splitIntoPieces } from '../../src/regions/split.js';
import { photo, scratchFolder } from '../support/harness.js';
import { dense, rasterMerge } from '../support/reference.js';
import { blobs, crop, differences, paint, random } from '../support/synthetic.js';

const folder = scratchFolder();
const image = crop(await photo(), 200, 120, 300, 220);
const { data, ...raw } = image;
await sharp(data, { raw }).toFile(join(folder, 'image.png'));
const mask = paint(300, 220, 1, (x, y) => +(Math.hypot(x - 90, y - 90) > 25)).data;
const result = await api.slic(image, { superpixels: 150, compactness: 2, mask, backend: 'cpu' });

function ask(name, input, map = result) {
  writeFileSync(join(folder, 'labels.npy'), api.toNpy(map));
  writeFileSync(join(folder, 'input.json'), JSON.stringify(input));
  return JSON.parse(
    execFileSync(process.env.PYTHON ?? '/usr/bin/python3', [join(import.meta.dirname, 'oracles.py'), name, folder], {
      maxBuffer: 2 ** 26,
    }),
  );
}

const volume = blobs(30, 25, 20, { channels: 2 });

test.each([
  [[220, 300], result, image],
  [
    [20, 25, 30],
    await api.slic(volume, { superpixels: 60, mask: new Uint8Array(volume.truth), backend: 'cpu' }),
    volume,
  ],
])("statistics and adjacency equal scikit-image's and NumPy's, from an npy file of shape %j", (size, map, pixels) => {
  const { dtype, shape, ...expected } = ask('statistics', { samples: [...pixels.data] }, map);
  const adjacency = api.regionAdjacency(map);
  const ours = { ...api.regionStats(map, pixels), ...adjacency, edgeIndex: api.edgeIndex(adjacency) };
  expect([dtype, shape]).toEqual(['int32', size]);
  for (const [name, values] of Object.entries(expected))
    expect([...ours[name]], name).toEqual(values.map((value) => expect.closeTo(value, 8)));
});

test('polygons are valid in shapely and tile the image, simplified or not', async () => {
  const maps = [await api.slic(image, { method: 'slic', compactness: 1, minRegionSize: 3, backend: 'cpu' })];
  // Random blots are full of holes and of regions that touch themselves at a corner.
  for (let seed = 0; seed < 12; seed++) {
    const next = random(seed);
    maps.push(
      splitIntoPieces(paint(40, 30, 1, () => +(next() < 0.3 + seed / 40), Int32Array).data, { width: 40, height: 30 }),
    );
  }
  const cases = maps.flatMap((map) =>
    [0, 0.8, 2, 30].map((tolerance) => ({
      map,
      geometries: api.toGeoJSON(map, { tolerance }).features.map(({ geometry }) => geometry),
    })),
  );
  const whole = ({ map }) => ({
    invalid: 0,
    area: expect.closeTo(map.labels.length, 6),
    union: expect.closeTo(map.labels.length, 6),
  });
  expect(
    ask(
      'polygons',
      cases.map(({ geometries }) => geometries),
    ),
  ).toEqual(cases.map(whole));
});

test('a selection is a valid MultiPolygon, and its run lengths decode', () => {
  const chosen = Array.from({ length: 75 }, (_, index) => 2 * index);
  const inside = api.selectionMask(result, chosen);
  const [exact, simplified] = ask(
    'polygons',
    [0, 3].map((tolerance) => [api.selectionToPolygons(result, chosen, { tolerance })]),
  );
  expect([exact.invalid, simplified.invalid, exact.area]).toEqual([0, 0, inside.filter(Boolean).length]);
  expect(differences(ask('run_lengths', api.selectionToRle(result, chosen)), inside)).toBe(0);
});

test('vlfeat agrees with VLFeat, and so does its merge', async () => {
  const options = { regionSize: 20, compactness: 10, minRegionSize: 100 };
  const [clusters, merged] = ask('vlfeat', options);
  const ours = await api.slic(image, { ...options, method: 'vlfeat', connectivity: false, backend: 'cpu' });
  expect(differences(ours.labels, clusters) / clusters.length).toBeLessThan(0.03);

  // Our merge equals `rasterMerge` (methods.test.ts). VLFeat's labels are those regions' clusters.
  const regions = rasterMerge(clusters, 300, 100);
  expect(differences(dense(regions.map((first) => clusters[first])), dense(merged)) / merged.length).toBeLessThan(
    0.001,
  );
});
