import type { Change, GpuImage, LabelTarget, Painted, Pixels, Regions, Workspace } from '../backend.js';
import { type PieceGraph, sumStride } from '../connectivity/graph.js';
import { SlicError } from '../errors.js';
import type { Pacer } from '../pacer.js';
import { fillTables } from '../plan/color-tables.js';
import { rgbaShape } from '../plan/constants.js';
import { BORDER_FIELDS, CENTER_COLOR } from '../plan/layout.js';
import { graphPasses, type Pass, tileCount } from '../plan/passes.js';
import { makePlan, type Plan, progressAfter } from '../plan/plan.js';
import { type SampleFormat, unitsOf } from '../plan/scale.js';
import { sized } from '../sized.js';
import type { GpuBackend } from './backend.js';
import { BufferSet, writeBytes } from './buffers.js';
import {
  chunksFor,
  type Dispatch,
  dispatchesOf,
  SLOTS_PER_PIECE,
  slicesOf,
  soleDispatch,
  unpackDispatch,
} from './dispatches.js';
import { FrameUploader } from './frame-uploader.js';
import {
  CHUNK_WORDS,
  CONTROL_BORDER_LOST,
  CONTROL_BORDERS,
  CONTROL_CHANGED_TILES,
  CONTROL_CUT_TILES,
  CONTROL_PIECES,
  CONTROL_WORDS,
} from './layout.js';
import { Recorder } from './recorder.js';
import type { Read } from './trips.js';
import { ImageTexture, isTexture } from './upload.js';

/** One leg of a job: what to set up, to run, and to bring back after the control words. */
interface Leg<Result> {
  /** Sizes and fills the buffers. Returns the bytes that it uploaded. */
  setUp(encoder: GPUCommandEncoder): number;
  dispatches: Dispatch[];
  reads(): Read[];
  collect(control: Int32Array, views: Int32Array[]): Result;
}

/** Buffers that depend on the image's content get room to grow into. */
const HEADROOM = 1.3;

/** Runs a plan on the GPU. */
export class GpuWorkspace implements Workspace {
  private readonly buffers: BufferSet;
  private readonly recorder: Recorder;
  private readonly imageTexture: ImageTexture;
  private readonly uploader: FrameUploader;
  private hasTables = false;
  private pieceSums = new Float64Array(0);
  private borders = new Int32Array(0);

  constructor(private readonly backend: GpuBackend) {
    this.buffers = new BufferSet(backend.device);
    this.recorder = new Recorder(backend.device, this.buffers);
    this.uploader = new FrameUploader(backend.device, this.buffers);
    this.imageTexture = new ImageTexture(backend.device);
  }

  async findPieces(plan: Plan, pixels: Pixels, pacer: Pacer): Promise<PieceGraph & Change> {
    const { buffers } = this;
    const { channels } = plan.constants;
    // Should the pieces not fit, the clusters are still there and only the graph is made again.
    for (let again = false; ; again = true) {
      const capacity = this.backend.pieceCapacity(plan);
      const sumBytes = 8 * capacity * sumStride(channels);
      const borderBytes = 4 * BORDER_FIELDS * 3 * capacity;
      const graph = await this.travel(plan, pacer, {
        setUp: (encoder) => {
          buffers.reserve('pieceSums', sumBytes, HEADROOM);
          buffers.reserve('borders', borderBytes, HEADROOM);
          buffers.reserve('keys', 4 * SLOTS_PER_PIECE * capacity, HEADROOM);
          buffers.reserve('slots', 12 * SLOTS_PER_PIECE * capacity, HEADROOM);
          return again ? 0 : this.load(encoder, plan, pixels);
        },
        dispatches: again
          ? this.dispatches(plan, graphPasses(plan.constants), capacity)
          : this.firstDispatches(plan, pixels, capacity),
        reads: () => [this.read('pieceSums', sumBytes), this.read('borders', borderBytes)],
        collect: (control, [sums, borders]) => {
          this.backend.notePieces(plan, control[CONTROL_PIECES]);
          return control[CONTROL_PIECES] > capacity ? undefined : this.copyGraph(channels, control, sums, borders);
        },
      });
      if (graph) return graph;
    }
  }

  paint(plan: Plan, from: Regions | Pixels, into: LabelTarget, pacer: Pacer): Promise<Painted> {
    const { buffers } = this;
    const size = plan.constants.width * plan.constants.height;
    const regions = 'source' in from ? 0 : from.count;
    const lent = into && !ArrayBuffer.isView(into) ? into : undefined;
    return this.travel(plan, pacer, {
      setUp: (encoder) => {
        const uploaded =
          'source' in from
            ? this.load(encoder, plan, from)
            : this.upload('regionOf', from.regionOf, HEADROOM) + this.upload('regionCenters', from.centers, HEADROOM);
        if (plan.start === 'held') buffers.swap('labels', 'previous');
        buffers.reserve('labels', 4 * size);
        buffers.reserve('order', 4 * regions, HEADROOM);
        delete this.recorder.borrowed.labels;
        // The source has been read for the last time by then.
        this.recorder.borrowed.output = lent ?? buffers.get('source');
        return uploaded;
      },
      dispatches: [
        ...('source' in from ? this.firstDispatches(plan, from, 0) : []),
        ...this.dispatches(plan, plan.lastPasses, 0, regions),
      ],
      reads: () => [this.read('order', 4 * regions), ...(lent ? [] : [this.read('source', frameBytes(plan))])],
      collect: (control, [order, mapped]) => {
        // A stopped call leaves `out` alone.
        pacer.check();
        const out = into as Int32Array | undefined;
        if (!lent) out?.set(mapped);
        return {
          labels: lent ? undefined : (out ?? mapped.slice()),
          order: order.slice(),
          ...changeIn(control),
        };
      },
    });
  }

  /** Records a whole plan without a merge into the caller's encoder. */
  encode(
    encoder: GPUCommandEncoder,
    plan: Plan,
    pixels: Pixels,
    format: SampleFormat,
    output: GPUBuffer,
    summary: GPUBuffer,
  ): void {
    const { constants, scale, grid } = plan;
    this.load(encoder, plan, pixels);
    // Clusters need no numbering, so they are painted straight into the output.
    const lastPasses = plan.lastPasses.filter(({ stage }) => stage !== 'number');
    Object.assign(this.recorder.borrowed, { labels: output, summary });
    this.upload('units', unitsOf(format, scale));
    const describe = soleDispatch('describe', { items: grid.columns * grid.rows });
    const dispatches = [...this.firstDispatches(plan, pixels, 0), ...this.dispatches(plan, lastPasses, 0), describe];
    this.recorder.record(encoder, this.backend.pipelines(constants), constants, dispatches, false);
  }

  /** A texture's RGBA bytes, for the options that work on the host. */
  readTexture(source: GpuImage, pacer: Pacer): Promise<Uint8Array> {
    return this.travel(makePlan(rgbaShape(source.width, source.height), {}), pacer, {
      setUp: () => {
        this.buffers.reserve('source', 4 * source.width * source.height);
        this.buffers.reserve('control', 4 * CONTROL_WORDS);
        this.recorder.borrowed.image = this.imageTexture.load(source);
        return 0;
      },
      dispatches: [unpackDispatch(source, source)],
      reads: () => [this.read('source', 4 * source.width * source.height)],
      collect: (_control, [words]) => new Uint8Array(words.slice().buffer),
    });
  }

  destroy(): void {
    this.buffers.destroy();
    this.recorder.destroy();
    this.imageTexture.destroy();
  }

  private read(name: string, bytes: number): Read {
    return { buffer: this.buffers.get(name), bytes };
  }

  private upload(name: string, view: ArrayBufferView, headroom = 1): number {
    writeBytes(this.backend.device, this.buffers.reserve(name, view.byteLength, headroom), view);
    return view.byteLength;
  }

  private dispatches(plan: Plan, passes: Pass[], pieceCapacity: number, regions = 0): Dispatch[] {
    return passes.flatMap((each) => dispatchesOf(each, plan.constants, { pieceCapacity, regions }));
  }

  private firstDispatches(plan: Plan, { source }: Pixels, pieceCapacity: number): Dispatch[] {
    return [
      ...('image' in source ? [unpackDispatch(source, plan.constants)] : []),
      ...this.dispatches(plan, plan.firstPasses, pieceCapacity),
    ];
  }

  /** Sizes the buffers of the first passes and uploads the pixels. Returns the bytes uploaded. */
  private load(encoder: GPUCommandEncoder, plan: Plan, { source, mask }: Pixels): number {
    const { buffers, recorder } = this;
    const { width, height, latticeWidth, latticeHeight, groups, columns, rows, channels } = plan.constants;
    const size = width * height;
    const samples = latticeWidth * latticeHeight;
    buffers.reserve('source', Math.max(frameBytes(plan), 'image' in source ? 0 : source.byteLength));
    buffers.reserve('control', 4 * CONTROL_WORDS);
    buffers.clear(encoder, 'control');
    if (plan.start !== 'cold') {
      buffers.reserve('fresh', 8 * groups * samples);
      if (plan.start === 'moving') buffers.swap('features', 'fresh');
    } else {
      buffers.reserve('features', 8 * groups * samples);
      buffers.reserve('clusters', 4 * samples);
      buffers.reserve('centers', 4 * columns * rows * (CENTER_COLOR + 4 * groups));
      buffers.reserve('sums', 8 * columns * rows * sumStride(channels));
      buffers.clear(encoder, 'sums');
    }
    buffers.reserve('tiles', 4 * tileCount(plan.constants));
    if (plan.start !== 'held') buffers.clear(encoder, 'tiles');
    if (plan.merge) {
      buffers.reserve('parents', 4 * samples);
      buffers.reserve('pieceOf', 4 * samples);
      buffers.reserve('marks', 4 * (CHUNK_WORDS + 1) * chunksFor(Math.max(size, 2 * samples)));
    }
    if (!this.hasTables) this.upload('tables', fillTables());
    this.hasTables = true;
    const maskBytes = mask ? this.upload('mask', mask) : 0;
    if (!('image' in source)) {
      this.uploader.upload(encoder, buffers.get('source'), source);
      return maskBytes + source.byteLength;
    }
    recorder.borrowed.image = this.imageTexture.load(source);
    return maskBytes + (isTexture(source.image) ? 0 : frameBytes(plan));
  }

  private copyGraph(
    channels: number,
    control: Int32Array,
    words: Int32Array,
    borders: Int32Array,
  ): PieceGraph & Change {
    if (control[CONTROL_BORDER_LOST]) {
      throw new SlicError('device-limit', "A border did not fit the GPU's table. Use the 'auto' or 'cpu' backend.");
    }
    const count = control[CONTROL_PIECES];
    const borderCount = control[CONTROL_BORDERS];
    const length = count * sumStride(channels);
    this.pieceSums = sized(this.pieceSums, length, HEADROOM);
    widen(words, this.pieceSums, length);
    this.borders = sized(this.borders, borderCount * BORDER_FIELDS, HEADROOM);
    this.borders.set(borders.subarray(0, borderCount * BORDER_FIELDS));
    return {
      count,
      channels,
      sums: this.pieceSums,
      borderCount,
      borders: this.borders,
      ...changeIn(control),
    };
  }

  /** Runs a leg: in one round trip, unless it is long enough to alarm a watchdog. */
  private async travel<Result>(plan: Plan, pacer: Pacer, leg: Leg<Result>): Promise<Result> {
    const { backend, buffers, recorder } = this;
    const { constants } = plan;
    const { profile } = pacer;
    const timed = pacer.profiling && backend.device.features.has('timestamp-query');
    const slices = slicesOf(leg.dispatches, constants.groups);
    let result: Result | undefined;
    for (const dispatches of slices) {
      const isLast = dispatches === slices[slices.length - 1];
      await backend.trips.run({
        weight: constants.width * constants.height,
        record: (encoder) => {
          pacer.check();
          if (dispatches === slices[0]) profile.bytesUploaded += pacer.time('upload', () => leg.setUp(encoder));
          const times = pacer.time('encode', () =>
            recorder.record(encoder, backend.pipelines(constants), constants, dispatches, timed),
          );
          return [this.read('control', 4 * CONTROL_WORDS), ...times, ...(isLast ? leg.reads() : [])];
        },
        collect: ([control, ...views]) => {
          profile.bytesDownloaded += views.reduce((sum, view) => sum + view.byteLength, control.byteLength);
          if (timed) bookTimes(dispatches, views.shift() as Int32Array, pacer);
          if (isLast) result = pacer.time('readback', () => leg.collect(control, views));
        },
        book: (milliseconds) => pacer.addHostTime('encode', milliseconds),
      });
      this.uploader.prepareNext();
      profile.roundTrips++;
      profile.dispatches += dispatches.length;
      profile.workspaceBytes = buffers.byteLength;
      pacer.progress(progressAfter(plan, dispatches[dispatches.length - 1].pass));
    }
    return result as Result;
  }
}

function frameBytes({ constants }: Plan): number {
  return 4 * constants.frameWidth * constants.frameHeight;
}

function changeIn(control: Int32Array): Change {
  return { changedTiles: control[CONTROL_CHANGED_TILES], cutTiles: control[CONTROL_CUT_TILES] };
}

/** From (low, high) words to numbers. */
function widen(words: Int32Array, sums: Float64Array, length: number): void {
  for (let index = 0; index < length; index++) sums[index] = (words[2 * index] >>> 0) + words[2 * index + 1] * 2 ** 32;
}

/** Timestamps are in nanoseconds, and may run backwards. The low words cover two seconds. */
function bookTimes(dispatches: Dispatch[], words: Int32Array, pacer: Pacer): void {
  dispatches.forEach(({ stage }, index) => {
    pacer.addTime(stage, Math.max((words[4 * index + 2] - words[4 * index]) | 0, 0) / 1e6);
  });
}
