import compose from '../../shaders/render/compose.wgsl?raw';
import marks from '../../shaders/render/marks.wgsl?raw';
import present from '../../shaders/render/present.wgsl?raw';
import shared from '../../shaders/render/shared.wgsl?raw';
import summarize from '../../shaders/render/summarize.wgsl?raw';
import bytes from '../../shaders/shared/bytes.wgsl?raw';
import wide from '../../shaders/shared/wide.wgsl?raw';
import { UniformLayout, wgslConstants } from '../gpu/generated.js';
import { TEXEL_FLAGS } from '../gpu/image-texture.js';
import { WORKGROUP } from '../plan/layout.js';
import { SUBPIXELS } from './view.js';

/** A thread of `sum` takes this many pixels of a row. */
export const STRETCH = 16;
/** A region's six sums take two words each. */
export const SUM_WORDS = 12;
const WORKGROUPS_ACROSS = 4096;

const STYLE_FIELDS = [
  ...(['width', 'height', 'count', 'targetWidth', 'targetHeight', 'srgbTarget'] as const),
  ...(['labelsTop', 'pixelsTop', 'usePixels', 'texelFlags', 'alphaIsData'] as const),
  ...(['useMeans', 'boundary', 'center', 'lineReach', 'dotReach', 'lineShift', 'squareCorners'] as const),
  ...(['firstColumn', 'endColumn', 'columnStarts', 'columnTaps', 'columnPlaces'] as const),
  ...(['firstRow', 'endRow', 'rowStarts', 'rowTaps', 'rowPlaces'] as const),
];
export type StyleFields = Record<(typeof STYLE_FIELDS)[number], number>;
const styleLayout = new UniformLayout('Style', 'u32', Object.fromEntries(STYLE_FIELDS.map((field) => [field, 0])));

export function styleWords(fields: Partial<StyleFields>): Int32Array {
  const words = new Int32Array(STYLE_FIELDS.length);
  styleLayout.write(words, 0, fields);
  return words;
}

/** In the order of their binding numbers. */
const BINDINGS = ['style', 'image', 'pixels', 'labels', 'tables', 'sums', 'paints', 'centroids', 'output'] as const;
export type Binding = (typeof BINDINGS)[number];

const PICTURE: Binding[] = ['image', 'pixels', 'labels', 'tables'];
/** By entry point: its files, and what it binds beside `style`. */
const COMPUTE_PASSES = {
  sum: { files: [summarize, wide], binds: [...PICTURE, 'sums'] },
  finish: { files: [summarize, wide], binds: ['sums', 'paints', 'centroids'] },
  markBoundaries: { files: [marks], binds: ['labels', 'tables', 'output'] },
  markCenters: { files: [marks], binds: ['tables', 'centroids', 'output'] },
  compose: { files: [compose], binds: [...PICTURE, 'paints', 'output'] },
} satisfies Record<string, { files: string[]; binds: Binding[] }>;

/** Records the renderer's passes, and keeps their pipelines. */
export class DrawPasses {
  private readonly computePipelines = new Map<string, GPUComputePipeline>();
  private readonly renderPipelines = new Map<GPUTextureFormat, GPURenderPipeline>();

  constructor(
    private readonly device: GPUDevice,
    private readonly resourceOf: (binding: Binding) => GPUBindingResource,
  ) {}

  dispatch(pass: GPUComputePassEncoder, entryPoint: keyof typeof COMPUTE_PASSES, threads: number): void {
    const { files, binds } = COMPUTE_PASSES[entryPoint];
    const pipeline =
      this.computePipelines.get(entryPoint) ??
      this.device.createComputePipeline({
        label: entryPoint,
        layout: 'auto',
        compute: { module: this.compile(entryPoint, files), entryPoint },
      });
    this.computePipelines.set(entryPoint, pipeline);
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.bindGroup(pipeline, binds));
    const workgroups = Math.max(Math.ceil(threads / WORKGROUP), 1);
    const down = Math.ceil(workgroups / WORKGROUPS_ACROSS);
    pass.dispatchWorkgroups(Math.ceil(workgroups / down), down);
  }

  /** Copies `output` to the target, whatever its format. */
  present(encoder: GPUCommandEncoder, target: GPUTexture): void {
    const { format } = target;
    let pipeline = this.renderPipelines.get(format);
    if (!pipeline) {
      const module = this.compile('present', [present]);
      const stages = { vertex: { module }, fragment: { module, targets: [{ format }] } };
      pipeline = this.device.createRenderPipeline({ label: 'present', layout: 'auto', ...stages });
      this.renderPipelines.set(format, pipeline);
    }
    // An attachment is one mip level of one layer.
    const view = target.createView({ dimension: '2d', mipLevelCount: 1 });
    const pass = encoder.beginRenderPass({
      label: 'present',
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.bindGroup(pipeline, ['output']));
    pass.draw(3);
    pass.end();
  }

  private compile(label: string, files: string[]): GPUShaderModule {
    const constants = wgslConstants({ STRETCH, SUM_WORDS, SUBPIXELS, WORKGROUP, ...TEXEL_FLAGS });
    const code = [...files, shared, bytes, styleLayout.wgsl, constants].join('\n');
    return this.device.createShaderModule({ label, code });
  }

  private bindGroup(pipeline: GPUPipelineBase, binds: Binding[]): GPUBindGroup {
    const entries = (['style', ...binds] as const).map((name) => ({
      binding: BINDINGS.indexOf(name),
      resource: this.resourceOf(name),
    }));
    return this.device.createBindGroup({ label: 'draw', layout: pipeline.getBindGroupLayout(0), entries });
  }
}
