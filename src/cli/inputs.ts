import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { messageOf } from '../base/errors.js';

export interface Input {
  path: string;
  /** What its outputs' names begin with. No two inputs share one. */
  stem: string;
  /** Why the path gives no image. */
  problem?: string;
}

const IMAGE_NAME = /^[^.].*\.(jpe?g|jpe|jfif|png|webp|avif|hei[cf]|bmp|tiff?|gif)$/is;
const OUTPUT_NAME = /^(.+)\.(?:overlay|mean|labels)\.png$/s;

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
    .filter((name) => IMAGE_NAME.test(name))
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

/** Tells the paths that are named as an output of one of `paths` would be, whichever stem that was given. */
function outputMatcher(paths: string[]): (path: string) => boolean {
  const stems = new Set(paths.flatMap((path) => [parse(path).name, basename(path)].map(folded)));
  return (path) => {
    const stem = OUTPUT_NAME.exec(basename(path))?.[1];
    return !!stem && [stem, stem.replace(/-\d+$/, '')].some((name) => stems.has(folded(name)));
  };
}

/** Opens folders, and sets aside the files in them that are named as another input's outputs. */
export function listInputs(paths: string[], mask: string | undefined): { inputs: Input[]; earlierOutputs: string[] } {
  const found = [
    ...new Map(paths.flatMap((path) => expand(path, mask)).map((input) => [resolve(input.path), input])).values(),
  ];
  const named = new Set(paths.map((path) => resolve(path)));
  const isOutput = outputMatcher(found.map(({ path }) => path));
  const earlier = new Set(found.map(({ path }) => path).filter((path) => isOutput(path) && !named.has(resolve(path))));
  return { inputs: withStems(found.filter(({ path }) => !earlier.has(path))), earlierOutputs: [...earlier] };
}

/** A file with a namesake keeps its extension, in any run. */
function withStems(inputs: Omit<Input, 'stem'>[]): Input[] {
  const stemsOf = (names: string[]): Map<string, number> => tally(names.map((name) => parse(name).name));
  const inRun = stemsOf(inputs.map(({ path }) => path));
  const folders = new Set(inputs.map(({ path }) => dirname(path)));
  const inFolder = new Map(
    [...folders].map((folder) => {
      const neighbors = expand(folder, undefined).map(({ path }) => path);
      const isOutput = outputMatcher(neighbors);
      return [folder, stemsOf(neighbors.filter((path) => !isOutput(path)))];
    }),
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
