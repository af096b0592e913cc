import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openImage, readHeader, readImage } from 'webgpu-slic/node';
import { photoPath, scratchFolder } from '../support/harness.js';

const bytesOf = (samples) => samples && Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);

/** Numbers that differ only by rounding match. */
const about = (value) => (Array.isArray(value) ? value.map(about) : expect.closeTo(value, 5));

function rowsOf(samples, image, { left, top, width, height }) {
  const channels = samples.length / (image.width * image.height);
  const row = (_, y) => samples.subarray(((top + y) * image.width + left) * channels).subarray(0, width * channels);
  return Buffer.concat(Array.from({ length: height }, row).map(bytesOf));
}

/** Overlapping windows, read at once, and then a corner pixel. */
async function expectWindowsOf(whole, source) {
  const { data, mask, geo, affine, spacingUnit, ...meaning } = whole;
  const [width, height] = [Math.ceil(0.6 * whole.width), Math.ceil(0.6 * whole.height)];
  const windows = [0, whole.height - height].flatMap((top) =>
    [0, whole.width - width].map((left) => ({ left, top, width, height })),
  );
  windows.push({ left: whole.width - 1, top: whole.height - 1, width: 1, height: 1 });
  for (const [index, part] of (await Promise.all(windows.map(source.read))).entries()) {
    const window = windows[index];
    const { data: samples, mask: partMask, ...partMeaning } = part;
    expect(partMeaning).toEqual({ ...meaning, width: window.width, height: window.height });
    expect(samples.constructor).toBe(data.constructor);
    expect(bytesOf(samples).equals(rowsOf(data, whole, window))).toBe(true);
    expect(bytesOf(partMask)).toEqual(mask && rowsOf(mask, whole, window));
  }
  expect(source.geo).toEqual(geo);
  await source.close();
}

describe.each(['tiffs', 'stacks', 'niftis'])('%s', (script) => {
  const folder = scratchFolder();
  const command = ['-B', join(import.meta.dirname, `${script}.py`), photoPath(), folder];
  const cases = JSON.parse(execFileSync(process.env.PYTHON ?? '/usr/bin/python3', command));
  const load = (name) => new Uint8Array(readFileSync(join(folder, name)));

  test.each(cases.filter(({ tags }) => tags))(
    '$name is read right with $options',
    async ({ file, options, index, tags, masked, error, more }) => {
      const path = join(folder, file);
      const image = await readImage(path, options);
      const { data, mask, nodata, colorSpace = null, geo, affine, spacing, spacingUnit, ...rest } = image;
      expect({ ...rest, colorSpace, nodata: nodata === undefined ? null : Math.fround(nodata) }).toEqual(tags);
      const expected = new Float64Array(load(`${index}.samples`).buffer);
      expect(data.length).toBe(expected.length);
      const total = expected.reduce(
        (sum, value, at) => sum + (Object.is(value, data[at]) ? 0 : Math.abs(value - data[at])),
        0,
      );
      expect(total / data.length).toBeLessThanOrEqual(error);
      expect(mask).toEqual(masked ? load(`${index}.mask`) : undefined);
      expect([spacing, spacingUnit]).toEqual([more.spacing && about(more.spacing), more.unit]);
      if (more.array) expect(data.constructor.name).toBe(more.array);
      for (const [field, value] of Object.entries(more.affine ?? {})) expect(affine[field]).toEqual(about(value));

      const { width, height, depth = 1 } = tags;
      const header = await readHeader(path, options);
      expect(header).toMatchObject({ width, height, depth, ...(more.levels && { levels: more.levels }) });
      if (depth === 1) await expectWindowsOf(image, await openImage(path, options));
      else await expect(openImage(path, options)).rejects.toThrow('2-D images only');
    },
  );

  test.each(cases.filter(({ refusal }) => refusal))('$name is refused', async ({ file, options, refusal }) => {
    await expect(readImage(load(file), options)).rejects.toThrow(refusal);
  });
});
