// `webgpu-slic/node`: image files.
export { toLabelPng, toPicturePng } from './encode-png.js';
export { openImage, readHeader, readImage } from './read-image.js';
export type * from './types.js';
