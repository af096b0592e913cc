import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readHeader, readImage } from 'webgpu-slic/node';
import { photoPath, scratchFolder } from '../support/harness.js';

const folder = scratchFolder();
const script = ['-B', join(import.meta.dirname, 'georeferencing.py'), photoPath(), folder];
const python = (more, input) =>
  JSON.parse(execFileSync(process.env.PYTHON ?? '/usr/bin/python3', [...script, ...more], { input }));
const cases = python([]);
const about = (numbers, digits) => numbers.map((number) => expect.closeTo(number, digits));

test.each(cases.filter(({ transform }) => transform))(
  '$name lies where GDAL puts it, at level $level',
  async ({ file, level, transform, epsg, isUnnamed }) => {
    const { geo } = await readImage(file, { level });
    expect(geo.transform).toEqual(about(transform, 8));
    if (epsg) expect(geo.crs.epsg).toBe(epsg);
    else expect(geo.crs).toEqual(isUnnamed && { name: 'unknown' });
    const { keyDirectory } = geo.tags;
    if (epsg) expect(keyDirectory).toContain(epsg);
    // The raster type is never pixel-is-point.
    expect(keyDirectory.join()).not.toContain('1025,0,1,2');
    expect((await readHeader(file, { level })).geo).toEqual(geo);
  },
);

test('ground control points give no transform', async () => {
  const { file, tiePoints } = cases.find((each) => each.tiePoints);
  const { geo, unrectified } = await readImage(file);
  expect(geo).toBeUndefined();
  expect(unrectified).toMatchObject({ by: 'ground control points', tiePoints });
});

test('the text of a user-defined system puts points where its keys do', async () => {
  const systems = cases.filter(({ isUserDefined }) => isUserDefined);
  const texts = await Promise.all(systems.map(async ({ file }) => [file, (await readHeader(file)).geo.crs.wkt]));
  const places = python(['compare'], JSON.stringify(texts));
  const named = (pick) => Object.fromEntries(systems.map(({ name }, index) => [name, pick(places[index])]));
  expect(named(([ours]) => ours)).toEqual(named(([, theirs]) => about(theirs, 8)));
});

test('a damaged world file is named', async () => {
  writeFileSync(join(folder, 'world.TFW'), '8\n3\n');
  await expect(readImage(join(folder, 'world.tif'))).rejects.toThrow(/world\.tfw, beside the image, cannot be read/i);
});
