import { type DrawStyle, drawRegions, type LabelMap } from 'webgpu-slic';
import { createRenderer, type Renderer } from 'webgpu-slic/render';
import { create } from '../dom.js';
import type { Frame } from '../frame.js';
import type { Sight } from './layer.js';

/** The canvas on which the library draws: on the segmenter's device if it has one, else on the CPU. */
export class RegionCanvas {
  canvas = create('canvas');
  private gpu: { device: GPUDevice; renderer: Renderer; context: GPUCanvasContext } | undefined;

  draw(device: GPUDevice | undefined, result: LabelMap, frame: Frame, sight: Sight, given: DrawStyle): void {
    this.useDevice(device);
    const { canvas, gpu } = this;
    const { width, height } = sight;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const style = { ...given, ...sight, lineWidth: Math.max(0.75 * devicePixelRatio, 1) };
    if (gpu) gpu.renderer.draw(gpu.context.getCurrentTexture(), result, frame.image, style);
    else
      canvas.getContext('2d')?.putImageData(new ImageData(drawRegions(result, frame.image, style).data, width), 0, 0);
  }

  /** A canvas keeps its first kind of context, so a change of device takes a new one. */
  useDevice(device: GPUDevice | undefined): void {
    if (device === this.gpu?.device) return;
    this.gpu?.renderer.destroy();
    this.gpu = undefined;
    const canvas = create('canvas');
    this.canvas.replaceWith(canvas);
    this.canvas = canvas;
    if (!device) return;
    const context = canvas.getContext('webgpu') as GPUCanvasContext;
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'premultiplied' });
    this.gpu = { device, context, renderer: createRenderer(device) };
  }
}
