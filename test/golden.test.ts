// Both backends share the plan and the merge, so parity cannot see a change there. These hashes can.
// After a deliberate change to `fast` or `precise`, renew theirs with `vitest run golden -u`. The others never change,
// but for the hierarchy, which is built by the merge of `precise`.
import { expect, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { goldenHashes, volumeHashes } from './support/golden.js';
import { METHODS } from './support/synthetic.js';

test.each(METHODS)('%s gives the labels on record', async (method) => {
  const hashes = await goldenHashes(await createSegmenter({ backend: 'cpu', threads: 1 }), method);
  await expect(hashes).toMatchFileSnapshot(`golden/${method}.txt`);
});

test('volumes get the labels on record', async () => {
  await expect(await volumeHashes(await createSegmenter({ backend: 'cpu' }))).toMatchFileSnapshot('golden/volumes.txt');
});
