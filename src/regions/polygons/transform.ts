import { checkType } from '../../base/errors.js';
import type { GeoTransform } from '../../base/types.js';

export const PIXEL_CORNERS: GeoTransform = [0, 1, 0, 0, 0, 1];

/** A pixel's area on the map; negative where the transform mirrors, as it does for north up. */
export function signedPixelArea(transform: GeoTransform): number {
  return transform[1] * transform[5] - transform[2] * transform[4];
}

export function checkTransform(name: string, value: unknown): void {
  const allowed = "six finite numbers in GDAL's order, which give a pixel an area";
  const isList = Array.isArray(value) && value.length === 6 && value.every((term) => typeof term === 'number');
  checkType(name, value, isList, allowed);
  const transform = value as GeoTransform;
  const area = signedPixelArea(transform);
  if (!transform.every(Number.isFinite) || !Number.isFinite(area) || area === 0)
    throw new RangeError(`${name} must be ${allowed}; got [${transform.join(', ')}]`);
}

/** Writes a ring's points on the map into `out`, backwards if mirrored, so that it keeps its sense of rotation. */
export function placeRing(ring: Int32Array, transform: GeoTransform, out: Float64Array, offset: number): void {
  const [originX, columnX, rowX, originY, columnY, rowY] = transform;
  const isMirrored = signedPixelArea(transform) < 0;
  for (let at = 0; at < ring.length; at += 2) {
    const to = offset + (isMirrored ? ring.length - 2 - at : at);
    out[to] = originX + ring[at] * columnX + ring[at + 1] * rowX;
    out[to + 1] = originY + ring[at] * columnY + ring[at + 1] * rowY;
  }
}
