// The package's entry under the `node` export condition.

import { type CreateSegmenter, makeCreateSegmenter } from './api/segmenter.js';
import { makeSlic, type Slic } from './api/slic.js';
import { makeSplitRegions, type SplitRegions } from './api/split-regions.js';
import { makeToRawImage, type ToRawImage } from './api/to-raw-image.js';
import { nodePlatform } from './node/platform.js';

export * from './exports.js';

export const slic: Slic = /* @__PURE__ */ makeSlic(nodePlatform);
export const createSegmenter: CreateSegmenter = /* @__PURE__ */ makeCreateSegmenter(nodePlatform);
export const toRawImage: ToRawImage = /* @__PURE__ */ makeToRawImage(nodePlatform);
export const splitRegions: SplitRegions = /* @__PURE__ */ makeSplitRegions(slic);
