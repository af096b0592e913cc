import { BUFFERS, type BufferName } from '../plan/buffers.js';
import * as colorTables from '../plan/color-tables.js';
import * as layout from '../plan/layout.js';
import { wgslConstants } from './generated.js';
import { TEXEL_FLAGS } from './image-texture.js';

/** Those that `fast` needs for a still of plain bytes. The rest are in rare-shaders.ts. */
const files = import.meta.glob<string>(
  [
    '../../shaders/*.wgsl',
    '../../shaders/shared/*.wgsl',
    '!**/{rim,convert,blur,store,hold,fill,converge,describe,sketch,match,carry,divide,trace,history,origins}.wgsl',
  ],
  { query: '?raw', import: 'default', eager: true },
);

/** The files of shaders/shared/ that each shader needs, beside `items`. */
const INCLUDES = {
  unpack: 'bytes',
  convert: 'wide store',
  blur: 'bytes mask store',
  lab: 'color bytes mask lattice',
  seed: 'seeding lattice centers',
  hold: 'mask lattice sums counters',
  sketch: 'color bytes mask sketch',
  match: 'color bytes mask sketch history',
  carry: 'color bytes mask sketch history origins',
  divide: 'lattice',
  trace: 'color bytes mask sketch history origins labels',
  assign: 'lattice centers distance sums counters',
  fill: 'lattice centers distance sums',
  update: 'seeding lattice centers sums wide counters',
  converge: 'wide counters',
  outliers: 'lattice centers',
  pieces: 'lattice sets marks',
  absorb: 'lattice sets marks',
  measure: 'lattice sets marks sums counters',
  scan: 'marks counters order',
  borders: 'lattice marks counters',
  paint: 'labels',
  expand: 'color bytes centers labels levels doubts moves',
  interpolate: 'color bytes centers labels levels doubts',
  refine: 'color bytes lattice centers labels levels moves',
  rim: 'labels',
  number: 'labels marks order',
  describe: 'lattice sums',
};

export type ShaderName = keyof typeof INCLUDES;

const pathOf = (name: string): string => `../../shaders/${name}.wgsl`;

export const isLoaded = (name: ShaderName): boolean => pathOf(name) in files;

let rareModule: typeof import('./rare-shaders.js');

export async function loadRareShaders(): Promise<void> {
  rareModule = await import('./rare-shaders.js');
  Object.assign(files, rareModule.RARE_FILES);
}

/** Only once `loadRareShaders` has resolved. */
export const rare = (): typeof rareModule => rareModule;

/** A shader's whole text, given the WGSL of `Params`. Its own file comes first, so that errors give its line numbers. */
export function shaderText(name: ShaderName, paramsStruct: string): string {
  const paths = [name, ...`${INCLUDES[name]} items`.split(' ').map((file) => `shared/${file}`)];
  const constants = wgslConstants({ ...layout, ...colorTables, ...TEXEL_FLAGS, ...rareModule?.motionLayout });
  return [...paths.map((path) => files[pathOf(path)]), paramsStruct, constants].join('\n');
}

/** What a shader may bind beside the buffers of the plan. */
const OTHER_BINDINGS = ['params', 'image', 'output', 'summary', 'units', 'steps'] as const;
export type BindingName = BufferName | (typeof OTHER_BINDINGS)[number];

export function bindingName(variable: string): BindingName {
  if (!(variable in BUFFERS || OTHER_BINDINGS.some((name) => name === variable)))
    throw new Error(`No buffer is named ${variable}`);
  return variable as BindingName;
}
