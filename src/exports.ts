// What the browser and Node entries both export.

export type { Segmenter } from './api/segmenter.js';
export type { SlicOptions } from './api/slic.js';
export { SlicError, type SlicErrorCode } from './base/errors.js';
export type {
  MethodName,
  SampleOptions,
  SegmenterOptions,
  SegmentOptions,
  StepName,
  TileOptions,
} from './base/options.js';
export type {
  ClusterMap,
  Crs,
  GeoTransform,
  GpuClusters,
  GpuSegmentation,
  ImageSource,
  LabelMap,
  LabelWindow,
  Profile,
  RawImage,
  Segmentation,
  TiledSegmentation,
  WindowSource,
} from './base/types.js';
export { type CocoAnnotation, toCocoAnnotation } from './formats/coco.js';
export { geoJSONChunks, selectionToPolygons, toGeoJSON } from './formats/geojson.js';
export { toNpy } from './formats/npy.js';
export { svgChunks, toSVG } from './formats/svg.js';
export { describePlan } from './plan/describe.js';
export { type Adjacency, edgeIndex, regionAdjacency } from './regions/adjacency.js';
export { boundaryMask } from './regions/boundary.js';
export type { ObjectMarks } from './regions/cut-out/marks.js';
export { selectObject } from './regions/cut-out/select-object.js';
export { evaluate, type Scores } from './regions/evaluate.js';
export { heatMap, hideRegions } from './regions/explain.js';
export { buildHierarchy, cutHierarchy, type Hierarchy } from './regions/hierarchy.js';
export { joinRegions } from './regions/join.js';
export { regionAt, regionsAlongStroke, regionsInMask, regionsInPolygon } from './regions/pick.js';
export { regionPixels } from './regions/pixels.js';
export { selectionMask, selectionToRle } from './regions/selection.js';
export { type RegionStats, regionStats } from './regions/stats.js';
export { drawRegions } from './render/draw.js';
export type { DrawStyle } from './render/style.js';
export { forEachVideoFrame } from './video/frames.js';
