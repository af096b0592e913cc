// `webgpu-slic/node`: image files.
export { toLabelPng, toPicturePng } from './encode-png.js';
export { readImage } from './read-image.js';
