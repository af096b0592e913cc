import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RawImage } from 'webgpu-slic';
import script from './peers.py?raw';

/** `ms` is host pixels to host labels. A GPU peer may add its time from and to pinned memory, and in its kernels alone. */
export interface PeerTimes {
  ms: number;
  pinnedMs?: number;
  kernelMs?: number;
}

export interface Peer {
  name: string;
  /** A program and its first arguments. */
  command: string[];
}

/** Debian's packages are for the system's Python. */
export const PYTHONS = ['python3', '/usr/bin/python3'];

/** Those of `names` that a Python here can import. */
export function installedPeers(names: string[], program = script): Peer[] {
  return names.flatMap((name) => {
    const commands = PYTHONS.map((python) => [python, '-c', program, name]);
    const command = commands.find(([python, ...rest]) => spawnSync(python, rest).status === 0);
    return command ? [{ name, command }] : [];
  });
}

/** From `NAME=COMMAND`. */
export function externalPeer(text: string): Peer {
  const [, name, command] = text.match(/^([^=]+)=(.+)$/s) ?? [];
  if (!name) throw new RangeError(`--peer must be NAME=COMMAND; got ${text}`);
  return { name, command: ['sh', '-c', `${command} "$@"`, name] };
}

/** Hands the peer the RGB of an RGBA image, and our labels where it needs them. */
export function runPeer(
  { command: [program, ...rest] }: Peer,
  folder: string,
  image: RawImage,
  count: number,
  { labels, threads = 1 }: { labels?: Int32Array; threads?: number } = {},
): PeerTimes {
  const file = join(folder, 'image.rgb');
  writeFileSync(
    file,
    (image.data as Uint8Array).filter((_, at) => at % 4 < 3),
  );
  if (labels) writeFileSync(`${file}.labels`, labels);
  const output = execFileSync(program, [...rest, file, ...[image.width, image.height, count].map(String)], {
    encoding: 'utf8',
    env: { ...process.env, OMP_NUM_THREADS: String(threads) },
  });
  return JSON.parse(output.trim().split('\n').at(-1) as string);
}
