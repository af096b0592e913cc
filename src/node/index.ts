// `webgpu-slic/node`: image files.
export { toLabelPng, toPicturePng } from './encode-png.js';
export { type ReadOptions, readImage } from './read-image.js';
