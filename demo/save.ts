import { type DrawStyle, drawRegions, type LabelMap, selectionMask, toNpy } from 'webgpu-slic';
import { create } from './dom.js';

export interface Scene {
  result: LabelMap;
  pixels: ImageData;
  style: DrawStyle;
  selected: Set<number>;
}

/** Long enough for any browser to have begun the download. */
const URL_LIFE_MS = 60_000;

function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  create('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

async function downloadPng(
  name: string,
  data: Uint8ClampedArray<ArrayBuffer>,
  { width, height }: LabelMap,
): Promise<void> {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
  download(name, await canvas.convertToBlob());
}

/** By the id of its button. */
export const SAVERS: Record<string, (scene: Scene) => Promise<void> | void> = {
  'save-mask': ({ result, pixels, selected }) => {
    const mask = selectionMask(result, selected);
    return downloadPng(
      'mask.png',
      pixels.data.map((_, at) => (at % 4 === 3 ? 255 : 255 * mask[at >> 2])),
      result,
    );
  },
  'save-cutout': ({ result, pixels, selected }) => {
    const mask = selectionMask(result, selected);
    return downloadPng(
      'cutout.png',
      pixels.data.map((value, at) => value * mask[at >> 2]),
      result,
    );
  },
  'save-picture': ({ result, pixels, style }) =>
    downloadPng('superpixels.png', drawRegions(result, pixels, style).data, result),
  'save-labels': ({ result }) => download('labels.npy', new Blob([toNpy(result)])),
};
