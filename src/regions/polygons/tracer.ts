import { type Check, checkNumber } from '../../base/errors.js';
import { refuseVolume } from '../../base/options.js';
import type { GeoTransform } from '../../base/types.js';
import { checkConnected, checkImageOf } from '../check.js';
import { type LabelRows, type MapSize, RowCursor } from '../rows.js';
import { CornerGrid } from './corner-grid.js';
import { OpenRegions, RegionRuns } from './open-regions.js';
import { Rings, RingWalker } from './rings.js';
import { Simplifier } from './simplify.js';
import { checkTransform, PIXEL_CORNERS, placeRing } from './transform.js';

export interface PolygonOptions {
  /** How far, in pixels, a simplified outline may stray. Default 0: the exact pixel edges. */
  tolerance?: number | undefined;
  /** From pixel corners to the map. Default: the corners as they are. */
  transform?: GeoTransform | undefined;
}

export const polygonChecks = (): Record<keyof PolygonOptions, Check> => ({
  tolerance: (name, value) => checkNumber(name, value, 0, Infinity),
  transform: checkTransform,
});

/** A region's outline, laid out as FlatGeobuf has it. */
export interface FlatPolygon {
  label: number;
  pixels: number;
  /** Of each channel; empty without an image. */
  means: number[];
  /** The outer ring's points, anticlockwise when y points up, and then each hole's, clockwise. Rings are closed. */
  xy: Float64Array;
  /** For each ring, how many points there are up to its end. */
  ends: Uint32Array;
}

/** The regions that ended in one window. */
interface Ended {
  labels: Int32Array;
  pixels: Float64Array;
  means: Float64Array;
  /** Where each region's rings begin, and where the last one's end. */
  ringOffsets: Int32Array;
  rings: Rings;
}

function* polygonsOf(ended: Ended, transform: GeoTransform): Generator<FlatPolygon> {
  const { labels, pixels, ringOffsets } = ended;
  const [points, ranges] = [ended.rings.points.values, ended.rings.ranges.values];
  const channels = ended.means.length / labels.length;
  for (let region = 0; region < labels.length; region++) {
    const ends = new Uint32Array(ringOffsets[region + 1] - ringOffsets[region]);
    const first = 2 * ringOffsets[region];
    let length = 0;
    for (let ring = 0; ring < ends.length; ring++) {
      length += ranges[first + 2 * ring + 1] - ranges[first + 2 * ring];
      ends[ring] = length / 2;
    }
    const xy = new Float64Array(length);
    for (let ring = 0; ring < ends.length; ring++) {
      const corners = points.subarray(ranges[first + 2 * ring], ranges[first + 2 * ring + 1]);
      placeRing(corners, transform, xy, 2 * ends[ring] - corners.length);
    }
    const means: number[] = [];
    for (let channel = 0; channel < channels; channel++) means.push(ended.means[region * channels + channel]);
    yield { label: labels[region], pixels: pixels[region], means, xy, ends };
  }
}

/** Traces a map that comes as windows of rows, from the top. It keeps only what the regions still open need. */
export class PolygonTracer {
  readonly cursor: RowCursor;
  private readonly open: OpenRegions;
  private readonly runs = new RegionRuns();
  private readonly walker = new RingWalker();
  private readonly simplifier: Simplifier | undefined;
  private readonly transform: GeoTransform;

  /** The caller checks the options, with `polygonChecks`. */
  constructor(size: MapSize & { connected?: boolean }, { tolerance = 0, transform = PIXEL_CORNERS }: PolygonOptions) {
    refuseVolume(size, 'Tracing polygons');
    checkConnected(size);
    this.cursor = new RowCursor(size);
    this.open = new OpenRegions(size.count);
    this.transform = transform;
    // Once turned, a junction is rounded off its neighbour's straight edge, unless that has a point there too.
    const isTurned = transform[2] !== 0 || transform[4] !== 0;
    if (tolerance > 0 || isTurned) this.simplifier = new Simplifier(new CornerGrid(size.width, size.height), tolerance);
  }

  /** Gives the regions that are now known to have ended, by rising label. The window is not needed afterwards. */
  add(rows: LabelRows): Generator<FlatPolygon> {
    const { cursor, open, simplifier } = this;
    const window = cursor.next(rows);
    open.add(window, rows.image === undefined ? undefined : checkImageOf(window, rows.image));
    simplifier?.grid.add(window, open.top);
    const ended = this.trace(open.closeAbove(cursor.isDone ? Infinity : window.top + window.height - 1));
    return polygonsOf({ ...ended, rings: simplifier?.simplify(ended.rings) ?? ended.rings }, this.transform);
  }

  private trace(labels: Int32Array): Ended {
    const { open, runs } = this;
    const { moments } = open;
    const channels = moments?.channels ?? 0;
    const pixels = new Float64Array(labels.length);
    const means = new Float64Array(labels.length * channels);
    const ringOffsets = new Int32Array(labels.length + 1);
    const rings = new Rings();
    for (let region = 0; region < labels.length; region++) {
      const slot = open.take(labels[region], runs);
      const sides = runs.sides.values;
      for (let side = 0; side < runs.sides.length; side += 2) pixels[region] += sides[side + 1] - sides[side];
      for (let channel = 0; moments && channel < channels; channel++)
        means[region * channels + channel] = moments.mean(slot, channel, pixels[region]);
      this.walker.walk(labels[region], runs, rings);
      ringOffsets[region + 1] = rings.count;
    }
    return { labels, pixels, means, ringOffsets, rings };
  }
}
