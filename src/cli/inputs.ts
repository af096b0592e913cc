import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { messageOf } from '../errors.js';

export interface Input {
  path: string;
  /** What its outputs' names begin with. No two inputs share one. */
  stem: string;
  /** Why the path gives no image. */
  problem?: string;
}

const IMAGE_NAME = /^[^.].*\.(jpe?g|jpe|jfif|png|webp|avif|hei[cf]|bmp|tiff?|gif)$/is;
const OUTPUT_NAME = /\.(overlay|mean|labels)\.png$/;

/** The same for every path to one file, through links too; undefined when there is no such file. */
export function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

/** Names that a file system may take for the same. */
function folded(name: string): string {
  return name.normalize().toLowerCase();
}

function imagesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => !entry.isDirectory());
  return entries
    .map(({ name }) => name)
    .filter((name) => IMAGE_NAME.test(name) && !OUTPUT_NAME.test(name))
    .sort();
}

function tally(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(folded(name), (counts.get(folded(name)) ?? 0) + 1);
  return counts;
}

function expand(path: string, mask: string | undefined): Omit<Input, 'stem'>[] {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [{ path }];
    const maskIdentity = mask && identityOf(mask);
    const found = imagesIn(path).map((name) => ({ path: join(path, name) }));
    const images = found.filter((image) => !maskIdentity || identityOf(image.path) !== maskIdentity);
    return images.length > 0 ? images : [{ path, problem: 'This folder holds no images.' }];
  } catch (error) {
    return [{ path, problem: messageOf(error) }];
  }
}

/** Opens folders, and gives each file a stem. A file with a namesake keeps its extension, in any run. */
export function listInputs(paths: string[], mask: string | undefined): Input[] {
  const inputs = [
    ...new Map(paths.flatMap((path) => expand(path, mask)).map((input) => [resolve(input.path), input])).values(),
  ];
  const stemsOf = (names: string[]): Map<string, number> => tally(names.map((name) => parse(name).name));
  const inRun = stemsOf(inputs.map(({ path }) => path));
  const folders = new Set(inputs.map(({ path }) => dirname(path)));
  const inFolder = new Map(
    [...folders].map((folder) => [folder, stemsOf(expand(folder, undefined).map(({ path }) => path))]),
  );

  const taken = new Set<string>();
  return inputs.map((input) => {
    const { name } = parse(input.path);
    const hasNamesake = [inRun, inFolder.get(dirname(input.path))].some(
      (counts) => (counts?.get(folded(name)) ?? 0) > 1,
    );
    const wanted = hasNamesake ? basename(input.path) : name;
    let stem = wanted;
    for (let copy = 2; taken.has(folded(stem)); copy++) stem = `${wanted}-${copy}`;
    taken.add(folded(stem));
    return { ...input, stem };
  });
}
