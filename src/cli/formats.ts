import type { SampleOptions } from '../base/options.js';
import type { RawImage, Segmentation } from '../base/types.js';
import { toGeoJSON } from '../formats/geojson.js';
import { toNpy } from '../formats/npy.js';
import { toSVG } from '../formats/svg.js';
import { toLabelPng, toPicturePng } from '../node/encode-png.js';
import { regionAdjacency } from '../regions/adjacency.js';
import { regionStats } from '../regions/stats.js';
import { drawRegions } from '../render/draw.js';

interface Settings {
  tolerance: number;
  /** As the segmenter had them, so that drawings are scaled alike. */
  samples: SampleOptions;
}

interface Format {
  suffix: string;
  encode(result: Segmentation, image: RawImage, settings: Settings): Promise<Uint8Array> | Uint8Array | string;
}

function toJson(result: Segmentation, image: RawImage): string {
  const { width, height, count } = result;
  const report = { width, height, count, stats: regionStats(result, image), adjacency: regionAdjacency(result) };
  return JSON.stringify(report, (_key, value) =>
    ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value,
  );
}

export const FORMATS = {
  overlay: {
    suffix: '.overlay.png',
    encode: (result, image, { samples }) => toPicturePng(drawRegions(result, image, samples)),
  },
  mean: {
    suffix: '.mean.png',
    encode: (result, image, { samples }) => toPicturePng(drawRegions(result, image, { ...samples, fill: 'mean' })),
  },
  png: { suffix: '.labels.png', encode: toLabelPng },
  npy: { suffix: '.labels.npy', encode: toNpy },
  svg: {
    suffix: '.svg',
    encode: (result, image, { samples, tolerance }) => toSVG(result, { ...samples, image, tolerance }),
  },
  geojson: {
    suffix: '.geojson',
    encode: (result, _image, { tolerance }) => JSON.stringify(toGeoJSON(result, { tolerance })),
  },
  json: { suffix: '.json', encode: toJson },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
