import { checkFlag, checkInteger, checkOptions, complaint } from '../base/errors.js';
import type { LabelMap, Ring } from '../base/types.js';
import { checkLabelMap, type Selection, selectionFlags } from '../regions/check.js';
import type { PolygonOptions } from '../regions/polygons/tracer.js';
import { type CocoRle, selectionToRle } from '../regions/selection.js';
import { regionStats } from '../regions/stats.js';
import { selectionToPolygons } from './geojson.js';

export interface CocoOptions extends Pick<PolygonOptions, 'tolerance'> {
  /** Unique in the data set, and from 1: COCO's scorer takes 0 for "no match". */
  id: number;
  imageId: number;
  categoryId: number;
  /** Many objects as one, which COCO writes as run lengths. */
  isCrowd?: boolean | undefined;
}

/** An entry of a COCO file's `annotations`. */
export interface CocoAnnotation {
  id: number;
  image_id: number;
  category_id: number;
  /** A flat x, y list for each part; run lengths for a crowd. */
  segmentation: number[][] | CocoRle<number[]>;
  /** In pixels. */
  area: number;
  bbox: [x: number, y: number, width: number, height: number];
  iscrowd: 0 | 1;
}

/** COCO's polygons have no holes, so the outline goes to each by a cut of no width, round it, and back. */
function withHolesCutIn([outer, ...holes]: Ring[]): number[] {
  const detours = outer.slice(1).map((corner): Ring[] => [[corner]]);
  for (const hole of holes) {
    const distanceTo = (at: number): number =>
      (outer[at + 1][0] - hole[0][0]) ** 2 + (outer[at + 1][1] - hole[0][1]) ** 2;
    let nearest = 0;
    for (let at = 1; at < detours.length; at++) if (distanceTo(at) < distanceTo(nearest)) nearest = at;
    detours[nearest].push(hole, [outer[nearest + 1]]);
  }
  return detours.flat(3);
}

/** The selection as one object. `area` and `bbox` are those of its pixels, whatever the tolerance. */
export function toCocoAnnotation(result: LabelMap, regions: Selection, options: CocoOptions): CocoAnnotation {
  checkLabelMap(result, 'toCocoAnnotation');
  checkOptions(options, { id: null, imageId: null, categoryId: null, isCrowd: checkFlag, tolerance: null });
  const ids = {
    id: checkInteger('id', options.id, 1),
    image_id: checkInteger('imageId', options.imageId, 0),
    category_id: checkInteger('categoryId', options.categoryId, 0),
  };
  const flags = selectionFlags(result, regions);
  const { areas, bounds } = regionStats(result);
  const chosen = [...flags.keys()].filter((label) => flags[label] && areas[label]);
  if (chosen.length === 0) throw new RangeError(complaint('regions', 'at least one region', chosen));
  const [left, top, right, bottom] = [Math.min, Math.min, Math.max, Math.max].map((pick, side) =>
    chosen.map((label) => bounds[4 * label + side]).reduce((one, other) => pick(one, other)),
  );
  const { isCrowd, tolerance } = options;
  return {
    ...ids,
    segmentation: isCrowd
      ? selectionToRle(result, chosen, { compressed: false })
      : selectionToPolygons(result, chosen, { tolerance }).coordinates.map(withHolesCutIn),
    area: chosen.reduce((sum, label) => sum + areas[label], 0),
    bbox: [left, top, right - left, bottom - top],
    iscrowd: isCrowd ? 1 : 0,
  };
}
