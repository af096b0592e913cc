import draw from '../../shaders/render/draw.wgsl?raw';
import shared from '../../shaders/render/shared.wgsl?raw';
import summarize from '../../shaders/render/summarize.wgsl?raw';
import bytes from '../../shaders/shared/bytes.wgsl?raw';
import wide from '../../shaders/shared/wide.wgsl?raw';
import { checkType, SlicError } from '../base/errors.js';
import { COPY_DST, RENDER_ATTACHMENT, UNIFORM } from '../base/gpu-usage.js';
import { runNow } from '../base/pacer.js';
import type { GpuClusters, GpuSegmentation, ImageSource, LabelMap } from '../base/types.js';
import { BufferSet, writeBytes } from '../gpu/buffers.js';
import { UniformLayout, wgslConstants } from '../gpu/generated.js';
import { ImageTexture, TEXEL_FLAGS, texelFlags } from '../gpu/image-texture.js';
import { takesBytes } from '../input/prepare.js';
import type { CheckedImage } from '../input/raw-image.js';
import { readPixels } from '../input/read-pixels.js';
import { captureNow } from '../input/source.js';
import { isTexture } from '../input/texture.js';
import { WORKGROUP } from '../plan/layout.js';
import { checkLabelMap, checkSameSize } from '../regions/check.js';
import { toRgba } from '../regions/rgba.js';
import { type DrawStyle, resolveStyle } from './style.js';

export type Drawable = (LabelMap & { ids?: Int32Array }) | GpuSegmentation | GpuClusters;

/** A workgroup of `sum` is SIDE x SIDE threads, each with STRETCH pixels of a row. A region's six sums take two words each. */
const CONSTANTS = { SIDE: 8, STRETCH: 16, SUM_WORDS: 12, WORKGROUP };

const STYLE = {
  width: 0,
  height: 0,
  targetWidth: 0,
  targetHeight: 0,
  count: 0,
  useMeans: 0,
  boundary: 0,
  center: 0,
  texelFlags: 0,
  srgbTarget: 0,
};
const styleLayout = /* @__PURE__ */ new UniformLayout('Style', 'u32', STYLE);

function shaderOf(...files: string[]): string {
  return [...files, shared, bytes, styleLayout.wgsl, wgslConstants({ ...CONSTANTS, ...TEXEL_FLAGS })].join('\n');
}

/** Draws regions over their picture on the GPU, and reads nothing back. */
export class Renderer {
  private readonly buffers: BufferSet<'style' | 'paints' | 'sums' | 'dots' | 'labels'>;
  private readonly imageTexture: ImageTexture;
  private readonly computePipelines = new Map<string, GPUComputePipeline>();
  private readonly renderPipelines = new Map<GPUTextureFormat, GPURenderPipeline>();
  private destroyed = false;

  /** @internal */
  constructor(private readonly device: GPUDevice) {
    this.buffers = new BufferSet(device);
    this.imageTexture = new ImageTexture(device);
  }

  /** Fills `target`, scaling to its size, and submits. A result on the GPU may be released straight after. */
  draw(target: GPUTexture, result: Drawable, image: Exclude<ImageSource, Blob>, style: DrawStyle = {}): void {
    if (this.destroyed) throw new SlicError('destroyed', 'This renderer has been destroyed. Create another.');
    checkType(
      'target',
      target,
      isTexture(target) && (target.usage & RENDER_ATTACHMENT) !== 0,
      'a GPUTexture with RENDER_ATTACHMENT usage',
    );
    const { device, buffers } = this;
    const labels = this.labelBuffer(result);
    const { width, height, count } = result;
    const { regions, useMeans, boundary, center } = resolveStyle(result, style);
    const [texture, flags] = this.load(image, result, style);

    const words = new Int32Array(Object.keys(STYLE).length);
    const sizes = { width, height, targetWidth: target.width, targetHeight: target.height, count };
    const srgbTarget = +target.format.endsWith('srgb');
    styleLayout.write(words, 0, { ...sizes, useMeans: +useMeans, boundary, center, texelFlags: flags, srgbTarget });
    const uniform = buffers.reserve('style', words.byteLength, 1, UNIFORM | COPY_DST);
    writeBytes(device, uniform, words);
    const { SIDE, STRETCH, SUM_WORDS } = CONSTANTS;
    const paints = buffers.reserve('paints', regions.byteLength, 1.5);
    writeBytes(device, paints, regions);
    const sums = buffers.reserve('sums', 4 * SUM_WORDS * count, 1.5);
    const dots = buffers.reserve('dots', 4 * Math.ceil((width * height) / 32));
    // By binding number.
    const resources = [
      { buffer: uniform },
      texture.createView(),
      ...[labels, sums, paints, dots].map((buffer) => ({ buffer })),
    ];
    const use = <Pipeline extends GPUPipelineBase>(
      pass: GPUBindingCommandsMixin & { setPipeline(pipeline: Pipeline): void },
      pipeline: Pipeline,
      bindings: number[],
    ): void => {
      const entries = bindings.map((binding) => ({ binding, resource: resources[binding] }));
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ label: 'draw', layout: pipeline.getBindGroupLayout(0), entries }));
    };

    const encoder = device.createCommandEncoder({ label: 'webgpu-slic/render' });
    if (useMeans || center) {
      buffers.clear(encoder, 'sums');
      buffers.clear(encoder, 'dots');
      const compute = encoder.beginComputePass({ label: 'summarize' });
      use(compute, this.computePipeline('sum'), [0, 1, 2, 3]);
      compute.dispatchWorkgroups(Math.ceil(width / (SIDE * STRETCH)), Math.ceil(height / SIDE));
      use(compute, this.computePipeline('finish'), [0, 3, 4, 5]);
      const workgroups = Math.max(Math.ceil(count / WORKGROUP), 1);
      compute.dispatchWorkgroups(Math.min(workgroups, 4096), Math.ceil(workgroups / 4096));
      compute.end();
    }
    const render = encoder.beginRenderPass({
      label: 'draw',
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    use(render, this.renderPipeline(target.format), [0, 1, 2, 4, 5]);
    render.draw(3);
    render.end();
    device.queue.submit([encoder.finish()]);
  }

  /** Frees the renderer's own buffers. The device stays yours. */
  destroy(): void {
    this.destroyed = true;
    this.buffers.destroy();
    this.imageTexture.destroy();
  }

  [Symbol.dispose](): void {
    this.destroy();
  }

  private labelBuffer(result: Drawable): GPUBuffer {
    if (result?.labels && 'mapAsync' in result.labels) return result.labels;
    checkLabelMap(result as LabelMap);
    const { labels } = result as LabelMap;
    const buffer = this.buffers.reserve('labels', labels.byteLength);
    writeBytes(this.device, buffer, labels);
    return buffer;
  }

  /** The picture as a texture, and its TEXEL_ flags. */
  private load(image: Exclude<ImageSource, Blob>, result: Drawable, style: DrawStyle): [GPUTexture, number] {
    const { picture, close } = captureNow(image);
    try {
      checkSameSize('image', picture, result);
      if ('image' in picture && (isTexture(picture.image) || takesBytes(style)))
        return [this.imageTexture.load(picture), texelFlags(picture.image)];
      const pixels = 'image' in picture ? runNow(readPixels(picture)) : picture;
      return [this.textureOf(pixels, style, 'mapAsync' in result.labels ? undefined : (result as LabelMap)), 0];
    } finally {
      close();
    }
  }

  private textureOf(picture: CheckedImage, style: DrawStyle, result: LabelMap | undefined): GPUTexture {
    const { width, height, data, channels } = picture;
    const texture = this.imageTexture.reserve(width, height);
    const isRgba = channels === 4 && picture.alpha !== false && !style.range && !style.colorSpace;
    const isReady = isRgba && data instanceof Uint8Array && data.buffer instanceof ArrayBuffer;
    this.device.queue.writeTexture(
      { texture },
      (isReady ? data : toRgba(picture, style, result).data) as Uint8Array<ArrayBuffer>,
      { bytesPerRow: 4 * width },
      [width, height],
    );
    return texture;
  }

  private computePipeline(entryPoint: string): GPUComputePipeline {
    let pipeline = this.computePipelines.get(entryPoint);
    if (!pipeline) {
      const module = this.device.createShaderModule({
        label: 'summarize',
        code: shaderOf(summarize, wide),
      });
      pipeline = this.device.createComputePipeline({
        label: entryPoint,
        layout: 'auto',
        compute: { module, entryPoint },
      });
      this.computePipelines.set(entryPoint, pipeline);
    }
    return pipeline;
  }

  private renderPipeline(format: GPUTextureFormat): GPURenderPipeline {
    let pipeline = this.renderPipelines.get(format);
    if (!pipeline) {
      const module = this.device.createShaderModule({ label: 'draw', code: shaderOf(draw) });
      pipeline = this.device.createRenderPipeline({
        label: 'draw',
        layout: 'auto',
        vertex: { module },
        fragment: { module, targets: [{ format }] },
      });
      this.renderPipelines.set(format, pipeline);
    }
    return pipeline;
  }
}

export function createRenderer(device: GPUDevice): Renderer {
  checkType('device', device, !!device?.queue, 'a GPUDevice');
  return new Renderer(device);
}
