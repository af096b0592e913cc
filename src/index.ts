import { type CreateSegmenter, makeCreateSegmenter, makeSlic, type Slic } from './api/slic.js';
import { browserPlatform } from './base/platform.js';

export * from './exports.js';

/** Segments one image. The device and pipelines are kept for the next call. */
export const slic: Slic = /* @__PURE__ */ makeSlic(browserPlatform);
/** A segmenter of your own, for video, batches and GPU buffers. */
export const createSegmenter: CreateSegmenter = /* @__PURE__ */ makeCreateSegmenter(browserPlatform);
