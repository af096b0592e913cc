import type { BorderTable } from '../graph/border-table.js';
import type { PhaseInputs } from '../plan/backend.js';
import type { ArrayOf, BUFFERS, BufferName } from '../plan/buffers.js';
import type { Constants } from '../plan/constants.js';
import type { Pass } from '../plan/passes.js';
import { ByteImage } from './color.js';

type CpuBuffer = { [Name in BufferName]: (typeof BUFFERS)[Name]['on'] extends 'gpu' ? never : Name }[BufferName];

/** What one band of rows works with. Its scratch is its own, and the rest is shared. Arrays may be longer than the job needs. */
export type Arrays = { [Name in CpuBuffer]: ArrayOf<Name> } & {
  constants: Constants;
  /** The band's rows in the pass's extent. A stage gets them in order, a few at a time. */
  band: { firstRow: number; endRow: number };
  /** Every band's arrays, from the top. Totals end up in the first one's. */
  bands: Arrays[];
  borderTable: BorderTable;
  /** The source: sRGB bytes, or levels. The other one is empty. */
  bytes: ByteImage;
  levels: Uint16Array;
  mask: Uint8Array;
  regionOf: Int32Array;
  regionCenters: Int32Array;
  output: Int32Array;
};

/** The arrays that a function reads or writes. */
export type Uses<Name extends keyof Arrays = never> = Pick<Arrays, Name | 'constants'>;

/** A step of a stage, on the rows of its pass's extent from `firstRow` up to `endRow`. */
export type RowsStep<Name extends keyof Arrays> = (
  arrays: Uses<Name>,
  pass: Pass,
  firstRow: number,
  endRow: number,
) => void;

/** Between phases, so that nothing of the caller's is kept alive. */
export const NO_INPUTS: Pick<Arrays, 'bytes' | 'levels' | 'mask' | 'regionOf' | 'regionCenters' | 'output'> = {
  bytes: /* @__PURE__ */ new ByteImage(new Uint8Array(0), 1),
  levels: new Uint16Array(0),
  mask: new Uint8Array(0),
  regionOf: new Int32Array(0),
  regionCenters: new Int32Array(0),
  output: new Int32Array(0),
};

export function inputArrays({ pixels, regions, output }: PhaseInputs, { byteChannels }: Constants): typeof NO_INPUTS {
  const { source, mask = NO_INPUTS.mask } = pixels;
  return {
    bytes: source instanceof Uint8Array ? new ByteImage(source, byteChannels) : NO_INPUTS.bytes,
    levels: source instanceof Uint16Array ? source : NO_INPUTS.levels,
    mask,
    regionOf: regions?.regionOf ?? NO_INPUTS.regionOf,
    regionCenters: regions?.centers ?? NO_INPUTS.regionCenters,
    output: output && 'length' in output ? output : NO_INPUTS.output,
  };
}

/** Moves the other bands' sums, from `start` to `end`, into the first band's. */
export function gatherSums(bands: Arrays[], name: 'sums' | 'pieceSums', start: number, end: number): void {
  const totals = bands[0][name];
  for (const { [name]: sums } of bands.slice(1)) {
    for (let at = start; at < end; at++) totals[at] += sums[at];
    sums.fill(0, start, end);
  }
}

export function totalOf(bands: Arrays[], counter: number): number {
  return bands.reduce((sum, { counters }) => sum + counters[counter], 0);
}
