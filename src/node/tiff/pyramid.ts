// The levels of a TIFF's image, and their masks.
import type { GeoTIFFImage } from 'geotiff';
import type { LevelSize } from '../types.js';
import { type Directories, isMask, pixelKey, sizeKey } from './directories.js';

export interface Level extends LevelSize {
  pages: GeoTIFFImage[];
  /** One for each page, or none. */
  masks: GeoTIFFImage[];
}

/** Whether one factor takes both sides of `full` to those of `copy`, give or take their rounding. */
export function isScaledCopy(copy: GeoTIFFImage, full: GeoTIFFImage): boolean {
  const [width, height] = [full.getWidth(), full.getHeight()];
  const [across, down] = [copy.getWidth() / width, copy.getHeight() / height];
  return across * down < 1 && Math.abs(across - down) <= 1.5 / width + 1.5 / height;
}

function groupBySize(directories: GeoTIFFImage[]): Map<string, GeoTIFFImage[]> {
  const groups = new Map<string, GeoTIFFImage[]>();
  for (const directory of directories) {
    const group = groups.get(sizeKey(directory)) ?? [];
    groups.set(sizeKey(directory), group);
    group.push(directory);
  }
  return groups;
}

/** From the full size down. A level has a smaller copy of every page, among `others` or in the page's SubIFDs. */
export async function findLevels(
  { below }: Directories,
  { pages, others }: { pages: GeoTIFFImage[]; others: GeoTIFFImage[] },
): Promise<Level[]> {
  const [full] = pages;
  const candidates = [...others, ...(await Promise.all(pages.map(below))).flat()];
  const kind = await pixelKey(full);
  const kinds = await Promise.all(candidates.map(pixelKey));
  // Beside tiles, what is in strips is a thumbnail or a label.
  const copies = candidates.filter(
    (other, index) =>
      !isMask(other) && kinds[index] === kind && (other.isTiled || !full.isTiled) && isScaledCopy(other, full),
  );
  const masks = groupBySize(candidates.filter(isMask));
  return [pages, ...groupBySize(copies).values()]
    .filter((group) => group.length === pages.length)
    .map((group) => {
      const ofSize = masks.get(sizeKey(group[0])) ?? [];
      const size = { width: group[0].getWidth(), height: group[0].getHeight() };
      return { ...size, pages: group, masks: ofSize.length < pages.length ? [] : ofSize.slice(0, pages.length) };
    })
    .sort((a, b) => b.width * b.height - a.width * a.height);
}
