import { statSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import type { Arguments } from './arguments.js';
import { type Found, isFolder, isWithin, readFolder, readTree } from './folders.js';

export interface Input extends Found {
  /** What its outputs' paths begin with, inside the output folder. No two inputs share one. */
  stem: string;
}

const OUTPUT_NAME = /^(.+)\.(?:(?:overlay|mean|labels)\.png|labels\.(?:tif|nii\.gz))$/s;

/** A file's name without its extension, of which `.nii.gz` is one. */
function nameOf(path: string): string {
  return parse(path.replace(/(?<=\.nii)\.gz$/i, '')).name;
}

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

function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function expand(path: string, { recursive, out }: Arguments, mask: string | undefined): Found[] {
  if (!isFolder(path)) return [{ path }];
  const maskIdentity = mask && identityOf(mask);
  const found = (recursive ? readTree(path, out) : readFolder(path).images).filter(
    (image) => !maskIdentity || identityOf(image.path) !== maskIdentity,
  );
  if (found.some(({ note }) => !note)) return found;
  const { folders, links } = readFolder(path);
  const hint = !recursive && folders.length + links.length > 0 ? ' Give --recursive for those in its subfolders.' : '';
  return [...found.filter((each) => each.path !== path), { path, problem: `This folder holds no images.${hint}` }];
}

/**
 * The nearest folder that holds all the paths. With files it holds the current folder too, so that where
 * an output goes does not depend on which other files a job was handed.
 */
function commonRoot(paths: string[]): string {
  let root = resolve(paths.every(isFolder) ? paths[0] : '.');
  for (const path of paths) while (!isWithin(root, path) && root !== dirname(root)) root = dirname(root);
  return root;
}

/** Tells the paths that are named as an output of one of `paths` would be, whichever stem that was given. */
function outputMatcher(paths: string[]): (path: string) => boolean {
  const stems = new Set(paths.flatMap((path) => [nameOf(path), basename(path)].map(folded)));
  return (path) => {
    const stem = OUTPUT_NAME.exec(basename(path))?.[1];
    return !!stem && [stem, stem.replace(/-\d+$/, '')].some((name) => stems.has(folded(name)));
  };
}

/** Opens folders, and passes over the files in them that are named as another input's outputs. */
export function listInputs(given: Arguments, mask: string | undefined): { inputs: Input[]; passedOver: Found[] } {
  const { paths } = given;
  const root = given.recursive ? (given.root ?? commonRoot(paths)) : undefined;
  const open = (path: string): Found[] =>
    root === undefined || isWithin(root, path)
      ? expand(path, given, mask)
      : [{ path, problem: `This is not inside --root ${root}.` }];
  const found = [...new Map(paths.flatMap(open).map((input) => [resolve(input.path), input])).values()];
  const named = new Set(paths.map((path) => resolve(path)));
  const isOutput = outputMatcher(found.map(({ path }) => path));
  for (const each of found) {
    if (isOutput(each.path) && !named.has(resolve(each.path)))
      each.note = "skipped, as it is named like another image's output. Give its path to segment it.";
  }
  return {
    inputs: withStems(
      found.filter(({ note }) => !note),
      root,
    ),
    passedOver: found.filter(({ note }) => note),
  };
}

/** A file with a namesake keeps its extension, in any run. With a `root`, each also keeps its folder. */
function withStems(inputs: Found[], root: string | undefined): Input[] {
  const placeOf = (path: string): string => (root === undefined ? '' : relative(root, dirname(path)));
  // Folders are not folded: `A` and `a` may be two classes.
  const keyOf = (path: string, stem = nameOf(path)): string => join(placeOf(path), folded(stem));
  const stemsOf = (paths: string[]): Map<string, number> => tally(paths.map((path) => keyOf(path)));
  const inRun = stemsOf(inputs.map(({ path }) => path));
  const folders = new Set(inputs.map(({ path }) => dirname(path)));
  const inFolder = new Map(
    [...folders].map((folder) => {
      const neighbors = readFolder(folder).images.map(({ path }) => path);
      const isOutput = outputMatcher(neighbors);
      return [folder, stemsOf(neighbors.filter((path) => !isOutput(path)))];
    }),
  );

  const taken = new Set<string>();
  return inputs.map((input) => {
    const { path } = input;
    const hasNamesake = [inRun, inFolder.get(dirname(path))].some((counts) => (counts?.get(keyOf(path)) ?? 0) > 1);
    const wanted = hasNamesake ? basename(path) : nameOf(path);
    let stem = wanted;
    for (let copy = 2; taken.has(keyOf(path, stem)); copy++) stem = `${wanted}-${copy}`;
    taken.add(keyOf(path, stem));
    return { ...input, stem: join(placeOf(path), stem) };
  });
}
