import { build, type Plugin, type Rolldown } from 'vite';

/** Gives `import code from './file.js?bundled'` the text of that module as one script, for a worker. */
export const bundledScripts: Plugin = {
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
