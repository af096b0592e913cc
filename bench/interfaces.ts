// These sections start other processes. All but `coldStart` need the repository around them.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import type { Rolldown } from 'vite';
import { createSegmenter } from 'webgpu-slic';
import { median, mosaic, SIZES, time } from '../demo/measure.js';
import { launchChrome } from '../test/support/browser.js';
import { tiledPhantom } from './phantom.js';
import { loadPhotos, type Section } from './setting.js';
import type { Cell } from './table.js';

/** In a process of its own: prints the time to the first result, and the memory beyond the input. Nothing is freed in
 * mid-call, so that is the peak. */
export async function firstCall(backend: 'cpu' | 'webgpu', [width, height, depth = 1]: number[]): Promise<void> {
  const image = depth > 1 ? tiledPhantom(width, height, depth) : mosaic(await loadPhotos(), width, height);
  const before = process.memoryUsage.rss();
  const start = performance.now();
  await (await createSegmenter({ backend })).segment(image, { superpixels: 2000 });
  console.log(
    JSON.stringify([performance.now() - start, (process.memoryUsage.rss() - before) / (width * height * depth)]),
  );
}

export const coldStart: Section = async ({ gpu, hardware, report }) => {
  const cases = [
    ['cpu', 1920, 1080],
    ['cpu', 8000, 5000],
    ['cpu', 512, 512, 512],
    ...(gpu && hardware
      ? [
          ['webgpu', 1920, 1080],
          ['webgpu', 8000, 5000],
        ]
      : []),
  ];
  const rows = cases.map((each): Cell[] => {
    const run = (): number[] =>
      JSON.parse(
        execFileSync(process.execPath, [process.argv[1], '--first-call', each.join(',')], { encoding: 'utf8' }),
      );
    const runs = [run(), run(), run()];
    return [
      String(each[0]),
      each.slice(1).join('x'),
      median(runs.map(([ms]) => ms)),
      median(runs.map(([, bytes]) => bytes)),
    ];
  });
  report(
    'The first call in a new process, 2,000 superpixels',
    ['Backend', 'Size', 'ms', 'Peak host bytes a pixel'],
    rows,
  );
};

export const command: Section = async ({ photos, folder, report }) => {
  const rows: Cell[][] = [];
  for (const [width, height] of SIZES) {
    const raw = { width, height, channels: 4 } as const;
    const files = Array.from({ length: 10 }, (_, index) => join(folder, `${index}.jpg`));
    for (const file of files)
      await sharp(mosaic(photos, width, height).data, { raw })
        .jpeg({ quality: 90 })
        .toFile(file);
    const run = (inputs: string[], format: string): Promise<number> =>
      time(() =>
        execFileSync(
          process.execPath,
          [
            'dist/cli.js',
            ...inputs,
            '--superpixels',
            '2000',
            '--write',
            format,
            '--out',
            mkdtempSync(join(folder, 'out-')),
          ],
          { stdio: 'ignore' },
        ),
      );
    const one = files.slice(0, 1);
    rows.push([
      `${width}x${height}`,
      await run(one, 'npy'),
      await run(one, 'overlay'),
      (await run(files, 'npy')) / 10,
      (await run(files, 'overlay')) / 10,
    ]);
  }
  report(
    'The command on JPEG files, start to exit, ms a file',
    ['Size', 'One, npy', 'One, overlay', 'Ten, npy', 'Ten, overlay'],
    rows,
  );
};

export const browser: Section = async ({ report }) => {
  const { build, preview } = await import('vite');
  const config = { mode: 'demo', logLevel: 'error' } as const;
  await build(config);
  const server = await preview({ ...config, preview: { port: 0 } });
  const chrome = await launchChrome([], false);
  try {
    const page = await chrome.newPage();
    await page.goto(`${server.resolvedUrls?.local[0]}benchmark.html`);
    await page.click('#run');
    await page.waitForFunction(() => document.getElementById('progress')?.textContent === 'Done.', { timeout: 0 });
    const [header, ...rows] = await page.$$eval('tr', (lines) =>
      lines.map((line) => [...line.children].map((cell) => cell.textContent ?? '')),
    );
    report(
      `${await chrome.version()}, ms. ${await page.$eval('#messages', ({ textContent }) => textContent)}`,
      header,
      rows,
    );
  } finally {
    await Promise.all([chrome.close(), server.close()]);
  }
};

export const size: Section = async ({ folder, report }) => {
  const { build } = await import('vite');
  const rows: Cell[][] = [];
  for (const names of ['{ slic }', '*']) {
    const input = join(folder, 'entry.js');
    writeFileSync(input, `export ${names} from ${JSON.stringify(resolve('dist/index.js'))};`);
    const built = await build({
      configFile: false,
      logLevel: 'error',
      build: { write: false, rolldownOptions: { input, preserveEntrySignatures: 'strict' } },
    });
    const chunks = (built as Rolldown.RolldownOutput).output.filter((file) => file.type === 'chunk');
    const withImports = (files: string[]): string[] =>
      chunks
        .filter(({ fileName }) => files.includes(fileName))
        .flatMap(({ fileName, imports }) => [fileName, ...withImports(imports)]);
    const kilobytes = (part: RegExp): number => {
      const loaded = withImports(
        chunks.filter(({ isEntry, name }) => isEntry || part.test(name)).map(({ fileName }) => fileName),
      );
      const codes = chunks.filter(({ fileName }) => loaded.includes(fileName)).map(({ code }) => code);
      return codes.reduce((sum, code) => sum + gzipSync(code, { level: 9 }).length / 1000, 0);
    };
    rows.push([`\`${names}\``, ...[/^backend/, /^cpu/, /./].map(kilobytes)]);
  }
  report(
    'What a page loads, minified and gzipped, kB',
    ['Imported', 'First result on WebGPU', 'On the CPU', 'Everything'],
    rows,
  );
};
