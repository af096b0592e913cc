// The package's entry under the `node` export condition.
import { type CreateSegmenter, makeCreateSegmenter, makeSlic, type Slic } from './api/slic.js';
import { nodePlatform } from './node/platform.js';

export * from './exports.js';

export const slic: Slic = /* @__PURE__ */ makeSlic(nodePlatform);
export const createSegmenter: CreateSegmenter = /* @__PURE__ */ makeCreateSegmenter(nodePlatform);
