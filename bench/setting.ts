import sharp from 'sharp';
import type { RawImage, Segmenter } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
import { mosaic } from '../demo/measure.js';
import astronaut from '../demo/photos/astronaut.jpg?inline';
import cat from '../demo/photos/cat.jpg?inline';
import coffee from '../demo/photos/coffee.jpg?inline';
import type { Peer } from './peers.js';
import type { Cell } from './table.js';

/** What every section of the benchmark is given. */
export interface Setting {
  photos: RawImage[];
  /** Opaque RGBA pictures of a size, for the figures that depend on what a picture shows. */
  scenes(width: number, height: number): Promise<RawImage[]>;
  /** Each `FILE` or `FILE,TRUTH`. */
  volumeFiles: string[];
  /** On one thread. */
  cpu: Segmenter;
  /** Any adapter; `hardware` says whether its times are GPU figures. */
  gpu: Segmenter | undefined;
  hardware: boolean;
  externalPeers: Peer[];
  /** For scratch files. */
  folder: string;
  report(title: string, header: string[], rows: Cell[][]): void;
}

export type Section = (setting: Setting) => Promise<void>;

export function loadPhotos(): Promise<RawImage[]> {
  return Promise.all([coffee, cat, astronaut].map((url) => readImage(Buffer.from(url.split(',')[1], 'base64'))));
}

/** Each of the files, scaled and cropped to the size; with none, a mosaic of the demo's photos. */
export async function loadScenes(files: string[], width: number, height: number): Promise<RawImage[]> {
  if (files.length === 0) return [mosaic(await loadPhotos(), width, height)];
  const load = (file: string): Promise<Buffer> =>
    sharp(file).resize(width, height).toColourspace('srgb').removeAlpha().ensureAlpha().raw().toBuffer();
  return Promise.all(files.map(async (file) => ({ data: await load(file), width, height })));
}

export const ratio = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)}x`;
