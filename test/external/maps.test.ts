import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { geoJSONChunks, slic } from 'webgpu-slic';
import { scratchFolder } from '../support/harness.js';
import { blots, inWindows, TRANSFORMS } from '../support/polygons.js';
import { differences, patches } from '../support/synthetic.js';

const folder = scratchFolder();
const image = patches(90, 70, { channels: 2, noise: 0.3, Type: Uint16Array, top: 9000 });
const result = await slic(image, { superpixels: 40, compactness: 3, backend: 'cpu' });

/** Streams each case's GeoJSON to a file for GDAL. */
async function askGdal(cases) {
  const listed = [];
  for (const [index, { map, pixels, system = 'EPSG:32633', locate, ...given }] of cases.entries()) {
    const file = `${index}.geojson`;
    const options = { crs: { epsg: 32633 }, ...given };
    await writeFile(join(folder, file), geoJSONChunks(inWindows(map, 4, pixels), options));
    listed.push({ file, width: map.width, height: map.height, transform: given.transform, system, locate });
  }
  writeFileSync(join(folder, 'cases.json'), JSON.stringify(listed));
  const script = join(import.meta.dirname, 'maps.py');
  return JSON.parse(execFileSync(process.env.PYTHON ?? '/usr/bin/python3', [script, folder], { maxBuffer: 2 ** 26 }));
}

test('GDAL rasterises the polygons back to the labels, and they are valid, simplified or not', async () => {
  const maps = [result, ...[1, 2, 6, 11].map((seed) => blots(seed))];
  const cases = Object.values(TRANSFORMS).flatMap((transform) =>
    maps.flatMap((map) => [0, 1, 30].map((tolerance) => ({ map, transform, tolerance }))),
  );
  for (const [index, { labels, invalid, overlap }] of (await askGdal(cases)).entries()) {
    const { map, tolerance, transform } = cases[index];
    const wrong = tolerance ? 0 : differences(labels, map.labels);
    expect({ wrong, invalid, overlap }, `${transform} at ${tolerance}`).toEqual({
      wrong: 0,
      invalid: 0,
      overlap: expect.closeTo(0, 9),
    });
  }
});

test('GDAL reads the CRS, its axes and the fields', async () => {
  const wkt =
    'PROJCS["Own",GEOGCS["Own",DATUM["Own",SPHEROID["Own",6371007.181,0]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["Sinusoidal"],PARAMETER["longitude_of_center",7],PARAMETER["false_easting",0],PARAMETER["false_northing",0],UNIT["metre",1]]';
  const [metres, degrees] = [TRANSFORMS['north up'], TRANSFORMS['south up']];
  const answers = await askGdal(
    [
      { transform: metres, locate: true },
      { transform: degrees, crs: { epsg: 4326 }, system: 'EPSG:4326', locate: true },
      { transform: degrees, crs: { epsg: 4258 }, system: 'EPSG:4258', locate: true },
      { transform: metres, crs: { wkt }, system: wkt },
      { transform: metres, crs: { name: 'Site grid' } },
    ].map((each) => ({ map: result, pixels: image, ...each })),
  );
  for (const { labels } of answers) expect(differences(labels, result.labels)).toBe(0);
  const near = (...place) => place.map((value) => expect.closeTo(value, 3));
  expect(answers.map(({ system }) => system)).toEqual([true, true, true, true, 'Site grid']);
  expect(answers.slice(0, 3).map(({ corner }) => corner)).toEqual([near(15, 42), near(-3.25, 51.7), near(-3.25, 51.7)]);
  expect(answers[1].fields).toEqual({
    label: 'Integer',
    pixels: 'Integer',
    area: 'Real',
    mean_1: 'Real',
    mean_2: 'Real',
  });
});
