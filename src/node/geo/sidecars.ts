// Georeferencing in files beside the image. As in GDAL, an .aux.xml comes before the image's own, and a world file after.
import { readFile } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { messageOf } from '../../base/errors.js';
import type { Crs, GeoTransform } from '../../base/types.js';
import { unreadable } from '../image-file.js';
import type { StoredPlacement } from '../reader.js';
import type { Placement } from '../types.js';
import { childrenOf, parseXml } from '../xml.js';
import { crsOfWkt, tagsOfCrs } from './crs.js';
import { bareTags } from './keys.js';
import { fromCentres, isUsable } from './transform.js';

const ABSENT = ['ENOENT', 'EISDIR', 'ENAMETOOLONG'];

/** Parses the first that exists of `stem` with each suffix, in lower or upper case. */
async function readSidecar<T>(
  stem: string,
  suffixes: string[],
  parse: (text: string) => T | Promise<T>,
): Promise<T | undefined> {
  for (const path of suffixes.flatMap((suffix) => [stem + suffix, stem + suffix.toUpperCase()])) {
    try {
      return await parse(await readFile(path, 'utf8'));
    } catch (cause) {
      if (ABSENT.includes((cause as NodeJS.ErrnoException).code ?? '')) continue;
      const detail = messageOf(cause).split('\n')[0];
      throw unreadable(`${basename(path)}, beside the image, cannot be read (${detail}). Correct or remove it.`, cause);
    }
  }
  return undefined;
}

function toTransform([x, xByColumn, xByRow, y, yByColumn, yByRow]: number[]): GeoTransform {
  const transform = [x, xByColumn, xByRow, y, yByColumn, yByRow] as const;
  if (!isUsable(transform)) throw new Error('it does not hold the six numbers of a transform');
  return transform;
}

function parseWorldFile(text: string): GeoTransform {
  // Some programs write the decimal comma of their locale.
  const [xByColumn, yByColumn, xByRow, yByRow, x, y] = text.replaceAll(',', '.').trim().split(/\s+/).map(Number);
  return fromCentres(toTransform([x, xByColumn, xByRow, y, yByColumn, yByRow]));
}

async function parseAuxiliary(
  text: string,
): Promise<{ transform?: GeoTransform; crs?: Crs | undefined; hasControlPoints?: boolean }> {
  // Most hold only statistics.
  if (!/<(GeoTransform|SRS|GCPList|SourceGCPs)\b/.test(text)) return {};
  const root = await parseXml(text);
  const [numbers] = childrenOf(root, 'GeoTransform');
  return {
    ...(numbers && { transform: toTransform(numbers.text.split(',').map(Number)) }),
    crs: crsOfWkt(childrenOf(root, 'SRS')[0]?.text ?? ''),
    // GDAL's, or those of ArcGIS.
    hasControlPoints: /<(GCP|SourceGCPs)\b/.test(text),
  };
}

/** Such as .tfw, .tifw and .wld, for .tif. */
function worldSuffixes(extension: string): string[] {
  return extension.length > 2 ? [`.${extension[1]}${extension.at(-1)}w`, `${extension}w`, '.wld'] : ['.wld'];
}

/** `own` is what the image at `path` says itself. */
export async function withSidecars(path: string, own: StoredPlacement): Promise<Placement> {
  const extension = extname(path);
  const stem = path.slice(0, path.length - extension.length);
  const auxiliary = await readSidecar(path, ['.aux.xml'], parseAuxiliary);
  if (auxiliary?.hasControlPoints && !auxiliary.transform)
    return { unrectified: { by: 'ground control points', tiePoints: [], tags: bareTags() } };
  const transform =
    auxiliary?.transform ??
    own.geo?.transform ??
    (await readSidecar(stem, worldSuffixes(extension.toLowerCase()), parseWorldFile));
  if (!transform) return own;
  const system = own.geo ?? own.system ?? { tags: bareTags() };
  const crs = auxiliary?.crs ?? (system.crs ? undefined : await readSidecar(stem, ['.prj'], crsOfWkt));
  return { geo: { ...system, transform, ...(crs && { crs, tags: tagsOfCrs(crs) }) } };
}
