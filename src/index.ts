import { type CreateSegmenter, makeCreateSegmenter } from './api/segmenter.js';
import { makeSlic, type Slic } from './api/slic.js';
import { makeSplitRegions, type SplitRegions } from './api/split-regions.js';
import { makeToRawImage, type ToRawImage } from './api/to-raw-image.js';
import { browserPlatform } from './base/platform.js';

export * from './exports.js';

/** Segments one image. The device and pipelines are kept for the next call. */
export const slic: Slic = /* @__PURE__ */ makeSlic(browserPlatform);
/** A segmenter of your own, for video, batches and GPU buffers. */
export const createSegmenter: CreateSegmenter = /* @__PURE__ */ makeCreateSegmenter(browserPlatform);
/** The pixels that `slic` takes from a source. */
export const toRawImage: ToRawImage = /* @__PURE__ */ makeToRawImage(browserPlatform);
/** Divides the chosen regions, and leaves the others as they are. */
export const splitRegions: SplitRegions = /* @__PURE__ */ makeSplitRegions(slic);
