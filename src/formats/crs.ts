import { type Check, checkInteger, checkOptions, checkType } from '../base/errors.js';
import type { Crs } from '../base/types.js';

/** The `crs` member of GeoJSON's 2008 edition, which GDAL reads and writes. */
export interface NamedCrs {
  type: 'name';
  properties: { name: string };
}

const WGS_84 = 4326;

export function checkCrs(name: string, value: unknown): void {
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  checkType(name, value, isRecord, '{ epsg } or { wkt }');
  const checkText: Check = (field, text) => checkType(`${name}.${field}`, text, typeof text === 'string', 'a string');
  checkOptions(value, {
    epsg: (field, code) => checkInteger(`${name}.${field}`, code, 1),
    name: checkText,
    wkt: checkText,
  });
}

function nameOf({ epsg, wkt, name = 'Unknown' }: Crs): string {
  // EPSG's own definition puts latitude first. CRS84 is the same with longitude first, as the coordinates are.
  if (epsg === WGS_84) return 'urn:ogc:def:crs:OGC:1.3:CRS84';
  if (epsg !== undefined) return `urn:ogc:def:crs:EPSG::${epsg}`;
  // Readers take a file whose CRS they cannot parse for WGS 84. A local one is placed nowhere.
  return wkt || `LOCAL_CS["${name.replaceAll('"', "'")}",UNIT["unknown",1]]`;
}

/** To be spread into a GeoJSON object. */
export function crsMember(crs: Crs | undefined): { crs?: NamedCrs } {
  return crs ? { crs: { type: 'name', properties: { name: nameOf(crs) } } } : {};
}
