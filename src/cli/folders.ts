import { readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { messageOf } from '../base/errors.js';

export interface Found {
  path: string;
  /** Why the path gives no image. */
  problem?: string;
  /** Why the path is passed over, which is no failure. */
  note?: string;
}

const IMAGE_NAME = /^[^.].*\.(jpe?g|jpe|jfif|png|webp|avif|hei[cf]|bmp|tiff?|btf|svs|gif|nii|nii\.gz)$/is;

/** False too where the path cannot be looked at: reading it as a file then says why. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A folder is within itself. Links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** What a folder holds, sorted, less what is hidden. `links` are those that lead to folders. */
export function readFolder(folder: string): { images: Found[]; folders: string[]; links: string[] } {
  const [images, folders, links]: string[][] = [[], [], []];
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.name.startsWith('.')) continue;
      if (entry.isDirectory()) folders.push(path);
      else if (entry.isSymbolicLink() && isFolder(path)) links.push(path);
      else if (IMAGE_NAME.test(entry.name)) images.push(path);
    }
  } catch (error) {
    return { images: [{ path: folder, problem: messageOf(error) }], folders, links };
  }
  return { images: images.sort().map((path) => ({ path })), folders: folders.sort(), links: links.sort() };
}

/** The images in a tree. No folder is read twice, and its own name goes before that of a link to it. */
export function readTree(top: string, out: string): Found[] {
  const realTop = realpathSync.native(top);
  const realOut = isFolder(out) ? realpathSync.native(out) : undefined;
  const seen = new Set<string>();
  const found: Found[][] = [];
  const waiting = [top];

  function reasonToSkip(real: string): string | undefined {
    if (realOut && isWithin(realOut, real) && !isWithin(realOut, realTop)) return 'it is in the --out folder';
    if (seen.has(real)) return 'it is a second way to a folder';
    return real !== realTop && isWithin(real, realTop) ? 'it leads back to a folder above' : undefined;
  }

  function visit(folder: string): void {
    // A folder that cannot be looked at is reported by `readFolder`.
    const real = isFolder(folder) ? realpathSync.native(folder) : folder;
    const reason = reasonToSkip(real);
    if (reason) return void found.push([{ path: folder, note: `skipped, as ${reason}.` }]);
    seen.add(real);
    const { images, folders, links } = readFolder(folder);
    found.push(images);
    for (const link of links) waiting.push(link);
    for (const each of folders) visit(each);
  }

  for (const folder of waiting) visit(folder);
  return found.flat();
}
