import type { RawImage, Segmenter } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
import astronaut from '../demo/photos/astronaut.jpg?inline';
import cat from '../demo/photos/cat.jpg?inline';
import coffee from '../demo/photos/coffee.jpg?inline';
import type { Peer } from './peers.js';
import type { Cell } from './table.js';

/** What every section of the benchmark is given. */
export interface Setting {
  photos: RawImage[];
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

export const ratio = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)}x`;
