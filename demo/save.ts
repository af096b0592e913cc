// Each file is made from what was there at the click. Only its encoding goes on afterwards.

import { toNpy } from 'webgpu-slic';
import type { Cutout } from './cutout/cutout.js';
import { paintOutline } from './cutout/outline.js';
import { create, onClick, say } from './dom.js';
import type { Frame } from './frame.js';
import type { Rectangle } from './geometry.js';
import PngWorker from './png-worker.js?worker&inline';
import type { Stage } from './stage.js';
import type { Sight } from './view/layer.js';

/** Long enough for any browser to have begun the download. */
const URL_LIFE_MS = 60_000;

function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  create('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

function toPng(canvas: OffscreenCanvas): Promise<Blob> {
  const bitmap = canvas.transferToImageBitmap();
  const worker = new PngWorker();
  return new Promise<Blob>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
    worker.postMessage(bitmap, [bitmap]);
  }).finally(() => worker.terminate());
}

function maskOf(cutout: Cutout, frame: Frame): Promise<Blob> {
  const context = paintOutline(cutout.selection.outline, frame);
  context.globalCompositeOperation = 'destination-over';
  context.fillStyle = '#000';
  context.fillRect(0, 0, frame.width, frame.height);
  return toPng(context.canvas);
}

function objectOf(cutout: Cutout, frame: Frame): Promise<Blob> {
  const context = paintOutline(cutout.selection.outline, frame);
  context.globalCompositeOperation = 'source-in';
  context.drawImage(frame.bitmap, 0, 0);
  return toPng(context.canvas);
}

/** The part of a pane that the picture covers. */
function coveredPart({ width, height, viewport }: Sight): Rectangle {
  const [x, y] = [viewport.x, viewport.y].map((start) => Math.max(Math.round((-start * width) / viewport.width), 0));
  return { x, y, width: Math.max(width - 2 * x, 1), height: Math.max(height - 2 * y, 1) };
}

/** The panes side by side, as they are on screen. */
function screenOf(stage: Stage): Promise<Blob> {
  const layers = stage.panes.map((pane) => pane.layersToRead());
  stage.draw();
  const { x, y, width, height } = coveredPart(stage.panes[0].sight);
  const canvas = new OffscreenCanvas(width * layers.length, height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  for (const [index, canvases] of layers.entries())
    for (const layer of canvases) context.drawImage(layer, x, y, width, height, index * width, 0, width, height);
  return toPng(canvas);
}

export function watchSaving(stage: Stage, cutout: Cutout): void {
  const offer = (id: string, name: string, make: (frame: Frame) => Promise<Blob> | undefined): void =>
    onClick(id, async () => {
      const frame = stage.panes[0]?.run?.frame ?? stage.frame;
      const finishSave = cutout.beginSave();
      try {
        const file = frame && (await make(frame));
        if (!file) return say('work', 'There is nothing to save yet.');
        download(name, file);
        if (id === 'save-mask' || id === 'save-cutout') finishSave();
      } catch (error) {
        say('work', `${name} could not be saved (${(error as Error).message}).`);
      }
    });
  offer('save-mask', 'mask.png', (frame) => maskOf(cutout, frame));
  offer('save-cutout', 'cutout.png', (frame) => objectOf(cutout, frame));
  offer('save-picture', 'superpixels.png', () => screenOf(stage));
  offer('save-labels', 'labels.npy', () => {
    const run = stage.panes[0].run;
    return run && Promise.resolve(new Blob([toNpy(run.stepView?.labels ?? run.result)]));
  });
}
