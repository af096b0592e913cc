import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readImage } from 'webgpu-slic/node';
import { photoPath, scratchFolder } from '../support/harness.js';

const folder = scratchFolder();
const script = join(import.meta.dirname, 'tiffs.py');
const cases = JSON.parse(execFileSync(process.env.PYTHON ?? '/usr/bin/python3', [script, photoPath(), folder]));
const load = (name) => new Uint8Array(readFileSync(join(folder, name)));

test.each(cases.filter(({ tags }) => tags))(
  '$name is read right',
  async ({ name, index, tags, masked, error, bands }) => {
    const {
      data,
      mask,
      nodata,
      colorSpace = null,
      ...rest
    } = await readImage(join(folder, `${name}.tif`), { bands: bands ?? undefined });
    expect({ ...rest, colorSpace, nodata: nodata === undefined ? null : Math.fround(nodata) }).toEqual(tags);
    const expected = new Float64Array(load(`${index}.samples`).buffer);
    expect(data.length).toBe(expected.length);
    const total = expected.reduce(
      (sum, value, at) => sum + (Object.is(value, data[at]) ? 0 : Math.abs(value - data[at])),
      0,
    );
    expect(total / data.length).toBeLessThanOrEqual(error);
    expect(mask).toEqual(masked ? load(`${index}.mask`) : undefined);
  },
);

test.each(cases.filter(({ refusal }) => refusal))('$name is refused', async ({ name, refusal }) => {
  await expect(readImage(load(`${name}.tif`))).rejects.toThrow(refusal);
});
