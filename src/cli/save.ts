import { randomBytes } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFile,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { getSystemErrorMap, promisify } from 'node:util';
import { messageOf } from '../base/errors.js';

export interface Output {
  path: string;
  content: Uint8Array;
}

/** What to do where a file with other content is in the way. */
export type IfExists = 'refuse' | 'overwrite' | 'keep';

interface Pending extends Output {
  /** `path`, past any symbolic link. */
  target: string;
  temporary: string;
  replaced: Stats | undefined;
}

class ContentConflict extends Error {}

const temporaries = new Set<string>();

function removeTemporary(path: string): void {
  if (temporaries.delete(path)) rmSync(path, { force: true });
}

/** For a process that is ending with files half written. */
export function removeTemporaries(): void {
  for (const path of temporaries) removeTemporary(path);
}

/** The system's own message would name the temporary file. */
function cannotWrite(path: string, cause: unknown): Error {
  if (cause instanceof ContentConflict) return cause;
  const [code, reason] = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return new Error(`Cannot write ${path}: ${code ? `${reason} (${code})` : messageOf(cause)}.`, { cause });
}

function fileAt(path: string): Stats | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error('it is a link to a missing file');
  if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  return stats;
}

/** Throws where something other than a file has the name. */
export function outputExists(path: string): boolean {
  try {
    return !!fileAt(path);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

function mustReplace(file: Stats, { path, content }: Output, ifExists: IfExists): boolean {
  if (ifExists === 'keep' || (file.size === content.length && readFileSync(path).equals(content))) return false;
  if (ifExists === 'refuse') {
    throw new ContentConflict(
      `${path} exists with different content. Choose another folder with --out, or give --overwrite or --skip-existing.`,
    );
  }
  // A rename heeds the folder's permissions alone, and root passes the access check on any file.
  if (!(file.mode & 0o222)) throw new Error('it is read-only');
  accessSync(path, constants.W_OK);
  return true;
}

function plan(output: Output, ifExists: IfExists): Pending[] {
  mkdirSync(dirname(output.path), { recursive: true });
  const replaced = fileAt(output.path);
  if (replaced && !mustReplace(replaced, output, ifExists)) return [];
  const target = replaced ? realpathSync.native(output.path) : output.path;
  // Not made from the target's name, which may be as long as a name can be.
  const temporary = join(dirname(target), `.slic-${randomBytes(8).toString('hex')}.tmp`);
  return [{ ...output, target, temporary, replaced }];
}

function copyPermissions(descriptor: number, { uid, gid, mode }: Stats): void {
  const changes = [
    () => fchownSync(descriptor, -1, gid),
    () => fchownSync(descriptor, uid, -1),
    () => fchmodSync(descriptor, mode),
  ];
  for (const change of changes) {
    try {
      change();
    } catch (error) {
      // Only root may give a file away, and some file systems have neither owners nor modes.
      if (!['EPERM', 'EINVAL', 'ENOSYS', 'ENOTSUP'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
}

async function writeTemporary({ temporary, content, replaced }: Pending): Promise<void> {
  // Synchronous, so that no signal handler runs between making the file and noting it.
  const descriptor = openSync(temporary, 'wx', replaced?.mode);
  temporaries.add(temporary);
  try {
    if (replaced) copyPermissions(descriptor, replaced);
    await promisify(writeFile)(descriptor, content);
    await promisify(fsync)(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A rename that fails with EEXIST where the name is taken. */
function createExclusively({ temporary, target }: Pending): void {
  try {
    linkSync(temporary, target);
  } catch {
    // FAT and many network shares have no hard links, so an empty file reserves the name. Other causes recur here.
    const reservation = openSync(target, 'wx');
    try {
      closeSync(reservation);
      renameSync(temporary, target);
    } catch (error) {
      rmSync(target, { force: true });
      throw error;
    }
  }
}

/** Gives a written file its name, and returns whether the name is new. */
function publish(file: Pending, ifExists: IfExists): boolean {
  if (!file.replaced) {
    try {
      createExclusively(file);
      return true;
    } catch (error) {
      // Another run may have got there since the plan was made.
      const other = (error as NodeJS.ErrnoException).code === 'EEXIST' && fileAt(file.path);
      if (!other) throw error;
      if (!mustReplace(other, file, ifExists)) return false;
    }
  }
  renameSync(file.temporary, file.target);
  return false;
}

/** Saves one image's outputs. No name appears or changes until all of them are whole on the disk. */
export async function saveAll(outputs: Output[], ifExists: IfExists): Promise<void> {
  const pending: Pending[] = [];
  const created: string[] = [];
  let current = outputs[0];
  try {
    for (current of outputs) pending.push(...plan(current, ifExists));
    // New names go first, as they can be taken back. In a fixed order, one of two racing runs wins them all.
    pending.sort((a, b) => +!!a.replaced - +!!b.replaced || (a.path < b.path ? -1 : 1));
    for (const file of pending) {
      current = file;
      await writeTemporary(file);
    }
    // Synchronous, so that a signal is handled before all of them or after.
    for (const file of pending) {
      current = file;
      if (publish(file, ifExists)) created.push(file.target);
    }
  } catch (cause) {
    // The run that won a race may have found these equal to its own, and counts on them.
    if (!(cause instanceof ContentConflict)) for (const path of created) rmSync(path, { force: true });
    throw cannotWrite(current.path, cause);
  } finally {
    for (const { temporary } of pending) removeTemporary(temporary);
  }
}
