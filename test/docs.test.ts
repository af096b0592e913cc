import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { photoPath, root, scratchFolder } from './support/harness.js';

const paths = [
  'README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const pages = paths.map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));
const blocks = (language) =>
  pages.flatMap(({ text }) =>
    [...text.matchAll(new RegExp(`\`\`\`${language}\\r?\\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code),
  );

// A project that has the package installed.
const project = scratchFolder();
mkdirSync(join(project, 'node_modules'));
symlinkSync(root, join(project, 'node_modules/webgpu-slic'), 'junction');
writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
copyFileSync(photoPath(), join(project, 'photo.jpg'));

test('the TypeScript examples compile', () => {
  const given = `
    declare const image: ImageData, images: ImageData[], device: GPUDevice, texture: GPUTexture, context: GPUCanvasContext;
    declare const segmenter: import('webgpu-slic').Segmenter, result: import('webgpu-slic').Segmentation;`;
  writeFileSync(join(project, 'given.d.ts'), given);
  for (const [index, code] of blocks('ts').entries()) writeFileSync(join(project, `example${index}.ts`), code);
  const compilerOptions = {
    module: 'nodenext',
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    types: ['node'],
    typeRoots: [join(root, 'node_modules/@types')],
  };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  expect(blocks('ts').length).toBeGreaterThan(5);
  expect(
    spawnSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc')], { cwd: project, encoding: 'utf8' }),
  ).toMatchObject({ status: 0, stdout: '' });
});

test.each(blocks('js').map((code, index) => [index, code]))('recipe %i prints what it says', (index, code) => {
  writeFileSync(join(project, `recipe${index}.js`), code);
  const output = execFileSync(process.execPath, [`recipe${index}.js`], {
    cwd: project,
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
  expect(output.trim()).toBe(code.match(/console\.log.*\/\/ (.*)/)[1]);
});

test('the docs show every export', () => {
  const entries = ['exports.ts', 'render/index.ts', 'node/index.ts'].map((path) =>
    readFileSync(join(root, 'src', path), 'utf8'),
  );
  const names = [...entries.join('').matchAll(/export (?:type )?{([^}]*)}/g)].flatMap(([, list]) =>
    list.match(/\b(?!type\b)\w+/g),
  );
  expect(names.length).toBeGreaterThan(30);
  // Only a whole word in code counts.
  const code = pages.flatMap(({ text }) => text.match(/```.*?```|`[^`]+`/gs) ?? []);
  const shown = new Set(code.join(' ').match(/\w+/g));
  expect(names.filter((name) => !shown.has(name))).toEqual([]);
});

test('every link leads to a file', () => {
  const targets = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/(?:\]\(|src=")(?!https:)([\w./-]+)/g)].map(([, target]) => join(root, dirname(path), target)),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
