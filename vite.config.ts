import { fileURLToPath } from 'node:url';
import { defineConfig, type ViteUserConfig } from 'vitest/config';
import { bundledScripts } from './build/bundled-scripts.js';
import { leanWgsl } from './build/lean-wgsl.js';
import manifest from './package.json' with { type: 'json' };

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Pages need these for shared memory, and so for threads. */
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** The demo and the benchmarks import the package by name, as its users do. */
function selfAliases(entry: string): ViteUserConfig['resolve'] {
  const alias = {
    'webgpu-slic/render': here('src/render/index.ts'),
    'webgpu-slic/node': here('src/node/index.ts'),
    'webgpu-slic': here(entry),
  };
  return { alias };
}

const library: ViteUserConfig = {
  build: {
    target: 'es2022',
    minify: false,
    // flatgeobuf is built in, since installing it would bring 20 MB of OpenLayers.
    license: { fileName: 'licenses.md' },
    lib: {
      entry: {
        index: 'src/index.ts',
        main: 'src/main.ts',
        render: 'src/render/index.ts',
        node: 'src/node/index.ts',
        cli: 'src/cli/main.ts',
        'file-worker': 'src/cli/file-worker.ts',
      },
      formats: ['es'],
    },
    rolldownOptions: {
      external: [/^node:/, ...Object.keys(manifest.dependencies)],
      preserveEntrySignatures: 'allow-extension',
      optimization: { inlineConst: { mode: 'all', pass: 3 } },
      // V8 folds a module's own `const` bindings into hot loops, but not `var` ones or imports.
      output: {
        topLevelVar: false,
        // A page loads a backend, the worker's code and the video code when it first needs them.
        codeSplitting: {
          includeDependenciesRecursively: false,
          groups: [
            { name: 'worker', test: /\?bundled$/ },
            {
              name: 'rare-steps',
              test: /src.cpu.(rare-steps|stages.(blur|hold|sketch|match|carry|divide|trace|converge|rim))|src.cpu.(patch|sketch|origins)/,
            },
            { name: 'volume-steps', test: /src.cpu.volume-steps/ },
            { name: 'tiles', test: /src.(pipeline|api).tiles/ },
            { name: 'cpu', test: /src.cpu/ },
            { name: 'video', test: /src.(pipeline.video|video.(?!frames))/ },
            { name: 'prepare', test: /src.input.(prepare|survey|missing|ranges|grain|channels|window|coarse-mask)/ },
            {
              name: 'core',
              test: /src.(base|plan|input.(?!read-pixels)|graph|api.(slic|runner)|pipeline.(?!encode)|gpu.device)/,
            },
          ],
        },
      },
    },
  },
  test: {
    // Tests run the built package, natively: Vitest's own loader would slow the hot loops many times over.
    alias: {
      'webgpu-slic/render': here('dist/render.js'),
      'webgpu-slic/node': here('dist/node.js'),
      'webgpu-slic': here('dist/main.js'),
    },
    server: { deps: { external: [/\/dist\//] } },
    globalSetup: 'test/support/global-setup.ts',
    // Dawn has crashed in worker threads.
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
};

const demo: ViteUserConfig = {
  root: here('demo'),
  base: './',
  server: { headers: ISOLATION },
  preview: { headers: ISOLATION },
  resolve: selfAliases('src/index.ts'),
  build: {
    outDir: here('out/demo'),
    emptyOutDir: true,
    rolldownOptions: { input: [here('demo/index.html'), here('demo/benchmark.html')], output: { topLevelVar: false } },
  },
};

/** One file that needs only sharp and webgpu beside it. */
function script(folder: string, entry: string): ViteUserConfig {
  return {
    resolve: selfAliases('src/main.ts'),
    ssr: { noExternal: true, external: ['sharp', 'webgpu', 'puppeteer', 'vite'] },
    build: {
      ssr: entry,
      outDir: `out/${folder}`,
      assetsInlineLimit: Infinity,
      rolldownOptions: { output: { codeSplitting: false, topLevelVar: false } },
    },
  };
}

const MODES: Record<string, ViteUserConfig> = {
  demo,
  bench: script('bench', 'bench/speed.ts'),
  quality: script('quality', 'bench/quality.ts'),
  tune: script('tune', 'bench/tune.ts'),
};

export default defineConfig(({ mode }) => ({
  plugins: [leanWgsl(), bundledScripts],
  logLevel: mode === 'demo' ? 'info' : 'warn',
  ...(MODES[mode] ?? library),
}));
