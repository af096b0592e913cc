import absorb from '../../shaders/absorb.wgsl?raw';
import assign from '../../shaders/assign.wgsl?raw';
import borders from '../../shaders/borders.wgsl?raw';
import converge from '../../shaders/converge.wgsl?raw';
import describe from '../../shaders/describe.wgsl?raw';
import expand from '../../shaders/expand.wgsl?raw';
import fill from '../../shaders/fill.wgsl?raw';
import hold from '../../shaders/hold.wgsl?raw';
import lab from '../../shaders/lab.wgsl?raw';
import measure from '../../shaders/measure.wgsl?raw';
import number from '../../shaders/number.wgsl?raw';
import paint from '../../shaders/paint.wgsl?raw';
import pieces from '../../shaders/pieces.wgsl?raw';
import refine from '../../shaders/refine.wgsl?raw';
import scan from '../../shaders/scan.wgsl?raw';
import seed from '../../shaders/seed.wgsl?raw';
import bytes from '../../shaders/shared/bytes.wgsl?raw';
import centers from '../../shaders/shared/centers.wgsl?raw';
import color from '../../shaders/shared/color.wgsl?raw';
import control from '../../shaders/shared/control.wgsl?raw';
import dispute from '../../shaders/shared/dispute.wgsl?raw';
import distance from '../../shaders/shared/distance.wgsl?raw';
import items from '../../shaders/shared/items.wgsl?raw';
import labels from '../../shaders/shared/labels.wgsl?raw';
import lattice from '../../shaders/shared/lattice.wgsl?raw';
import marks from '../../shaders/shared/marks.wgsl?raw';
import mask from '../../shaders/shared/mask.wgsl?raw';
import seeding from '../../shaders/shared/seeding.wgsl?raw';
import sets from '../../shaders/shared/sets.wgsl?raw';
import sums from '../../shaders/shared/sums.wgsl?raw';
import wide from '../../shaders/shared/wide.wgsl?raw';
import unpack from '../../shaders/unpack.wgsl?raw';
import update from '../../shaders/update.wgsl?raw';
import * as colorTables from '../plan/color-tables.js';
import * as layout from '../plan/layout.js';
import * as gpuLayout from './layout.js';

/** Each shader comes first, so that the line numbers in its errors match its file. */
const SHADERS = {
  unpack: [unpack, bytes],
  lab: [lab, color, bytes, mask, lattice],
  seed: [seed, seeding, lattice, centers],
  hold: [hold, mask, lattice, sums, control],
  assign: [assign, lattice, centers, distance, sums, control],
  fill: [fill, lattice, centers, distance, sums],
  update: [update, seeding, lattice, centers, sums, wide, control],
  converge: [converge, wide, control],
  pieces: [pieces, lattice, sets],
  absorb: [absorb, lattice, sets],
  measure: [measure, lattice, sets, marks, sums, control],
  scan: [scan, marks, control],
  borders: [borders, lattice, marks, control],
  paint: [paint, labels],
  expand: [expand, color, bytes, centers, labels, dispute],
  refine: [refine, color, bytes, centers, labels, dispute],
  number: [number, labels, marks],
  describe: [describe, lattice, sums],
};

export type ShaderName = keyof typeof SHADERS;

/** A shader's whole text, given the WGSL of `Params`. */
export function shaderText(name: ShaderName, paramsStruct: string): string {
  const constants = Object.entries({ ...layout, ...gpuLayout, ...colorTables })
    .filter(([, value]) => typeof value === 'number')
    .map(([constant, value]) => `const ${constant} = ${value};`);
  return [...SHADERS[name], items, paramsStruct, ...constants].join('\n');
}
