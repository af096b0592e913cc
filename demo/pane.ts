import {
  type ClusterMap,
  createSegmenter,
  type DrawStyle,
  describePlan,
  drawRegions,
  type GpuSegmentation,
  type Segmentation,
  type Segmenter,
  type SegmentOptions,
} from 'webgpu-slic';
import { createRenderer, type Renderer } from 'webgpu-slic/render';
import { create, say } from './dom.js';
import { type Frame, shrink } from './frame.js';
import type { Settings } from './settings.js';

export type HostResult = Segmentation | ClusterMap;

/** Larger stills are drawn smaller. They are segmented and saved at full size. */
const LARGEST_DRAWN = 2048;

/** One method's segmenter, and the canvas that shows it. */
export class Pane {
  readonly figure = create('figure');
  /** The last result whose labels are on the CPU, with what it was made from. */
  private kept: { result: HostResult; frame: Frame; key: string } | undefined;
  private canvas = create('canvas');
  private readonly lattice = create('div', { className: 'lattice' });
  private readonly caption = create('figcaption');
  private gpu: { device: GPUDevice; renderer: Renderer; context: GPUCanvasContext } | undefined;

  private constructor(
    readonly segmenter: Segmenter,
    private readonly onDeviceLost: () => void,
  ) {
    this.figure.append(this.canvas, this.lattice, create('div', { className: 'cursor' }), this.caption);
    this.figure.addEventListener('pointermove', ({ clientX, clientY }) => {
      const { left, top } = this.figure.getBoundingClientRect();
      this.figure.parentElement?.style.setProperty('--focus', `${clientX - left}px ${clientY - top}px`);
    });
  }

  static async open(backend: Settings['backend'], onDeviceLost: () => void): Promise<Pane> {
    let reason: string | undefined;
    const segmenter = await createSegmenter({ backend }).catch((error: Error) => {
      reason = error.message;
      return createSegmenter({ backend: 'cpu' });
    });
    // The rest of the library's message is advice for programmers.
    reason = (reason ?? segmenter.fallbackReason)?.split('. ')[0];
    say('backend', reason && `${reason}. Running on the CPU, which gives the same result.`);
    return new Pane(segmenter, onDeviceLost);
  }

  /** Labels on the CPU, for stills, selecting and saving. */
  async segment(frame: Frame, options: SegmentOptions): Promise<HostResult> {
    const key = JSON.stringify(options);
    if (this.kept?.frame !== frame || this.kept.key !== key) {
      const result = await this.segmenter.segment(this.segmenter.device ? frame.bitmap : frame.pixels, options);
      this.kept = { result, frame, key };
    }
    return this.kept.result;
  }

  draw(frame: Frame, result: HostResult | GpuSegmentation, options: SegmentOptions, style: DrawStyle): void {
    const factor = 'release' in result ? 1 : Math.ceil(Math.max(result.width, result.height) / LARGEST_DRAWN);
    const drawn = factor > 1 ? shrink(result as HostResult, factor) : result;
    const { width, height } = drawn;
    const smaller = factor > 1 ? frame.pixelsAt(width, height) : undefined;
    this.followDevice();
    const { canvas, gpu } = this;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (gpu) gpu.renderer.draw(gpu.context.getCurrentTexture(), drawn, smaller ?? frame.bitmap, style);
    else {
      const { data } = drawRegions(drawn as HostResult, smaller ?? frame.pixels, style);
      canvas.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
    }

    this.caption.textContent = `${options.method} · ${result.count}`;
    this.figure.style.setProperty('--aspect', String(width / height));
    this.figure.classList.toggle('stepping', !result.connected);
    if (!result.connected) this.showLattice(result, options);
  }

  close(): void {
    this.gpu?.renderer.destroy();
    this.gpu = undefined;
    this.segmenter.destroy();
    this.figure.remove();
  }

  private showLattice(result: HostResult, options: SegmentOptions): void {
    const { cellSize, searchSteps } = describePlan(result, options);
    const step = searchSteps[searchSteps.length - 1];
    const pattern = (id: string, size: number, shape: string): string =>
      `<pattern id="${id}${size}" width="${size}" height="${size}" patternUnits="userSpaceOnUse">${shape}</pattern><rect width="100%" height="100%" fill="url(#${id}${size})"/>`;
    const dots = step > 1 ? pattern('dots', step, '<circle cx=".5" cy=".5" r=".5"/>') : '';
    const cells = pattern('cells', cellSize, `<path d="M0 ${cellSize}V0H${cellSize}" fill="none" stroke="#fff"/>`);
    this.lattice.innerHTML = `<svg viewBox="0 0 ${result.width} ${result.height}" aria-hidden="true">${cells}${dots}</svg>`;
    this.caption.textContent = `${options.method} · searches ${step > 1 ? `1 pixel in ${step * step}` : 'every pixel'}`;
  }

  /** A canvas keeps its first kind of context, so a change of device takes a new one. */
  private followDevice(): void {
    const { device } = this.segmenter;
    if (device === this.gpu?.device) return;
    const canvas = create('canvas');
    this.canvas.replaceWith(canvas);
    this.canvas = canvas;
    this.gpu = undefined;
    if (!device) return;
    const context = canvas.getContext('webgpu') as GPUCanvasContext;
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
    this.gpu = { device, context, renderer: createRenderer(device) };
    void device.lost.then(() => {
      if (this.gpu?.device === device) this.onDeviceLost();
    });
  }
}
