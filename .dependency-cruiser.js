// A folder of src/ imports only from the lines above it, and no files import each other in a circle.
const LAYERS = [
  'base',
  'plan',
  'input|graph',
  'cpu|gpu|video',
  'pipeline|regions',
  'api|render|formats',
  'node',
  'cli',
];

const layerRules = LAYERS.map((layer, index) => ({
  name: 'imports-only-from-above',
  severity: 'error',
  from: { path: `^src/(${layer})/` },
  to: { path: '^src/', pathNot: `^src/(${['$1', ...LAYERS.slice(0, index)].join('|')})/` },
}));

export default {
  forbidden: [...layerRules, { name: 'no-circles', severity: 'error', from: {}, to: { circular: true } }],
  options: { includeOnly: '^src/', tsPreCompilationDeps: true },
};
