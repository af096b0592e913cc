// GDAL, nibabel and tifffile read what the command writes.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandInFolder } from '../support/command.js';
import { scratchFolder } from '../support/harness.js';

const { inFolder, run } = commandInFolder();
const inputs = scratchFolder();
const python = (...parameters) =>
  JSON.parse(
    execFileSync(process.env.PYTHON ?? '/usr/bin/python3', [join(import.meta.dirname, 'outputs.py'), ...parameters]),
  );
const maps = python('make', inputs);

function writeAndRead(kind, name, ...flags) {
  expect(run(join(inputs, name), '--superpixels', '30', ...flags)).toMatchObject({ status: 0, stderr: '' });
  return python(kind, join(inputs, name), inFolder(name.split('.')[0]));
}

const TIF = { sameLabels: true, samePlace: true, sameCrs: true, masked: 12 * 20 + 2 * 3 };

test.each(maps)('the labels and polygons of a scene land on it: %s', (name) => {
  const polygons = { count: 30, sameCrs: true, sameExtent: true, wrongPixels: 0, wrongFeatures: 0 };
  expect(writeAndRead('map', `${name}.tif`, '--write', 'npy,tif,geojson,fgb')).toEqual({
    tif: TIF,
    geojson: polygons,
    fgb: polygons,
  });
});

test('control points reach the TIFF, and give no polygons', () => {
  expect(run(join(inputs, 'points.tif'), '--write', 'fgb').stderr).toMatch(/ground control points. Warp it first/);
  expect(writeAndRead('map', 'points.tif', '--write', 'npy,tif')).toEqual({ tif: TIF });
});

test('a mask that lies elsewhere is refused', () => {
  for (const [image, mask] of [
    ['utm.tif', 'rotated.tif'],
    ['head.nii.gz', 'mirrored.nii'],
  ])
    expect(run(join(inputs, image), '--mask', join(inputs, mask)).stderr).toMatch(/mask is not aligned/);
  expect(run(join(inputs, 'utm.tif'), '--mask', join(inputs, 'next zone.tif')).stderr).toMatch(/mask is in EPSG:32634/);
  expect(readdirSync(inFolder())).toEqual([]);
});

test('a scene with no coordinate system gives a TIFF with none', () => {
  expect(writeAndRead('map', 'no system.tif', '--write', 'npy,tif')).toEqual({ tif: TIF });
});

test('a band that is chosen twice has two fields', () => {
  expect(run(join(inputs, 'utm.tif'), '--bands', '4,1,4', '--write', 'geojson').stderr).toBe('');
  const [{ properties }] = JSON.parse(readFileSync(inFolder('utm.geojson'))).features;
  expect(Object.keys(properties).slice(3)).toEqual(['mean_4', 'mean_1', 'mean_4_2']);
});

test('NIfTI labels have as many axes as their input', () => {
  expect(writeAndRead('shape', 'flat.nii', '--write', 'nii')).toEqual([30, 24]);
  expect(writeAndRead('shape', 'slice.nii', '--write', 'nii')).toEqual([30, 24, 1]);
});

const VOLUME = { sameLabels: [true, true], shape: [10, 24, 30] };

test("a NIfTI volume's labels have its qform and sform, and keep to its mask", () => {
  const flags = ['--write', 'npy,nii,tif', '--mask', join(inputs, 'inside.nii')];
  expect(writeAndRead('nifti', 'head.nii.gz', ...flags)).toEqual({
    ...VOLUME,
    sameForms: true,
    inside: [
      [4, 20],
      [3, 24],
      [2, 9],
    ],
    nii: [1, 1, 3, 'mm'],
    tif: [1, 1, 3, 'mm'],
  });
});

test.each([
  [[], [0.25, 0.5, 2], 'micron', 'micron'],
  [['--spacing', '1,1,4'], [1, 1, 4], 'unknown', 'pixel'],
])("a stack's labels have its spacing, with %j", (flags, sizes, niiUnit, tifUnit) => {
  expect(writeAndRead('stack', 'cells.tif', '--write', 'npy,nii,tif', ...flags)).toMatchObject({
    ...VOLUME,
    nii: [...sizes, niiUnit],
    tif: [...sizes, tifUnit],
    diagonal: [...sizes, 1],
  });
});
