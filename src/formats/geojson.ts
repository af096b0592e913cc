import type { Ring } from '../base/types.js';
import type { ConnectedMap } from '../regions/check.js';
import { type PolygonOptions, tracePolygons } from '../regions/polygons.js';

export interface RegionFeature {
  type: 'Feature';
  properties: { label: number };
  geometry: { type: 'Polygon'; coordinates: Ring[] };
}

/** One Polygon per label, with its holes, on pixel corners. Masked pixels lie in none. */
export function toGeoJSON(
  result: ConnectedMap,
  options: PolygonOptions = {},
): { type: 'FeatureCollection'; features: RegionFeature[] } {
  const features = tracePolygons(result, options).map(
    (coordinates, label): RegionFeature => ({
      type: 'Feature',
      properties: { label },
      geometry: { type: 'Polygon', coordinates },
    }),
  );
  return { type: 'FeatureCollection', features: features.filter(({ geometry }) => geometry.coordinates.length > 0) };
}
