// What the browser and Node entries both export.
export type { SlicOptions } from './api.js';
export { SlicError, type SlicErrorCode } from './errors.js';
export type { SampleOptions, SegmenterOptions, SegmentOptions } from './options.js';
export { describePlan } from './plan/describe.js';
export type { MethodName } from './plan/methods.js';
export { type Adjacency, edgeIndex, regionAdjacency } from './regions/adjacency.js';
export { boundaryMask } from './regions/boundary.js';
export { drawRegions } from './regions/draw.js';
export { evaluate, type Scores } from './regions/evaluate.js';
export { heatMap, hideRegions } from './regions/explain.js';
export { toGeoJSON } from './regions/geojson.js';
export { buildHierarchy, cutHierarchy, type Hierarchy } from './regions/hierarchy.js';
export { toNpy } from './regions/npy.js';
export { regionAt, regionsAlongStroke, regionsInPolygon } from './regions/pick.js';
export { regionPixels } from './regions/pixels.js';
export { selectionMask, selectionToPolygons, selectionToRle } from './regions/selection.js';
export { type RegionStats, regionStats } from './regions/stats.js';
export type { DrawStyle } from './regions/style.js';
export { toSVG } from './regions/svg.js';
export type { Segmenter } from './segmenter.js';
export type {
  ClusterMap,
  GpuClusters,
  GpuSegmentation,
  ImageSource,
  LabelMap,
  Profile,
  RawImage,
  Segmentation,
} from './types.js';
export { forEachVideoFrame } from './video/frames.js';
