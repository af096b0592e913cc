import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

const SHADERS = fileURLToPath(new URL('../shaders', import.meta.url));
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'];

const withoutComments = (path: string): string => readFileSync(path, 'utf8').replace(/\/\/.*|^ +|\r/gm, '');

/**
 * A short name for each local, parameter and function, the same in every file, since files are joined at run time.
 * Bindings, entry points, struct fields and anything that is also a built-in keep theirs.
 */
function shortNames(): Map<string, string> {
  const files = readdirSync(SHADERS, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.wgsl'));
  const text = files
    .sort()
    .map((file) => withoutComments(join(SHADERS, file)))
    .join('\n');
  const matches = (pattern: RegExp, within = text): string[] => [...within.matchAll(pattern)].map(([, name]) => name);
  const functions = matches(/\bfn (\w+)/g);
  const kept = new Set([
    ...matches(/@binding\(\d+\) var(?:<.*?>)? (\w+)/g),
    ...matches(/@(?:compute|vertex|fragment)\b.*\s+fn (\w+)/g),
    ...matches(/struct \w+ {([^}]*)}/g).flatMap((fields) => matches(/(\w+):/g, fields)),
    ...matches(/\b(\w+)[(<]/g).filter((name) => !functions.includes(name)),
    ...matches(/(?:var<|@builtin\()(\w+)/g),
  ]);
  const declared = new Set([...functions, ...matches(/\b(?:let|var) (\w+)/g), ...matches(/(\w+): /g)]);
  const words = matches(/(?<![.\w])(\w+)/g);
  const uses = new Map<string, number>();
  for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);
  const names = [...declared].filter((name) => !kept.has(name) && name.length > 2 && name !== 'default');
  // No keyword of WGSL ends in a capital.
  const short = [...LETTERS, ...LETTERS.flatMap((first) => LETTERS.slice(26).map((second) => first + second))].filter(
    (name) => !uses.has(name),
  );
  names.sort((one, other) => (uses.get(other) ?? 0) - (uses.get(one) ?? 0));
  return new Map(names.map((name, index) => [name, short[index]]));
}

/** Makes the shaders small. Line numbers stay, for error messages. */
export function leanWgsl(): Plugin {
  let names: Map<string, string> | undefined;
  return {
    name: 'lean-wgsl',
    enforce: 'pre',
    load(id) {
      if (!id.endsWith('.wgsl?raw')) return;
      const path = id.slice(0, -'?raw'.length);
      this.addWatchFile(path);
      names ??= shortNames();
      const renamed = withoutComments(path).replace(/(?<![.\w])\w+/g, (word) => names?.get(word) ?? word);
      return `export default ${JSON.stringify(renamed.replace(/ ?([=,:;{}(+*|]) ?/g, '$1'))}`;
    },
  };
}
