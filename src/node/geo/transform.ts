import type { GeoTransform } from '../../base/types.js';
import { storedPoint, uprightSize } from '../orient.js';
import type { LevelSize, Placement } from '../types.js';

function apply(transform: GeoTransform, [column, row]: [number, number]): [number, number] {
  const [x, xByColumn, xByRow, y, yByColumn, yByRow] = transform;
  return [x + column * xByColumn + row * xByRow, y + column * yByColumn + row * yByRow];
}

/** Whether it is finite, and gives pixels an area. */
export function isUsable(transform: GeoTransform): boolean {
  return transform.every(Number.isFinite) && transform[1] * transform[5] !== transform[2] * transform[4];
}

/** Takes a transform that counts from the first pixel's centre. */
export function fromCentres(transform: GeoTransform): GeoTransform {
  const [x, y] = apply(transform, [-0.5, -0.5]);
  return [x, transform[1], transform[2], y, transform[4], transform[5]];
}

/**
 * From the stored pixels at full size to those of a level, turned upright. Both sizes are upright. As in GDAL,
 * a level covers the same ground as the whole, however its size was rounded.
 */
export function placeAsRead(placement: Placement, full: LevelSize, level: LevelSize, orientation: number): Placement {
  const { geo, unrectified } = placement;
  const scales = [full.width / level.width, full.height / level.height];
  if (unrectified) {
    const tiePoints = unrectified.tiePoints.map((value, at) => value / (scales[at % 6] ?? 1));
    return { unrectified: { ...unrectified, tiePoints } };
  }
  if (!geo) return {};
  const [, xByColumn, xByRow, , yByColumn, yByRow] = geo.transform;
  const linear: GeoTransform = [0, xByColumn, xByRow, 0, yByColumn, yByRow];
  const step = (x: number, y: number): number[] =>
    apply(linear, storedPoint(x, y, { width: 0, height: 0 }, orientation));
  const corner = apply(geo.transform, storedPoint(0, 0, uprightSize(full, orientation), orientation));
  const [across, down] = [step(scales[0], 0), step(0, scales[1])];
  return { geo: { ...geo, transform: [corner[0], across[0], down[0], corner[1], across[1], down[1]] } };
}
