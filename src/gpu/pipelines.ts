import { COMPUTE_STAGE } from '../base/gpu-usage.js';
import type { Constants } from '../plan/constants.js';
import { PASS_SETTINGS } from '../plan/passes.js';
import { DISPATCH_SETTINGS } from './dispatches.js';
import { UniformLayout } from './generated.js';
import { type BindingName, bindingName, type ShaderName, shaderText } from './shaders.js';

export interface Shader {
  module: GPUShaderModule;
  layout: GPUBindGroupLayout;
  /** What the text declares, by the name of its variable. */
  bindings: { binding: number; name: BindingName }[];
  pipelines: Map<string, GPUComputePipeline>;
}

const DECLARATION = /@binding\((\d+)\) var(?:<([^>]+)>)? (\w+)/g;

function layoutEntry(binding: number, space: string | undefined): GPUBindGroupLayoutEntry {
  const common = { binding, visibility: COMPUTE_STAGE };
  if (!space) return { ...common, texture: { sampleType: 'unfilterable-float' } };
  if (space === 'uniform') return { ...common, buffer: { type: 'uniform', hasDynamicOffset: true } };
  return { ...common, buffer: { type: space.endsWith('read') ? 'read-only-storage' : 'storage' } };
}

/** Compiles each shader when it is first needed, and keeps it. */
export class Pipelines {
  readonly params: UniformLayout<Constants & typeof PASS_SETTINGS & typeof DISPATCH_SETTINGS>;
  private readonly shaders = new Map<ShaderName, Shader>();

  constructor(
    private readonly device: GPUDevice,
    constants: Constants,
  ) {
    this.params = new UniformLayout('Params', 'i32', { ...constants, ...PASS_SETTINGS, ...DISPATCH_SETTINGS });
  }

  shader(name: ShaderName): Shader {
    let shader = this.shaders.get(name);
    if (!shader) {
      const code = shaderText(name, this.params.wgsl);
      const declarations = [...code.matchAll(DECLARATION)];
      const entries = declarations.map(([, binding, space]) => layoutEntry(+binding, space));
      shader = {
        module: this.device.createShaderModule({ label: name, code }),
        layout: this.device.createBindGroupLayout({ label: name, entries }),
        bindings: declarations.map(([, binding, , variable]) => ({ binding: +binding, name: bindingName(variable) })),
        pipelines: new Map(),
      };
      this.shaders.set(name, shader);
    }
    return shader;
  }

  pipeline(name: ShaderName, entryPoint: string): GPUComputePipeline {
    const { module, layout, pipelines } = this.shader(name);
    let pipeline = pipelines.get(entryPoint);
    if (!pipeline) {
      pipeline = this.device.createComputePipeline({
        label: `${name}.${entryPoint}`,
        layout: this.device.createPipelineLayout({ label: name, bindGroupLayouts: [layout] }),
        compute: { module, entryPoint },
      });
      pipelines.set(entryPoint, pipeline);
    }
    return pipeline;
  }

  /** Whether any pipeline made so far failed to compile. Such a one is invalid in any pass. */
  async anyFailed(): Promise<boolean> {
    const { device } = this;
    device.pushErrorScope('validation');
    const encoder = device.createCommandEncoder({ label: 'pipeline check' });
    const computePass = encoder.beginComputePass();
    for (const { pipelines } of this.shaders.values()) {
      for (const pipeline of pipelines.values()) computePass.setPipeline(pipeline);
    }
    computePass.end();
    encoder.finish();
    return !!(await device.popErrorScope().catch(() => null));
  }
}

/** Kept for as long as the device is, so that every segmenter on it shares them. */
export const pipelinesByDevice = /* @__PURE__ */ new WeakMap<GPUDevice, Pipelines>();
