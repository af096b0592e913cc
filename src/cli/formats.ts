import type { SampleOptions } from '../base/options.js';
import type { RawImage, Segmentation } from '../base/types.js';
import { toGeoJSON } from '../formats/geojson.js';
import { toNpy } from '../formats/npy.js';
import { toSVG } from '../formats/svg.js';
import { toLabelPng, toPicturePng } from '../node/encode-png.js';
import { regionAdjacency } from '../regions/adjacency.js';
import { regionStats } from '../regions/stats.js';
import { drawRegions } from '../render/draw.js';
import { MAX_LINE_WIDTH } from '../render/view.js';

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

/** About one pixel once the image is fitted to a window of 1,000, but no more than a sixth of a region's side. */
function legibleLineWidth({ width, height, count }: Segmentation): number {
  const wanted = Math.min(Math.max(width, height) / 1000, Math.sqrt((width * height) / count) / 6, MAX_LINE_WIDTH);
  return Math.max(Math.round(wanted), 1);
}

export const FORMATS = {
  overlay: {
    suffix: '.overlay.png',
    encode: (result, image, { samples }) =>
      toPicturePng(drawRegions(result, image, { ...samples, lineWidth: legibleLineWidth(result) })),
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
