import { checkType } from '../base/errors.js';
import { type ConnectedMap, checkLabelMap, type ReadyImage } from '../regions/check.js';
import type { FlatPolygon, PolygonTracer } from '../regions/polygons/tracer.js';
import { allRows, type LabelRows, type MapSize } from '../regions/rows.js';

/** Labels that come as windows of whole rows, from the top, as those of `segmentTiles` do. */
export interface WindowedMap extends MapSize {
  windows(): AsyncIterable<LabelRows> | Iterable<LabelRows>;
}

/** How a format writes polygons. A point is its x, a comma and its y. */
export interface PolygonSyntax {
  /** Given the first window. */
  header(rows: LabelRows): string;
  /** The rows whose image gives the means. */
  prepare?(rows: LabelRows): LabelRows;
  before(polygon: FlatPolygon): string;
  betweenPoints: string;
  betweenRings: string;
  after: string;
  betweenPolygons: string;
  footer: string;
  /** Whether a ring's last point, which repeats the first, is written. */
  repeatsFirstPoint: boolean;
}

const CHUNK_LENGTH = 2 ** 16;

/** Makes a text file of a map that comes as windows of rows, from the top. */
export class PolygonEncoder {
  private separator = '';

  constructor(
    private readonly tracer: PolygonTracer,
    private readonly syntax: PolygonSyntax,
  ) {}

  /** The text that these rows complete, to be read before the next. The first rows begin the file, and the last end it. */
  *add(rows: LabelRows): Generator<string> {
    const { tracer, syntax } = this;
    const { betweenPoints, betweenRings } = syntax;
    const polygons = tracer.add(syntax.prepare?.(rows) ?? rows);
    let text = rows.top === 0 ? syntax.header(rows) : '';
    for (const polygon of polygons) {
      const { xy, ends } = polygon;
      text += this.separator + syntax.before(polygon);
      this.separator = syntax.betweenPolygons;
      for (let ring = 0, start = 0; ring < ends.length; start = ends[ring++]) {
        const end = ends[ring] - +!syntax.repeatsFirstPoint;
        for (let point = start; point < end; point++) {
          text += `${point > start ? betweenPoints : ring > 0 ? betweenRings : ''}${xy[2 * point]},${xy[2 * point + 1]}`;
          if (text.length < CHUNK_LENGTH) continue;
          yield text;
          text = '';
        }
      }
      text += syntax.after;
    }
    if (tracer.cursor.isDone) text += syntax.footer;
    if (text) yield text;
  }

  async *addAll(map: WindowedMap): AsyncGenerator<string> {
    for await (const rows of map.windows()) yield* this.add(rows);
    this.tracer.cursor.checkDone();
  }
}

/** The chunks of a result in memory, or those of windows as they come. `purpose` names the caller. */
export function chunksOf(
  purpose: string,
  result: ConnectedMap | WindowedMap,
  image: ReadyImage | undefined,
  makeEncoder: () => PolygonEncoder,
): Generator<string> | AsyncGenerator<string> {
  if (typeof (result as WindowedMap)?.windows === 'function') {
    checkType('image', image, image === undefined, 'left out, since windows bring their own pixels');
    return makeEncoder().addAll(result as WindowedMap);
  }
  checkLabelMap(result as ConnectedMap, purpose);
  return makeEncoder().add(allRows(result as ConnectedMap, image));
}
