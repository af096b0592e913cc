// What the browser and Node entries both export.
export type { SlicOptions } from './api.js';
export { SlicError, type SlicErrorCode } from './errors.js';
export type { SegmenterOptions, SegmentOptions } from './options.js';
export type { MethodName } from './plan/methods.js';
export type { Segmenter } from './segmenter.js';
export type { ClusterMap, GpuClusters, GpuSegmentation, ImageSource, LabelMap, Profile, RawImage, Segmentation } from './types.js';
