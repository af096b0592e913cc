import { checkType, complaint, SlicError } from '../base/errors.js';
import { COPY_DST, RENDER_ATTACHMENT, UNIFORM } from '../base/gpu-usage.js';
import { refuseVolume } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { GpuClusters, GpuSegmentation, ImageSource, LabelMap } from '../base/types.js';
import { BufferSet, writeBytes } from '../gpu/buffers.js';
import { fitsTexture, ImageTexture, texelFlags } from '../gpu/image-texture.js';
import { readPixels } from '../input/read-pixels.js';
import { captureNow } from '../input/source.js';
import { isTexture } from '../input/texture.js';
import { checkLabel, checkMapOrVolume, checkSameSize } from '../regions/check.js';
import { type Binding, DrawPasses, STRETCH, type StyleFields, SUM_WORDS, styleWords } from './passes.js';
import { levelTable, opaqueRows, type Rows } from './picture.js';
import { type DrawStyle, resolveStyle } from './style.js';
import { resolveView, type View } from './view.js';

export type Drawable = (LabelMap & { ids?: Int32Array }) | GpuSegmentation | GpuClusters;

function isOnGpu(result: Drawable): result is GpuSegmentation | GpuClusters {
  return !!result?.labels && 'mapAsync' in result.labels;
}

function checkTarget(target: GPUTexture, style: DrawStyle): void {
  const isTarget = isTexture(target) && (target.usage & RENDER_ATTACHMENT) !== 0;
  checkType('target', target, isTarget, 'a GPUTexture with RENDER_ATTACHMENT usage');
  const { format, dimension, sampleCount } = target;
  checkType(
    'target.format',
    format,
    /^(r|bgra).*(unorm|float)(-srgb)?$/.test(format),
    'a unorm or float colour format',
  );
  checkType('target', [dimension, sampleCount], dimension === '2d' && sampleCount === 1, '2d, with one sample');
  for (const side of ['width', 'height'] as const) {
    if (style?.[side] !== undefined && style[side] !== target[side])
      throw new RangeError(complaint(side, `the target's ${target[side]}, or left out`, style[side]));
  }
}

/** Draws regions over their picture on the GPU, and reads nothing back. */
export class Renderer {
  private readonly buffers: BufferSet<Binding>;
  private readonly imageTexture: ImageTexture;
  private readonly passes: DrawPasses;
  /** What the drawing under way binds in place of the renderer's own buffers. */
  private given: Partial<Record<Binding, GPUBindingResource>> = {};
  private destroyed = false;

  /** @internal */
  constructor(private readonly device: GPUDevice) {
    this.buffers = new BufferSet(device);
    this.imageTexture = new ImageTexture(device);
    this.passes = new DrawPasses(device, (name) => this.given[name] ?? { buffer: this.buffers.get(name) });
  }

  /** Fills `target` with the viewport, and submits. A result on the GPU may be released straight after. */
  draw(target: GPUTexture, result: Drawable, image: Exclude<ImageSource, Blob>, style: DrawStyle = {}): void {
    if (this.destroyed) throw new SlicError('destroyed', 'This renderer has been destroyed. Create another.');
    checkTarget(target, style);
    if (!isOnGpu(result)) checkMapOrVolume(result);
    refuseVolume(result, 'The renderer');
    const { device, buffers, passes } = this;
    const { width, height, count } = result;
    const { regions, useMeans, boundary, center } = resolveStyle(result, style);
    const view = resolveView(result, { ...style, width: target.width, height: target.height });
    const summarizes = useMeans || center !== 0;
    const rows = summarizes ? { first: 0, end: height } : view.rows;

    this.given = {};
    const picture = this.loadPicture(image, result, rows, style);
    const words = styleWords({
      ...{ width, height, count, useMeans: +useMeans, boundary, center },
      ...{ targetWidth: target.width, targetHeight: target.height, srgbTarget: +target.format.endsWith('srgb') },
      ...this.loadLabels(result, rows),
      ...picture,
      ...this.loadTables(view, levelTable(picture.usePixels ? {} : style)),
    });
    writeBytes(device, buffers.reserve('style', words.byteLength, 1, UNIFORM | COPY_DST), words);
    buffers.write('paints', regions);
    buffers.reserve('output', 4 * target.width * target.height);

    const encoder = device.createCommandEncoder({ label: 'webgpu-slic/render' });
    buffers.clear(encoder, 'output');
    if (summarizes) {
      buffers.reserve('centroids', 8 * count, 1.5);
      buffers.reserve('sums', 4 * SUM_WORDS * count, 1.5);
      buffers.clear(encoder, 'sums');
    }
    const pass = encoder.beginComputePass({ label: 'draw' });
    if (summarizes) {
      passes.dispatch(pass, 'sum', Math.ceil(width / STRETCH) * height);
      passes.dispatch(pass, 'finish', count);
    }
    const corners = (view.columns.end - view.columns.first + 1) * (view.rows.end - view.rows.first + 1);
    if (boundary) passes.dispatch(pass, 'markBoundaries', corners);
    if (center) passes.dispatch(pass, 'markCenters', count);
    passes.dispatch(pass, 'compose', target.width * target.height);
    pass.end();
    passes.present(encoder, target);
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

  private upload(name: Binding, words: Int32Array): void {
    writeBytes(this.device, this.buffers.reserve(name, words.byteLength), words);
  }

  private loadLabels(result: Drawable, { first, end }: Rows): Partial<StyleFields> {
    if (isOnGpu(result)) {
      this.given.labels = { buffer: result.labels };
      return {};
    }
    const labels = result.labels.subarray(first * result.width, end * result.width);
    for (let pixel = 0; pixel < labels.length; pixel++) checkLabel(labels[pixel], result.count);
    this.upload('labels', labels);
    return { labelsTop: first };
  }

  /** Pixels from the host go in a buffer, which has no limit on a side. */
  private loadPicture(
    image: Exclude<ImageSource, Blob>,
    result: Drawable,
    rows: Rows,
    style: DrawStyle,
  ): Partial<StyleFields> {
    const { picture, close } = captureNow(image);
    try {
      checkSameSize('image', picture, result);
      if ('image' in picture && fitsTexture(this.device, picture)) {
        this.given.image = this.imageTexture.load(picture).createView();
        return { texelFlags: texelFlags(picture.image), alphaIsData: +(style.colorSpace === 'raw') };
      }
      const pixels = 'image' in picture ? runNow(readPixels(picture)) : picture;
      this.upload('pixels', opaqueRows(pixels, rows, style, isOnGpu(result) ? undefined : result));
      this.given.image = this.imageTexture.reserve(1, 1).createView();
      return { usePixels: 1, pixelsTop: rows.first };
    } finally {
      close();
    }
  }

  private loadTables({ columns, rows, squareCorners, ...marks }: View, levels: Int32Array): Partial<StyleFields> {
    const parts = {
      levels,
      ...{ columnStarts: columns.starts, columnTaps: columns.taps, columnPlaces: columns.places },
      ...{ rowStarts: rows.starts, rowTaps: rows.taps, rowPlaces: rows.places },
    };
    const tables = new Int32Array(Object.values(parts).reduce((sum, { length }) => sum + length, 0));
    const offsets: Record<string, number> = {};
    let offset = 0;
    for (const [name, part] of Object.entries(parts)) {
      tables.set(part, offset);
      offsets[name] = offset;
      offset += part.length;
    }
    this.buffers.write('tables', tables);
    const window = { firstColumn: columns.first, endColumn: columns.end, firstRow: rows.first, endRow: rows.end };
    return { ...offsets, ...window, ...marks, squareCorners: +squareCorners };
  }
}

export function createRenderer(device: GPUDevice): Renderer {
  checkType('device', device, !!device?.queue, 'a GPUDevice');
  return new Renderer(device);
}
