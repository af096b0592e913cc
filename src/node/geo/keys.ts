// GeoTIFF's key directory: a header of four numbers, then each key's id, the tag of its values, their count and offset.
import type { GeoTags } from '../types.js';

export const KEY = {
  modelType: 1024,
  rasterType: 1025,
  citation: 1026,
  geographicCrs: 2048,
  geographicCitation: 2049,
  datum: 2050,
  primeMeridian: 2051,
  angularUnit: 2054,
  ellipsoid: 2056,
  semiMajorAxis: 2057,
  semiMinorAxis: 2058,
  inverseFlattening: 2059,
  primeMeridianLongitude: 2061,
  toWgs84: 2062,
  projectedCrs: 3072,
  projectedCitation: 3073,
  projection: 3074,
  method: 3075,
  linearUnit: 3076,
  linearUnitSize: 3077,
};

export const USER_DEFINED = 32767;
export const MODEL = { projected: 1, geographic: 2 };
export const RASTER = { area: 1, point: 2 };

const INLINE = 0;
const DOUBLE_PARAMS = 34736;
const ASCII_PARAMS = 34737;

export interface GeoKeys {
  numbers(key: number): number[];
  number(key: number): number | undefined;
  /** An EPSG code; absent if the key is undefined or user-defined. */
  code(key: number): number | undefined;
  /** Empty if absent. */
  text(key: number): string;
}

/** Where a key's entry starts. */
function entryOf(keyDirectory: number[], key: number): number | undefined {
  const end = Math.min(4 * (keyDirectory[3] + 1), keyDirectory.length);
  for (let at = 4; at + 4 <= end; at += 4) if (keyDirectory[at] === key) return at;
  return undefined;
}

export function keysOf({ keyDirectory, doubleParams, asciiParams }: GeoTags): GeoKeys {
  function find(key: number): number[] {
    const at = entryOf(keyDirectory, key);
    return at ? keyDirectory.slice(at + 1, at + 4) : [];
  }
  function numbers(key: number): number[] {
    const [tag, count, offset] = find(key);
    return tag === INLINE ? [offset] : tag === DOUBLE_PARAMS ? doubleParams.slice(offset, offset + count) : [];
  }
  return {
    numbers,
    number: (key) => numbers(key)[0],
    code: (key) => numbers(key).find((code) => code > 0 && code < USER_DEFINED),
    text(key) {
      const [tag, count, offset] = find(key);
      if (tag !== ASCII_PARAMS) return '';
      // Offsets count bytes, and each text ends in a bar.
      return Buffer.from(asciiParams)
        .toString('utf8', offset, offset + count)
        .replace(/\|$/, '');
    },
  };
}

/** Tags that hold these keys, which are in rising order. */
export function tagsOf(keys: [key: number, value: number | string][]): GeoTags {
  const keyDirectory = [1, 1, 0, keys.length];
  let asciiParams = '';
  for (const [key, value] of keys) {
    if (typeof value === 'number') keyDirectory.push(key, INLINE, 1, value);
    else {
      keyDirectory.push(key, ASCII_PARAMS, Buffer.byteLength(value) + 1, Buffer.byteLength(asciiParams));
      asciiParams += `${value}|`;
    }
  }
  return { keyDirectory, doubleParams: [], asciiParams };
}

/** Tags that name no coordinate system. */
export const bareTags = (): GeoTags => tagsOf([[KEY.rasterType, RASTER.area]]);

export const isBare = ({ keyDirectory }: GeoTags): boolean => keyDirectory.join() === bareTags().keyDirectory.join();

export function withPixelsAsAreas(tags: GeoTags): GeoTags {
  if (!tags.keyDirectory.length) return bareTags();
  const at = entryOf(tags.keyDirectory, KEY.rasterType);
  return {
    ...tags,
    keyDirectory: tags.keyDirectory.map((value, index) => (at && index === at + 3 ? RASTER.area : value)),
  };
}
