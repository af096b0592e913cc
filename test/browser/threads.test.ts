import { afterAll, expect, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { launchChrome } from '../support/browser.js';
import { openLibraryPage, serveProject } from '../support/site.js';
import { runChecksums } from '../support/synthetic.js';

const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const browser = await launchChrome();
afterAll(() => browser.close());
const sums = await runChecksums(await createSegmenter({ backend: 'cpu', threads: 1 }), 1);

test.each([
  ['an isolated page has workers', ISOLATED, '', 1000, { threads: 2, worked: 1 }],
  ['a worker that throws costs no call', ISOLATED, 'throw new Error()', 1000, { threads: 2, worked: 1 }],
  [
    'a page that forbids workers still works',
    { ...ISOLATED, 'Content-Security-Policy': "worker-src 'none'" },
    '',
    6,
    { threads: 2, worked: 0 },
  ],
  ['an ordinary page has one thread', {}, '', 1, { threads: 1, worked: 0 }],
])('%s', async (_, headers, sabotage, calls, expected) => {
  const site = await serveProject(headers);
  const { page, run } = await openLibraryPage(browser, site, 'in-threads');
  try {
    expect(await run('threadedChecksums', sabotage, calls)).toEqual({ ...expected, wrong: 0, sums });
  } finally {
    await Promise.all([page.close(), site.close()]);
  }
});
