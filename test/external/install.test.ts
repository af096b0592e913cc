// Installs the package outside the checkout, as its users do. Needs the npm registry.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, preview } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { launchChrome } from '../support/browser.js';
import { photoPath, root, scratchFolder } from '../support/harness.js';

const scratch = scratchFolder();
const run = (cwd, program, ...parameters) =>
  execFileSync(program, parameters, { cwd, encoding: 'utf8', stdio: 'pipe', timeout: 170_000 }).trim();
const tool = (name) => join(root, 'node_modules/.bin', name);

// Packing from a copy keeps `prepare` from rebuilding dist/ under the other tests.
const copy = join(scratch, 'copy');
mkdirSync(copy);
run(root, 'cp', '-r', 'dist', 'docs', 'README.md', 'LICENSE', copy);
const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, 'package.json')));
writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
const tarball = join(copy, run(copy, 'npm', 'pack', '--silent'));

const PROGRAM = `
import { createSegmenter, slic } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
const image = await readImage('photo.jpg');
const gpu = await slic(image, { backend: 'webgpu' }).then(({ backend }) => backend, ({ code }) => code);
console.log((await slic(image)).count, gpu, (await createSegmenter()).fallbackReason?.includes('npm install webgpu') ?? false);`;

test('publint is clean', () => {
  expect(run(root, tool('publint'), '--strict', tarball)).toMatch('All good');
});

describe.each([
  ['npm pack', tarball],
  ['a git URL', `git+${pathToFileURL(root)}`],
])('from %s', (name, address) => {
  const app = join(scratch, name);
  const write = (file, text) => writeFileSync(join(app, file), text);

  beforeAll(() => {
    mkdirSync(app);
    write('package.json', '{ "type": "module" }');
    write('program.js', PROGRAM);
    copyFileSync(photoPath(), join(app, 'photo.jpg'));
    run(app, 'npm', 'install', '--prefer-offline', address);
  });

  test('plain Node runs the import and the command, without and with webgpu', () => {
    expect(run(app, 'node', 'program.js')).toBe('400 no-webgpu true');
    expect(run(app, 'npx', 'webgpu-slic', 'photo.jpg', '--write', 'overlay,fgb')).toMatch('400 superpixels, cpu');
    expect(existsSync(join(app, 'node_modules/ol'))).toBe(false);
    expect(existsSync(join(app, 'photo.overlay.png'))).toBe(true);
    run(app, 'npm', 'install', '--prefer-offline', 'webgpu');
    expect(run(app, 'node', 'program.js')).toBe('400 webgpu false');
    expect(run(app, 'npx', 'webgpu-slic', 'photo.jpg', '--backend', 'webgpu')).toMatch('400 superpixels, webgpu');
  });

  test('importing on a server reads no browser global', () => {
    const traps =
      "for (const name of ['navigator', 'window', 'document', 'self', 'GPUBufferUsage']) Object.defineProperty(globalThis, name, { get() { throw new Error(name); } });";
    const imports = ['webgpu-slic', 'webgpu-slic/render', './node_modules/webgpu-slic/dist/index.js'].map(
      (entry) => `await import('${entry}');`,
    );
    expect(run(app, 'node', '--input-type=module', '-e', `${traps} ${imports.join('')} console.log('harmless')`)).toBe(
      'harmless',
    );
  });

  test.each([
    ['nodenext', 'nodenext'],
    ['bundler', 'esnext'],
  ])('types resolve under %s', (moduleResolution, module) => {
    write(
      'typed.ts',
      `
      import { slic, toGeoJSON } from 'webgpu-slic';
      import type { Renderer } from 'webgpu-slic/render';
      export const draw = (renderer: Renderer) => renderer.draw;
      const image = { data: new Uint8Array(4), width: 2, height: 2 };
      toGeoJSON(await slic(image, { superpixels: 2 }));
      // @ts-expect-error Clusters may be in pieces.
      toGeoJSON(await slic(image, { connectivity: false }));`,
    );
    write(
      'tsconfig.json',
      JSON.stringify({
        compilerOptions: { module, moduleResolution, target: 'es2022', strict: true, noEmit: true, skipLibCheck: true },
        files: ['typed.ts'],
      }),
    );
    expect(run(app, tool('tsc'))).toBe('');
  });

  test('a fresh Vite app segments a photo', async () => {
    write('index.html', '<script type="module" src="./app.js"></script>');
    write(
      'app.js',
      `import { slic } from 'webgpu-slic'; import url from './photo.jpg';
      fetch(url).then((response) => response.blob()).then((blob) => slic(blob, { backend: 'webgpu' })).then(({ count }) => { document.title = count; });`,
    );
    const config = { root: app, configFile: false, logLevel: 'error', preview: { port: 0 } };
    const { output } = await build(config);
    expect(output.some(({ code }) => /FeatureCollection|sharp/.test(code ?? ''))).toBe(false);
    const [server, browser] = await Promise.all([preview(config), launchChrome()]);
    try {
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls.local[0]);
      await expect.poll(() => page.title(), { timeout: 60_000 }).toBe('400');
    } finally {
      await Promise.all([browser.close(), server.close()]);
    }
  });
});
