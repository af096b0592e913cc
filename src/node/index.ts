// `webgpu-slic/node`: image files.
export { toLabelPng, toPicturePng } from './encode-png.js';
export { openImage, readHeader, readImage } from './read-image.js';
export type {
  Affine,
  FileImage,
  Georeferencing,
  GeoTags,
  ImageHeader,
  OpenImage,
  ReadOptions,
  Unrectified,
} from './types.js';
