import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build, type Plugin, type Rolldown } from 'vite';
import { defineConfig, type ViteUserConfig } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Drops the shaders' comments and indentation. Line numbers stay, for error messages. */
const leanWgsl: Plugin = {
  name: 'lean-wgsl',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith('.wgsl?raw')) return;
    const path = id.slice(0, -'?raw'.length);
    this.addWatchFile(path);
    const text = await readFile(path, 'utf8');
    return `export default ${JSON.stringify(text.replace(/\/\/.*|^ +|\r/gm, '').replace(/ ?([=,:;{}(+*|]) ?/g, '$1'))}`;
  },
};

/** Gives `import code from './file.js?bundled'` the text of that module as one script, for a worker. */
const bundledScripts: Plugin = {
  name: 'bundled-scripts',
  async load(id) {
    if (!id.endsWith('?bundled')) return;
    const [{ output }] = (await build({
      configFile: false,
      logLevel: 'error',
      build: {
        write: false,
        target: 'es2022',
        lib: { entry: id.slice(0, -'?bundled'.length), formats: ['iife'], name: 'script' },
        rolldownOptions: { output: { topLevelVar: false, strict: true } },
      },
    })) as Rolldown.RolldownOutput[];
    for (const file of output[0].moduleIds) this.addWatchFile(file);
    return `export default ${JSON.stringify(output[0].code)}`;
  },
};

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
            { name: 'cpu', test: /src[\\/]cpu/ },
            {
              name: 'gpu',
              test: /shaders[\\/](?!render|shared[\\/](bytes|wide))|src[\\/]gpu[\\/](?!device|buffers|generated|image-texture)/,
            },
            { name: 'video', test: /src[\\/](pipeline[\\/]video|video[\\/](?!frames))/ },
            {
              name: 'core',
              test: /src[\\/](base|plan|input|graph|api[\\/](slic|segmenter|many)|pipeline|gpu[\\/]device)/,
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
};

export default defineConfig(({ mode }) => ({
  plugins: [leanWgsl, bundledScripts],
  logLevel: mode === 'demo' ? 'info' : 'warn',
  ...(MODES[mode] ?? library),
}));
