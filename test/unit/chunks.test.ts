import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const dist = new URL('../../dist/', import.meta.url);

test.each(['core', 'cpu', 'backend'])('the %s chunk imports nothing that a first result can do without', (chunk) => {
  const [file] = readdirSync(dist).filter((name) => name.startsWith(`${chunk}-`));
  const imports = readFileSync(new URL(file, dist), 'utf8').match(/(?<=^import .*"\.\/)[^"]+/gm) ?? [];
  expect(imports.filter((name) => !/^(core|generated|rolldown-runtime)-/.test(name))).toEqual([]);
});
