import { type Check, checkLength, checkOptions, checkType } from '../base/errors.js';
import type { Crs, LabelMap, Ring } from '../base/types.js';
import { type ConnectedMap, checkLabelMap, type ReadyImage, type Selection, selectionFlags } from '../regions/check.js';
import { type FlatPolygon, type PolygonOptions, PolygonTracer, polygonChecks } from '../regions/polygons/tracer.js';
import { signedPixelArea } from '../regions/polygons/transform.js';
import { allRows, type MapSize } from '../regions/rows.js';
import { mapLabels } from '../regions/runs.js';
import { splitIntoPieces } from '../regions/split.js';
import { checkCrs, crsMember, type NamedCrs } from './crs.js';
import { chunksOf, PolygonEncoder, type WindowedMap } from './polygon-text.js';

export interface GeometryOptions extends PolygonOptions {
  /** The system that `transform` leads to. It is only named: nothing is reprojected. */
  crs?: Crs | undefined;
}

export interface GeoJsonOptions extends GeometryOptions {
  /** Gives each feature the means of this image's channels. */
  image?: ReadyImage | undefined;
  /** For each channel, what follows `mean_` in its field's name. Default: 1, 2 and so on. */
  bandNames?: readonly (string | number)[] | undefined;
}

export interface RegionProperties {
  label: number;
  /** With a transform or an image. */
  pixels?: number;
  /** That of the pixels, in the square of the coordinates' unit. With a transform or an image. */
  area?: number;
  /** With an image, in its own units. */
  [band: `mean_${string}`]: number;
}

export interface RegionFeature {
  type: 'Feature';
  properties: RegionProperties;
  geometry: { type: 'Polygon'; coordinates: Ring[] };
}

function checkBandNames(name: string, value: unknown): void {
  const isList = Array.isArray(value) && value.every((band) => typeof band === 'string' || typeof band === 'number');
  checkType(name, value, isList && new Set(value.map(String)).size === value.length, 'a list of different names');
}

function checkGeometryOptions(options: GeometryOptions, others: Record<string, Check | null> = {}): void {
  checkOptions(options, { ...polygonChecks(), crs: checkCrs, ...others });
  if (options.crs) checkType('transform', options.transform, !!options.transform, 'given with a crs');
}

function checkGeoJsonOptions(options: GeoJsonOptions): void {
  checkGeometryOptions(options, { image: null, bandNames: checkBandNames });
}

/** A feature's fields, in any format. */
export function propertiesOf(
  { label, pixels, means }: FlatPolygon,
  { transform, bandNames }: Pick<GeoJsonOptions, 'transform' | 'bandNames'>,
): RegionProperties {
  if (bandNames) checkLength('bandNames', bandNames, means.length, 'one per channel of the image');
  if (!transform && means.length === 0) return { label };
  const area = transform ? pixels * Math.abs(signedPixelArea(transform)) : pixels;
  const properties: RegionProperties = { label, pixels, area };
  for (let band = 0; band < means.length; band++) properties[`mean_${bandNames?.[band] ?? band + 1}`] = means[band];
  return properties;
}

function ringsOf({ xy, ends }: FlatPolygon): Ring[] {
  const rings: Ring[] = [];
  for (let point = 0; rings.length < ends.length; ) {
    const ring: Ring = [];
    for (; point < ends[rings.length]; point++) ring.push([xy[2 * point], xy[2 * point + 1]]);
    rings.push(ring);
  }
  return rings;
}

/** One Polygon per label, with its holes. Masked pixels lie in none. */
export function toGeoJSON(
  result: ConnectedMap,
  options: GeoJsonOptions = {},
): { type: 'FeatureCollection'; crs?: NamedCrs; features: RegionFeature[] } {
  checkLabelMap(result, 'toGeoJSON');
  checkGeoJsonOptions(options);
  const features = Array.from(
    new PolygonTracer(result, options).add(allRows(result, options.image)),
    (polygon): RegionFeature => ({
      type: 'Feature',
      properties: propertiesOf(polygon, options),
      geometry: { type: 'Polygon', coordinates: ringsOf(polygon) },
    }),
  );
  return { type: 'FeatureCollection', ...crsMember(options.crs), features };
}

/** The means are those of the windows' images. */
export function geoJsonEncoder(size: MapSize, options: Omit<GeoJsonOptions, 'image'>): PolygonEncoder {
  checkGeoJsonOptions(options);
  const footer = ']}';
  const empty = JSON.stringify({ type: 'FeatureCollection', ...crsMember(options.crs), features: [] });
  return new PolygonEncoder(new PolygonTracer(size, options), {
    header: () => empty.slice(0, -footer.length),
    before: (polygon) =>
      `{"type":"Feature","properties":${JSON.stringify(propertiesOf(polygon, options))},"geometry":{"type":"Polygon","coordinates":[[[`,
    betweenPoints: '],[',
    betweenRings: ']],[[',
    after: ']]]}}',
    betweenPolygons: ',',
    footer,
    repeatsFirstPoint: true,
  });
}

/** The JSON text of `toGeoJSON` in short pieces. From windows, each feature comes once its region has ended. */
export function geoJSONChunks(result: ConnectedMap, options?: GeoJsonOptions): Generator<string>;
export function geoJSONChunks(result: WindowedMap, options?: Omit<GeoJsonOptions, 'image'>): AsyncGenerator<string>;
export function geoJSONChunks(
  result: ConnectedMap | WindowedMap,
  options: GeoJsonOptions = {},
): Generator<string> | AsyncGenerator<string> {
  return chunksOf('geoJSONChunks', result, options?.image, () => geoJsonEncoder(result, options));
}

/** The outline of the selection as a GeoJSON geometry, with one polygon per connected part. */
export function selectionToPolygons(
  result: LabelMap,
  regions: Selection,
  options: GeometryOptions = {},
): { type: 'MultiPolygon'; crs?: NamedCrs; coordinates: Ring[][] } {
  checkLabelMap(result, 'selectionToPolygons');
  checkGeometryOptions(options);
  const sides = Int32Array.from(selectionFlags(result, regions), (flag) => flag - 1);
  const inside = mapLabels(result, sides, -1, new Int32Array(result.labels.length));
  const parts = splitIntoPieces(inside, result);
  const coordinates = Array.from(new PolygonTracer(parts, options).add(allRows(parts)), ringsOf);
  return { type: 'MultiPolygon', ...crsMember(options.crs), coordinates };
}
