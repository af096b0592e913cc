import type { GpuImage } from '../backend.js';
import type { Constants } from '../plan/constants.js';
import { extentOf, pass as makePass, type Pass } from '../plan/passes.js';
import { CHUNK_WORDS, CONTROL_BORDERS, CONTROL_PIECES, CONTROL_REGIONS } from './layout.js';
import type { DispatchSettings } from './params.js';
import type { ShaderName } from './shaders.js';
import { texelFlags } from './upload.js';

export const WORKGROUP = 128;

/** Plain data for one dispatch. */
export interface Dispatch {
  /** The stage that its time is booked to. */
  stage: string;
  shader: ShaderName;
  entryPoint: string;
  pass: Pass;
  settings: Partial<DispatchSettings> & { items: number };
  /** Buffers to zero first. */
  clear?: string[];
  /** Buffers to bind in place of the shader's own names. */
  aliases?: Record<string, string>;
}

/** Sizes that depend on the image's content, not on the plan. */
export interface Counts {
  pieceCapacity: number;
  regions: number;
}

/** A planar graph has under three borders a piece, so the hash table is at most 3/4 full. */
export const SLOTS_PER_PIECE = 4;

export function chunksFor(bits: number): number {
  return Math.ceil(bits / (32 * CHUNK_WORDS));
}

/** The dispatches that make up a pass. Stages that need a barrier across the image take several. */
export function dispatchesOf(pass: Pass, constants: Constants, { pieceCapacity, regions }: Counts): Dispatch[] {
  const { stage } = pass;
  const [across, down] = extentOf(pass, constants);
  const items = across * down;
  const slotCount = SLOTS_PER_PIECE * pieceCapacity;
  const run = (entryPoint: string, extra: Partial<Dispatch> = {}, threads = items): Dispatch => ({
    stage,
    shader: stage,
    entryPoint,
    pass,
    settings: { items: threads, across, pieceCapacity, slotCount },
    ...extra,
  });
  const scan = (bits: number, totalAt: number): Dispatch =>
    run('main', { shader: 'scan', settings: { items: WORKGROUP, chunks: chunksFor(bits), totalAt } });
  const centers = pass.merged ? { aliases: { centers: 'regionCenters' } } : {};

  switch (stage) {
    case 'lab':
      return [run('main', pass.warm ? { aliases: { features: 'fresh' } } : {})];
    case 'pieces':
      return [run('start'), run('link')];
    case 'absorb':
      return [run('count'), run('join')];
    case 'measure': {
      const aliases = { sums: 'pieceSums' };
      return [
        run('markRoots', { clear: ['marks', 'pieceSums', 'keys', 'slots'], aliases }),
        scan(items, CONTROL_PIECES),
        run('sum', { aliases }),
      ];
    }
    case 'borders':
      return [
        run('insert', { clear: ['marks'] }),
        run('sum'),
        scan(2 * items, CONTROL_BORDERS),
        run('list', {}, slotCount),
      ];
    case 'paint':
      return [run('main', pass.merged ? {} : { aliases: { pieceOf: 'clusters' } })];
    case 'expand':
      return [run('sides', centers), run('middles', centers)];
    case 'refine':
      return [run('main', centers)];
    case 'number': {
      const { frameWidth, frameHeight } = constants;
      const publish = run('publish', { settings: { items: frameWidth * frameHeight, across: frameWidth } });
      if (!pass.merged) return [publish];
      return [
        run('findFirsts', { clear: ['marks', 'order'] }),
        run('markFirsts', {}, regions),
        scan(items, CONTROL_REGIONS),
        run('rankFirsts', {}, regions),
        publish,
      ];
    }
    default:
      return [run('main')];
  }
}

/** A dispatch that belongs to no pass of the plan. */
export function soleDispatch(shader: 'unpack' | 'describe', settings: Dispatch['settings']): Dispatch {
  return { stage: shader, shader, entryPoint: 'main', pass: makePass('lab'), settings };
}

export function unpackDispatch({ image }: GpuImage, { width, height }: { width: number; height: number }): Dispatch {
  return soleDispatch('unpack', { items: width * height, across: width, texelFlags: texelFlags(image) });
}

/** Threads in one submit, at most: well under a second on an integrated GPU, so no watchdog fires. */
const SLICE_ITEMS = 2 ** 27;
export const SLICE_DISPATCHES = 512;

export function slicesOf(dispatches: Dispatch[], groups: number): Dispatch[][] {
  const slices: Dispatch[][] = [[]];
  let load = 0;
  for (const dispatch of dispatches) {
    const cost = dispatch.settings.items * groups;
    if (load > 0 && (load + cost > SLICE_ITEMS || slices[slices.length - 1].length === SLICE_DISPATCHES)) {
      slices.push([]);
      load = 0;
    }
    slices[slices.length - 1].push(dispatch);
    load += cost;
  }
  return slices;
}
