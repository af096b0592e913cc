import { COPY_DST, COPY_SRC, QUERY_RESOLVE, UNIFORM } from '../base/gpu-usage.js';
import type { Pacer } from '../base/pacer.js';
import type { Constants } from '../plan/constants.js';
import { WORKGROUP } from '../plan/layout.js';
import { type WorkspaceBuffers, writeBytes } from './buffers.js';
import { type Dispatch, SLICE_DISPATCHES } from './dispatches.js';
import { Pipelines, pipelinesByDevice } from './pipelines.js';
import type { Read } from './round-trips.js';
import type { BindingName } from './shaders.js';

const MOST_WORKGROUPS = 65535;
/** Bytes from one dispatch's parameters to the next: a multiple of the largest alignment that a device may ask. */
export const PARAMS_BYTES = 512;
/** Bind groups kept per shader: enough for its aliases, a video's swapped buffers and a ring of textures. */
const KEPT_BIND_GROUPS = 8;

type Resource = GPUBuffer | GPUTexture;

/** Writes dispatches into a command encoder, binding a workspace's buffers by name. */
export class Recorder {
  /** Resources that are not the workspace's own: a texture, a result's buffer. */
  readonly external: Partial<Record<BindingName, Resource>> = {};
  private readonly bindGroups = new Map<string, { resources: Resource[]; group: GPUBindGroup }[]>();
  private querySet: GPUQuerySet | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly buffers: WorkspaceBuffers,
  ) {}

  /** With `timed`, returns where two 64-bit timestamps per dispatch will lie. */
  record(encoder: GPUCommandEncoder, constants: Constants, dispatches: Dispatch[], timed: boolean): Read[] {
    const { device, buffers } = this;
    const params = buffers.reserve('params', Math.max(dispatches.length, 32) * PARAMS_BYTES, 1, UNIFORM | COPY_DST);
    const pipelines = pipelinesByDevice.get(device) ?? new Pipelines(device, constants);
    pipelinesByDevice.set(device, pipelines);
    const stride = PARAMS_BYTES / 4;
    const words = new Int32Array(dispatches.length * stride);
    pipelines.params.write(words, 0, constants);
    for (let start = stride; start < words.length; start += stride) words.copyWithin(start, 0, stride);
    dispatches.forEach(({ pass, settings }, index) => {
      for (const values of [pass, settings]) pipelines.params.write(words, index * stride, values);
    });
    writeBytes(device, params, words);
    if (timed)
      this.querySet ??= device.createQuerySet({ label: 'stage times', type: 'timestamp', count: 2 * SLICE_DISPATCHES });
    const querySet = timed ? this.querySet : undefined;

    let computePass: GPUComputePassEncoder | undefined;
    dispatches.forEach((dispatch, index) => {
      if (!computePass || dispatch.clear || querySet) {
        computePass?.end();
        for (const name of dispatch.clear ?? []) buffers.clear(encoder, name);
        const times = querySet && {
          timestampWrites: { querySet, beginningOfPassWriteIndex: 2 * index, endOfPassWriteIndex: 2 * index + 1 },
        };
        computePass = encoder.beginComputePass({ label: dispatch.stage, ...times });
      }
      const workgroups = Math.max(Math.ceil(dispatch.settings.items / WORKGROUP), 1);
      const rows = Math.ceil(workgroups / MOST_WORKGROUPS);
      computePass.setPipeline(pipelines.pipeline(dispatch.shader, dispatch.entryPoint));
      computePass.setBindGroup(0, this.bindGroup(pipelines, dispatch), [index * PARAMS_BYTES]);
      computePass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
    });
    computePass?.end();

    if (!querySet) return [];
    const buffer = buffers.reserve('times', 16 * SLICE_DISPATCHES, 1, QUERY_RESOLVE | COPY_SRC);
    encoder.resolveQuerySet(querySet, 0, 2 * dispatches.length, buffer, 0);
    return [{ buffer, offset: 0, bytes: 16 * dispatches.length }];
  }

  destroy(): void {
    this.querySet?.destroy();
    this.querySet = undefined;
    this.bindGroups.clear();
  }

  private bindGroup(pipelines: Pipelines, { shader, aliases }: Dispatch): GPUBindGroup {
    const { layout, bindings } = pipelines.shader(shader);
    const resources = bindings.map(({ name: own }) => {
      const name = aliases?.[own] ?? own;
      return this.external[name] ?? this.buffers.get(name);
    });
    const kept = this.bindGroups.get(shader) ?? [];
    const found = kept.find((entry) => entry.resources.every((resource, index) => resource === resources[index]));
    if (found) return found.group;

    const entries = bindings.map(({ binding, name }, index): GPUBindGroupEntry => {
      const resource = resources[index];
      if ('createView' in resource) return { binding, resource: resource.createView() };
      return { binding, resource: name === 'params' ? { buffer: resource, size: PARAMS_BYTES } : { buffer: resource } };
    });
    const group = this.device.createBindGroup({ label: shader, layout, entries });
    this.bindGroups.set(shader, [{ resources, group }, ...kept].slice(0, KEPT_BIND_GROUPS));
    return group;
  }
}

/** Timestamps are in nanoseconds, and may run backwards. The low words cover two seconds. */
export function addStageTimes(dispatches: Dispatch[], words: Int32Array, pacer: Pacer): void {
  dispatches.forEach(({ stage }, index) => {
    pacer.addTime(stage, Math.max((words[4 * index + 2] - words[4 * index]) | 0, 0) / 1e6);
  });
}
