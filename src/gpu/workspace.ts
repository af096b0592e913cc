import { sized } from '../base/arrays.js';
import { SlicError } from '../base/errors.js';
import type { Pacer } from '../base/pacer.js';
import { isTexture } from '../input/texture.js';
import type { PhaseInputs, Pixels, Workspace } from '../plan/backend.js';
import {
  BUFFER_SPECS,
  BUFFERS,
  type BufferName,
  HEADROOM,
  type Readback,
  type Sizes,
  sizesOf,
} from '../plan/buffers.js';
import { fillTables } from '../plan/color-tables.js';
import { BORDER_LOST, COUNT_PIECES, COUNTERS } from '../plan/layout.js';
import { clusterPasses, graphPasses } from '../plan/passes.js';
import { joinPhases, type Phase, phasesOf, progressAfter } from '../plan/phases.js';
import type { Plan } from '../plan/plan.js';
import { unitsOf } from '../plan/scale.js';
import { BufferSet, type WorkspaceBuffers } from './buffers.js';
import { dispatchesOfPhase, slicesOf, soleDispatch } from './dispatches.js';
import { FrameUploader } from './frame-uploader.js';
import { ImageTexture } from './image-texture.js';
import type { PieceRoom } from './piece-room.js';
import { addStageTimes, Recorder } from './recorder.js';
import type { Read, RoundTrips } from './round-trips.js';

/** What a workspace needs of its backend. */
export interface SharedGpu {
  device: GPUDevice;
  roundTrips: RoundTrips;
  pieceRoom: PieceRoom;
}

/** Runs phases on the GPU. */
export class GpuWorkspace implements Workspace {
  private readonly buffers: WorkspaceBuffers;
  private readonly recorder: Recorder;
  private readonly imageTexture: ImageTexture;
  private readonly uploader: FrameUploader;
  private hasTables = false;
  private readonly host: Readback = {
    counters: new Float64Array(COUNTERS),
    pieceSums: new Float64Array(0),
    borders: new Int32Array(0),
    order: new Int32Array(0),
  };

  constructor(
    private readonly gpu: SharedGpu,
    readonly close: (reusable: boolean) => void,
  ) {
    this.buffers = new BufferSet(gpu.device);
    this.recorder = new Recorder(gpu.device, this.buffers);
    this.uploader = new FrameUploader(gpu.device, this.buffers);
    this.imageTexture = new ImageTexture(gpu.device);
  }

  async run(plan: Plan, phase: Phase, inputs: PhaseInputs, pacer: Pacer): Promise<Readback> {
    const { pieceRoom } = this.gpu;
    const findsPieces = phase.reserves.includes('graph');
    const sizes = sizesOf(plan, phase.start, findsPieces ? pieceRoom.guess(plan) : 0, inputs.regions?.count ?? 0);
    await this.submit(phase, sizes, inputs, pacer);
    const { counters } = this.host;
    if (counters[BORDER_LOST])
      throw new SlicError('device-limit', "A border did not fit the GPU's table. Use the 'auto' or 'cpu' backend.");
    if (!findsPieces) return this.host;
    pieceRoom.note(plan, counters[COUNT_PIECES]);
    if (counters[COUNT_PIECES] <= sizes.pieces) return this.host;
    // The clusters are still there, so only the graph is made again.
    return this.run(
      plan,
      { ...phase, swaps: [], reserves: ['graph'], clears: [], passes: graphPasses(plan) },
      inputs,
      pacer,
    );
  }

  /** Records a plan without a merge into the caller's encoder. Clusters need no numbering, so they are painted straight into `labels`. */
  encode(encoder: GPUCommandEncoder, plan: Plan, pixels: Pixels, labels: GPUBuffer, summary: GPUBuffer): void {
    const whole = joinPhases(phasesOf(plan, 'cold', clusterPasses(plan, true)));
    const phase: Phase = {
      ...whole,
      reserves: ['frame'],
      passes: whole.passes.filter(({ stage }) => stage !== 'number'),
    };
    const sizes = sizesOf(plan, 'cold', 0, 0);
    this.load(encoder, phase, sizes, { pixels });
    this.buffers.write('units', unitsOf(plan.shape, plan.scale));
    Object.assign(this.recorder.external, { labels, summary });
    const describe = soleDispatch('describe', { items: sizes.clusters });
    this.recorder.record(encoder, plan.constants, [...dispatchesOfPhase(phase, sizes, pixels), describe], false);
  }

  destroy(): void {
    for (const part of [this.buffers, this.recorder, this.imageTexture]) part.destroy();
  }

  /** Sizes and fills the buffers. Returns the bytes uploaded. */
  private load(
    encoder: GPUCommandEncoder,
    phase: Phase,
    sizes: Sizes,
    { pixels, regions, output }: PhaseInputs,
  ): number {
    const { buffers, recorder } = this;
    for (const pair of phase.swaps) buffers.swap(...pair);
    for (const [name, { Type, lifetime, length, on = 'gpu' }] of BUFFER_SPECS) {
      const bytes =
        on.startsWith('gpu') && phase.reserves.includes(lifetime) ? Type.BYTES_PER_ELEMENT * length(sizes) : 0;
      if (bytes > 0) buffers.reserve(name, bytes, HEADROOM[lifetime]);
    }
    for (const name of phase.clears) buffers.clear(encoder, name);
    delete recorder.external.labels;
    recorder.external.output = output && 'mapAsync' in output ? output : buffers.get('source');
    if (regions) return buffers.write('regionOf', regions.regionOf) + buffers.write('regionCenters', regions.centers);
    if (!phase.reserves.includes('frame')) return 0;

    if (!this.hasTables) buffers.write('tables', fillTables());
    this.hasTables = true;
    const { source, mask } = pixels;
    const maskBytes = mask ? buffers.write('mask', mask) : 0;
    if ('image' in source) {
      recorder.external.image = this.imageTexture.load(source);
      return maskBytes + (isTexture(source.image) ? 0 : 4 * sizes.framePixels);
    }
    this.uploader.upload(encoder, buffers.get('source'), source);
    return maskBytes + source.byteLength;
  }

  /** Takes one round trip, unless the phase is long enough to alarm a watchdog. */
  private async submit(phase: Phase, sizes: Sizes, inputs: PhaseInputs, pacer: Pacer): Promise<void> {
    const { buffers, recorder } = this;
    const { profile } = pacer;
    const timed = pacer.profiling && this.gpu.device.features.has('timestamp-query');
    const output = inputs.output && 'length' in inputs.output ? inputs.output : undefined;
    const readOf = (
      name: BufferName,
      bytes = BUFFERS[name].Type.BYTES_PER_ELEMENT * BUFFERS[name].length(sizes),
    ): Read => ({
      buffer: buffers.get(name),
      bytes,
    });
    const slices = slicesOf(dispatchesOfPhase(phase, sizes, inputs.pixels), sizes.constants.groups);
    for (const dispatches of slices) {
      const isLast = dispatches === slices.at(-1);
      const names = isLast ? phase.reads : [];
      await this.gpu.roundTrips.run({
        pixels: sizes.pixels,
        record: (encoder) => {
          pacer.check();
          if (dispatches === slices[0])
            profile.bytesUploaded += pacer.time('upload', () => this.load(encoder, phase, sizes, inputs));
          const times = pacer.time('encode', () => recorder.record(encoder, sizes.constants, dispatches, timed));
          const labels = isLast && output ? [readOf('source', output.byteLength)] : [];
          return [...times, readOf('counters'), ...names.map((name) => readOf(name)), ...labels];
        },
        collect: (views) => {
          // A stopped call leaves `out` alone.
          pacer.check();
          profile.bytesDownloaded += views.reduce((sum, view) => sum + view.byteLength, 0);
          if (timed) addStageTimes(dispatches, views.splice(0, 1)[0], pacer);
          pacer.time('readback', () => {
            for (const [index, name] of ['counters' as const, ...names].entries())
              this.copyToHost(name, views[index], sizes);
            if (isLast) output?.set(views[views.length - 1]);
          });
        },
        addHostTime: (milliseconds) => pacer.addHostTime('encode', milliseconds),
      });
      this.uploader.prepareNext();
      profile.roundTrips++;
      profile.dispatches += dispatches.length;
      profile.workspaceBytes = buffers.byteLength;
      pacer.progress(progressAfter(phase, phase.passes.lastIndexOf(dispatches[dispatches.length - 1].pass) + 1));
    }
  }

  /** Copies as much of a buffer as its pieces fill. Sums come as (low, high) words. */
  private copyToHost(name: keyof Readback, words: Int32Array, sizes: Sizes): void {
    const { host } = this;
    const length = BUFFERS[name].length({ ...sizes, pieces: Math.min(host.counters[COUNT_PIECES], sizes.pieces) });
    const array = sized(host[name], length, HEADROOM.graph);
    Object.assign(host, { [name]: array });
    if (array instanceof Int32Array) array.set(words.subarray(0, length));
    else for (let at = 0; at < length; at++) array[at] = (words[2 * at] >>> 0) + words[2 * at + 1] * 2 ** 32;
  }
}
