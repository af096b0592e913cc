import { SlicError } from '../base/errors.js';
import type { Pacer } from '../base/pacer.js';
import { isTexture } from '../input/texture.js';
import type { PhaseInputs, Pixels, Workspace } from '../plan/backend.js';
import { BUFFER_SPECS, type BufferName, HEADROOM, type Readback, type Sizes, sizesOf } from '../plan/buffers.js';
import { fillTables } from '../plan/color-tables.js';
import { packWeights } from '../plan/conversion.js';
import { BORDER_LOST } from '../plan/layout.js';
import { clusterPasses } from '../plan/passes.js';
import { joinPhases, type Phase, phasesOf, progressAfter } from '../plan/phases.js';
import type { Plan } from '../plan/plan.js';
import { unitsOf } from '../plan/scale.js';
import { BufferSet, type WorkspaceBuffers } from './buffers.js';
import { type Dispatch, dispatchesOfPhase, slicesOf, soleDispatch } from './dispatches.js';
import { FrameUploader } from './frame-uploader.js';
import { ImageTexture } from './image-texture.js';
import { type PieceRoom, roomTaken } from './piece-room.js';
import { type Download, downloadLabels, HostCopies, narrowLabels } from './readback.js';
import { addStageTimes, Recorder } from './recorder.js';
import type { RoundTrips } from './round-trips.js';
import { isLoaded, loadRareShaders, rare } from './shaders.js';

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
  private uploader: FrameUploader;
  private hasTables = false;
  /** What the table in `steps` was made for. */
  private stepsKey = '';
  private readonly host = new HostCopies();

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
    if (!phase.passes.every(({ stage }) => isLoaded(stage))) await loadRareShaders();
    const { host } = this;
    const { pieceRoom } = this.gpu;
    const findsPieces = phase.reserves.includes('graph');
    const { room, likely } = findsPieces ? pieceRoom.guess(plan) : { room: 0, likely: 0 };
    const sizes = sizesOf(plan, phase.lengths, room, inputs.regions?.count ?? 0);
    const downloadsFor = (pieces: number): Download[] =>
      ['counters' as const, ...phase.reads].map((name) => host.download(name, { ...sizes, pieces }));
    const output = inputs.output && 'length' in inputs.output ? inputs.output : undefined;
    const narrow = output && phase.reserves.includes('labels') ? narrowLabels(sizes) : undefined;
    const downloads = [...downloadsFor(likely), ...(output ? [downloadLabels(output, narrow)] : [])];

    // One round trip, unless the phase is long enough to alarm a watchdog.
    const slices = slicesOf(dispatchesOfPhase(phase, sizes, inputs.pixels, !!narrow), sizes.constants.groups);
    for (const dispatches of slices) {
      const load =
        dispatches === slices[0]
          ? (encoder: GPUCommandEncoder) => this.load(encoder, plan, phase, sizes, inputs)
          : undefined;
      await this.submit(
        sizes,
        dispatches,
        dispatches === slices.at(-1) ? downloads : downloadsFor(0).slice(0, 1),
        pacer,
        load,
      );
      pacer.progress(progressAfter(phase, phase.passes.lastIndexOf(dispatches[dispatches.length - 1].pass) + 1));
    }
    if (!findsPieces) return host;

    if (host.counters[BORDER_LOST] && (plan.shape.depth === 1 || room === sizes.samples))
      throw new SlicError('device-limit', "A border did not fit the GPU's table. Use the 'auto' or 'cpu' backend.");
    const pieces = roomTaken(host.counters, room);
    pieceRoom.note(plan, pieces);
    // The clusters are still there, so only the graph is made again.
    const passes = phase.passes.slice(phase.passes.findIndex(({ stage }) => stage === 'pieces'));
    const again: Phase = { ...phase, reserves: ['graph'], clears: plan.shape.depth > 1 ? ['counters'] : [], passes };
    if (pieces > room) return this.run(plan, again, inputs, pacer);
    if (pieces > likely) await this.submit(sizes, [], downloadsFor(pieces), pacer);
    const highSums = host.highSums(sizes);
    if (highSums.length > 0) await this.submit(sizes, [], highSums, pacer);
    return host;
  }

  /** Records a plan without a merge into the caller's encoder. Clusters need no numbering, so they are painted straight into `labels`. */
  encode(encoder: GPUCommandEncoder, plan: Plan, pixels: Pixels, labels: GPUBuffer, summary: GPUBuffer): void {
    const whole = joinPhases(phasesOf(plan, clusterPasses(plan, true)));
    const phase: Phase = {
      ...whole,
      reserves: ['frame'],
      passes: whole.passes.filter(({ stage }) => stage !== 'number'),
    };
    const sizes = sizesOf(plan, undefined, 0, 0);
    this.load(encoder, plan, phase, sizes, { pixels });
    this.buffers.write('units', unitsOf(plan.shape, plan.scale));
    Object.assign(this.recorder.external, { labels, summary });
    const describe = soleDispatch('describe', { items: sizes.clusters, highSums: sizes.clusters * sizes.sumLength });
    this.recorder.record(encoder, plan.constants, [...dispatchesOfPhase(phase, sizes, pixels), describe], false);
  }

  swap(one: BufferName, other: BufferName): void {
    this.buffers.swap(one, other);
  }

  discardAllBut(kept: BufferName[]): void {
    this.buffers.destroy(kept);
    for (const part of [this.recorder, this.imageTexture]) part.destroy();
    this.uploader = new FrameUploader(this.gpu.device, this.buffers);
    this.hasTables = false;
    this.stepsKey = '';
  }

  /** Sizes and fills the buffers. Returns the bytes uploaded. */
  private load(
    encoder: GPUCommandEncoder,
    plan: Plan,
    phase: Phase,
    sizes: Sizes,
    { pixels, regions, patches, writes = {}, output }: PhaseInputs,
  ): number {
    const { buffers, recorder } = this;
    for (const [name, { Type, lifetime, length, on = 'gpu' }] of BUFFER_SPECS) {
      const bytes =
        on.startsWith('gpu') && phase.reserves.includes(lifetime) ? Type.BYTES_PER_ELEMENT * length(sizes) : 0;
      if (bytes > 0) buffers.reserve(name, bytes, HEADROOM[lifetime]);
    }
    for (const name of phase.clears) buffers.clear(encoder, name);
    delete recorder.external.labels;
    recorder.external.output = output && 'mapAsync' in output ? output : buffers.get('source');
    const upload = (name: BufferName, data?: ArrayBufferView): number => (data ? buffers.write(name, data) : 0);
    let sideBytes = upload('regionOf', regions?.regionOf) + upload('regionCenters', regions?.centers);
    if (!phase.reserves.includes('frame')) return sideBytes;

    if (!this.hasTables) buffers.write('tables', fillTables());
    this.hasTables = true;
    const { constants, scaling, options } = plan;
    const stepsKey = constants.sampleBytes ? `${constants.sampleType} ${scaling.join()}` : this.stepsKey;
    if (stepsKey !== this.stepsKey) buffers.write('steps', rare().levelSteps(scaling, constants));
    this.stepsKey = stepsKey;
    if (options.sigma) buffers.write('weights', packWeights(plan.weights, constants.blurRadius));
    const { source, mask, rim } = pixels;
    for (const [name, data] of Object.entries({ mask, rim, patches, ...writes }))
      sideBytes += upload(name as BufferName, data);
    if ('image' in source) {
      recorder.external.image = this.imageTexture.load(source);
      return sideBytes + (isTexture(source.image) ? 0 : 4 * sizes.framePixels);
    }
    this.uploader.upload(encoder, buffers.get(constants.sampleBytes ? 'samples' : 'source'), source);
    return sideBytes + source.byteLength;
  }

  private async submit(
    sizes: Sizes,
    dispatches: Dispatch[],
    downloads: Download[],
    pacer: Pacer,
    load?: (encoder: GPUCommandEncoder) => number,
  ): Promise<void> {
    const { buffers, recorder } = this;
    const { profile } = pacer;
    const timed = pacer.profiling && dispatches.length > 0 && this.gpu.device.features.has('timestamp-query');
    await this.gpu.roundTrips.run({
      pixels: sizes.pixels,
      record: (encoder) => {
        pacer.check();
        if (load) profile.bytesUploaded += pacer.time('upload', () => load(encoder));
        const times = pacer.time('encode', () => recorder.record(encoder, sizes.constants, dispatches, timed));
        const reads = downloads.map(({ name, start, length }) => ({
          buffer: buffers.get(name),
          offset: 4 * start,
          bytes: 4 * length,
        }));
        return [...reads, ...times];
      },
      collect: (views) => {
        // A stopped call leaves `out` alone.
        pacer.check();
        profile.bytesDownloaded += views.reduce((sum, view) => sum + view.byteLength, 0);
        if (timed) addStageTimes(dispatches, views[downloads.length], pacer);
        for (const [index, { copy }] of downloads.entries()) pacer.time('readback', () => copy(views[index]));
      },
      addHostTime: (milliseconds) => pacer.addHostTime('encode', milliseconds),
    });
    this.uploader.prepareNext();
    profile.roundTrips++;
    profile.dispatches += dispatches.length;
    profile.workspaceBytes = buffers.byteLength;
  }
}
