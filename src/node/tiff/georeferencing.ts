// Where a TIFF's tags put it on the map, by GDAL's reading of them.
import type { GeoTIFFImage } from 'geotiff';
import type { GeoTransform } from '../../base/types.js';
import { crsOfTags } from '../geo/crs.js';
import { KEY, keysOf, RASTER, withPixelsAsAreas } from '../geo/keys.js';
import { fromCentres, isUsable } from '../geo/transform.js';
import type { StoredPlacement } from '../reader.js';
import { numbersOf, rawTextOf } from './directories.js';

const MAP_TAGS = ['ModelTiepoint', 'ModelTransformation', 'ModelPixelScale', 'GeoKeyDirectory'] as const;
const RPC_COEFFICIENTS = 50844;

export function hasMapTags({ fileDirectory }: GeoTIFFImage): boolean {
  return [...MAP_TAGS, RPC_COEFFICIENTS].some((tag) => fileDirectory.hasTag(tag));
}

function transformOf(tiePoints: number[], matrix: number[], [width, height]: number[]): GeoTransform | undefined {
  if (width && height && tiePoints.length >= 6) {
    const [column, row, , x, y] = tiePoints;
    // Writers that give a negative height mean north-up too. South-up files have a matrix.
    const down = -Math.abs(height);
    return [x - column * width, width, 0, y - row * down, 0, down];
  }
  return matrix.length === 16 ? [matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]] : undefined;
}

export async function readGeoreferencing(directory: GeoTIFFImage): Promise<StoredPlacement> {
  if (!hasMapTags(directory)) return {};
  const [tiePoints, matrix, scale, keyDirectory] = await Promise.all(MAP_TAGS.map((tag) => numbersOf(directory, tag)));
  const doubleParams = await numbersOf(directory, 'GeoDoubleParams');
  // A byte that is not UTF-8 has to stay one byte, since the keys give offsets.
  const asciiParams = (await rawTextOf(directory, 'GeoAsciiParams')).replace(/\0+$/, '').replaceAll('\ufffd', '?');
  const stored = { keyDirectory, doubleParams, asciiParams };
  const isPoint = keysOf(stored).number(KEY.rasterType) === RASTER.point;
  const tags = withPixelsAsAreas(stored);
  const crs = crsOfTags(tags);
  const system = { ...(crs && { crs }), tags };
  const transform = transformOf(tiePoints, matrix, scale);
  if (transform && isUsable(transform))
    return { geo: { transform: isPoint ? fromCentres(transform) : transform, ...system } };
  if (tiePoints.length >= 6) {
    const fromCorners = tiePoints.map((value, at) => (isPoint && at % 6 < 2 ? value + 0.5 : value));
    return { unrectified: { by: 'ground control points', tiePoints: fromCorners, tags }, system };
  }
  if (directory.fileDirectory.hasTag(RPC_COEFFICIENTS))
    return { unrectified: { by: 'RPC coefficients', tiePoints: [], tags }, system };
  return { system };
}
