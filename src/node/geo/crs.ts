// Between a coordinate system and GeoTIFF's keys.

import type { Crs } from '../../base/types.js';
import type { GeoTags } from '../types.js';
import { type GeoKeys, KEY, keysOf, MODEL, RASTER, tagsOf, USER_DEFINED } from './keys.js';
import { citedName, geographicWkt, projectedWkt } from './wkt.js';

/** Starts a citation that holds well-known text. ArcGIS and GDAL write one for what the keys cannot express. */
const WKT_CITATION = 'ESRI PE String = ';

const CITATIONS = [KEY.projectedCitation, KEY.citation, KEY.geographicCitation];

/** Nothing if the text is not well-known text. */
export function crsOfWkt(text: string): Crs | undefined {
  const wkt = text.trim();
  const name = /^\w+\s*\[\s*"([^"]*)"/.exec(wkt)?.[1];
  if (name === undefined) return undefined;
  // Only the outermost element's own code, which comes last.
  const code = /(?:AUTHORITY|ID)\[\s*"EPSG",\s*"?(\d+)"?\s*\]\s*\]$/.exec(wkt)?.[1];
  return code ? { epsg: Number(code), name, wkt } : { name, wkt };
}

function isProjected(keys: GeoKeys): boolean {
  const model = keys.number(KEY.modelType);
  if (model === MODEL.projected || model === MODEL.geographic) return model === MODEL.projected;
  return [KEY.projectedCrs, KEY.projection, KEY.method].some((key) => keys.number(key));
}

/** Has only a name if the keys are of a kind that `wkt.ts` cannot write out. */
export function crsOfTags(tags: GeoTags): Crs | undefined {
  const keys = keysOf(tags);
  const model = keys.number(KEY.modelType);
  const projected = isProjected(keys);
  // A local or geocentric system may have geographic keys too, which its coordinates are not in.
  const geographic = !projected && (model ? model === MODEL.geographic : !!keys.number(KEY.geographicCrs));
  const citations = (geographic ? [KEY.geographicCitation, KEY.citation] : CITATIONS).map(keys.text);
  const cited = citations.find((text) => text.startsWith(WKT_CITATION));
  const stated = cited ? crsOfWkt(cited.slice(WKT_CITATION.length)) : undefined;
  const name = stated?.name ?? citations.map((text) => citedName(text, /[GP]CS Name/)).find(Boolean);
  const epsg = projected ? keys.code(KEY.projectedCrs) : geographic ? keys.code(KEY.geographicCrs) : undefined;
  if (epsg) return { epsg, ...(name && { name }) };
  if (stated) return stated;
  if (!projected && !geographic) return name ? { name } : undefined;
  const wkt = projected ? projectedWkt(keys, name ?? 'unknown') : geographicWkt(keys);
  return { name: name ?? 'unknown', ...(wkt && { wkt }) };
}

/** For a system that came as well-known text. */
export function tagsOfCrs({ epsg = USER_DEFINED, wkt = '' }: Crs): GeoTags {
  const model = /^PROJ/.test(wkt) ? MODEL.projected : /^GEOG/.test(wkt) ? MODEL.geographic : undefined;
  const hasCode = model && epsg < USER_DEFINED;
  return tagsOf([
    [KEY.modelType, hasCode ? model : USER_DEFINED],
    [KEY.rasterType, RASTER.area],
    hasCode
      ? [model === MODEL.projected ? KEY.projectedCrs : KEY.geographicCrs, epsg]
      : [KEY.projectedCitation, WKT_CITATION + wkt],
  ]);
}
