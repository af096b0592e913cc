import { toLabelPng, toPicturePng } from '../node/encode-png.js';
import { regionAdjacency } from '../regions/adjacency.js';
import { drawRegions } from '../regions/draw.js';
import { toGeoJSON } from '../regions/geojson.js';
import { toNpy } from '../regions/npy.js';
import { regionStats } from '../regions/stats.js';
import { toSVG } from '../regions/svg.js';
import type { RawImage, Segmentation } from '../types.js';

interface Format {
  suffix: string;
  encode(result: Segmentation, image: RawImage, tolerance: number): Promise<Uint8Array> | Uint8Array | string;
}

function toJson(result: Segmentation, image: RawImage): string {
  const { width, height, count } = result;
  const report = { width, height, count, stats: regionStats(result, image), adjacency: regionAdjacency(result) };
  return JSON.stringify(report, (_key, value) =>
    ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value,
  );
}

export const FORMATS = {
  overlay: { suffix: '.overlay.png', encode: (result, image) => toPicturePng(drawRegions(result, image)) },
  mean: { suffix: '.mean.png', encode: (result, image) => toPicturePng(drawRegions(result, image, { fill: 'mean' })) },
  png: { suffix: '.labels.png', encode: toLabelPng },
  npy: { suffix: '.labels.npy', encode: toNpy },
  svg: { suffix: '.svg', encode: (result, image, tolerance) => toSVG(result, { image, tolerance }) },
  geojson: {
    suffix: '.geojson',
    encode: (result, _image, tolerance) => JSON.stringify(toGeoJSON(result, { tolerance })),
  },
  json: { suffix: '.json', encode: toJson },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
