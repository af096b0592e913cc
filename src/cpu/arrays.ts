import type { Numbers } from '../base/arrays.js';
import type { BorderTable } from '../graph/border-table.js';
import { asBytes } from '../input/raw-image.js';
import { type ArrayOf, BUFFER_SPECS, type BUFFERS, type BufferName } from '../plan/buffers.js';
import type { Constants } from '../plan/constants.js';
import type { Pass } from '../plan/passes.js';
import { ByteImage } from './color.js';

export type CpuBuffer = {
  [Name in BufferName]: (typeof BUFFERS)[Name]['on'] extends 'gpu' ? never : Name;
}[BufferName];

/** Rows of a pass's extent. One thread does them, in order and a few at a time. */
export interface Band {
  index: number;
  firstRow: number;
  endRow: number;
}

/** What one thread works with. Its scratch is its own, and the rest is shared. Arrays may be longer than the job needs. */
export type Arrays = { [Name in CpuBuffer]: ArrayOf<Name> } & {
  constants: Constants;
  /** The band in hand, and all of the pass's. */
  band: Band;
  bands: Band[];
  /** In a volume, the slice in hand; see volume-steps.ts. */
  slice: number;
  /** Every thread's arrays. Totals end up in the first one's, which is the caller's. */
  threads: Arrays[];
  borderTable: BorderTable;
  /** The source: sRGB bytes, or levels. The other one is empty. */
  bytes: ByteImage;
  levels: Uint16Array;
  /** Only the calling thread has it. */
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

/** Each thread's buffers by name. They are plain data, so they can be sent to a worker. */
export type Buffers = Partial<Record<BufferName, Numbers>>[];

const EMPTY = /* @__PURE__ */ Object.fromEntries(BUFFER_SPECS.map(([name, { Type }]) => [name, new Type(0)]));

export function sourceArrays(source: Uint8Array, { byteChannels }: Constants): Pick<Arrays, 'bytes' | 'levels'> {
  const levels = new Uint16Array(
    source.buffer,
    byteChannels ? 0 : source.byteOffset,
    byteChannels ? 0 : Math.floor(source.length / 2),
  );
  return { bytes: new ByteImage(source, byteChannels), levels };
}

export function arraysOf(buffers: Buffers, constants: Constants, borderTable: BorderTable): Arrays[] {
  const threads: Arrays[] = [];
  const source = sourceArrays(
    asBytes(buffers[0][constants.sampleBytes ? 'converted' : 'samples'] ?? EMPTY.samples),
    constants,
  );
  const band = { index: 0, firstRow: 0, endRow: 0 };
  // One literal that starts with a plain field: V8 then gives all of these one fast hidden class.
  const common = { band, bands: [band], slice: 0, threads, borderTable, output: EMPTY.labels, ...source, ...EMPTY };
  for (const own of buffers) {
    // Clusters that are not merged are their own regions.
    const regionCenters = constants.merged ? (own.regionCenters ?? EMPTY.regionCenters) : own.centers;
    const subclusters = constants.outlierGap ? own.subclusters : own.clusters;
    threads.push({ constants, ...common, ...own, regionCenters, subclusters } as Arrays);
  }
  return threads;
}

/** Moves the other threads' sums, from `start` to `end`, into the first thread's. */
export function gatherSums(threads: Arrays[], name: 'sums' | 'pieceSums', start: number, end: number): void {
  const totals = threads[0][name];
  for (let thread = 1; thread < threads.length; thread++) {
    const sums = threads[thread][name];
    for (let at = start; at < end; at++) totals[at] += sums[at];
    sums.fill(0, start, end);
  }
}

export function totalOf(threads: Arrays[], counter: number): number {
  return threads.reduce((sum, { counters }) => sum + counters[counter], 0);
}
