import { randomBytes } from 'node:crypto';
import {
  accessSync,
  close,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fsync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { getSystemErrorMap, promisify } from 'node:util';
import { messageOf } from '../base/errors.js';
import { Pacer, runNow, type Work } from '../base/pacer.js';

/** A temporary file, open for writing, that is to become `path`. */
export interface Output {
  path: string;
  descriptor: number;
}

/** What to do where a file with other content is in the way. */
export type IfExists = 'refuse' | 'overwrite' | 'keep';

interface Pending extends Output {
  /** `path`, past any symbolic link. */
  target: string;
  temporary: string;
  isOpen: boolean;
  replaces: boolean;
}

const COMPARED_BYTES = 2 ** 20;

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
export function cannotWrite(path: string, cause: unknown): Error {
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

function concerning<Result>(path: string, action: (path: string) => Result): Result {
  try {
    return action(path);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

/** Throws where something other than a file has the name. */
export function outputExists(path: string): boolean {
  return !!concerning(path, fileAt);
}

function* haveSameContent(paths: [string, string]): Work<boolean> {
  const [size, otherSize] = paths.map((path) => statSync(path).size);
  if (size !== otherSize) return false;
  const descriptors: number[] = [];
  try {
    for (const path of paths) descriptors.push(openSync(path, 'r'));
    const buffers = paths.map(() => Buffer.allocUnsafe(Math.min(size, COMPARED_BYTES)));
    for (;;) {
      const [one, other] = buffers.map((buffer, at) => buffer.subarray(0, readSync(descriptors[at], buffer)));
      if (!one.equals(other)) return false;
      if (one.length === 0) return true;
      yield;
    }
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor);
  }
}

function* mustReplace(file: Stats, { path, temporary }: Pending, ifExists: IfExists): Work<boolean> {
  if (ifExists === 'keep' || (yield* haveSameContent([path, temporary]))) return false;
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

function nearestFolder(path: string): string {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? folder : nearestFolder(folder);
}

/** Synchronous, so that no signal handler runs between making the file and noting it. */
function openTemporary(path: string): Pending {
  const existing = fileAt(path);
  const target = existing ? realpathSync.native(path) : path;
  // Not named after the target, whose name may be as long as a name can be. A failure is to leave no new folder.
  const temporary = join(nearestFolder(target), `.slic-${randomBytes(8).toString('hex')}.tmp`);
  const descriptor = openSync(temporary, 'wx', existing?.mode);
  temporaries.add(temporary);
  return { path, target, temporary, descriptor, isOpen: true, replaces: false };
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

/** Closes a written file, and returns whether it is to be published. */
async function complete(file: Pending, ifExists: IfExists): Promise<boolean> {
  const existing = fileAt(file.path);
  // Paced, so that a signal is handled while gigabytes are compared.
  const isWanted =
    !existing || (await new Pacer(() => {}, false).run('compare', mustReplace(existing, file, ifExists)));
  file.replaces = !!existing;
  if (isWanted) {
    if (existing) copyPermissions(file.descriptor, existing);
    await promisify(fsync)(file.descriptor);
  }
  file.isOpen = false;
  closeSync(file.descriptor);
  return isWanted;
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
  if (!file.replaces) {
    mkdirSync(dirname(file.target), { recursive: true });
    try {
      createExclusively(file);
      return true;
    } catch (error) {
      // Another run may have got there meanwhile.
      const other = (error as NodeJS.ErrnoException).code === 'EEXIST' && fileAt(file.path);
      if (!other) throw error;
      if (!runNow(mustReplace(other, file, ifExists))) return false;
    }
  }
  renameSync(file.temporary, file.target);
  return false;
}

async function publishAll(written: Pending[], ifExists: IfExists): Promise<void> {
  const wanted: Pending[] = [];
  const created: string[] = [];
  let current = written[0];
  try {
    for (current of written) if (await complete(current, ifExists)) wanted.push(current);
    // New names go first, as they can be taken back. In a fixed order, one of two racing runs wins them all.
    wanted.sort((a, b) => +a.replaces - +b.replaces || (a.path < b.path ? -1 : 1));
    // Synchronous, so that a signal is handled before all of them or after.
    for (current of wanted) if (publish(current, ifExists)) created.push(current.target);
  } catch (cause) {
    // The run that won a race may have found these equal to its own, and counts on them.
    if (!(cause instanceof ContentConflict)) for (const path of created) rmSync(path, { force: true });
    throw cannotWrite(current.path, cause);
  }
}

/** Saves one image's outputs, which `write` fills. No name appears or changes until all are whole on the disk. */
export async function saveAll<Result>(
  paths: string[],
  ifExists: IfExists,
  write: (outputs: Output[]) => Promise<Result>,
): Promise<Result> {
  const pending: Pending[] = [];
  try {
    for (const path of paths) pending.push(concerning(path, openTemporary));
    const result = await write(pending.map(({ path, descriptor }) => ({ path, descriptor })));
    await publishAll(pending, ifExists);
    return result;
  } finally {
    // What a discarded file failed to flush is no loss.
    await Promise.allSettled(
      pending.filter(({ isOpen }) => isOpen).map(({ descriptor }) => promisify(close)(descriptor)),
    );
    for (const { temporary } of pending) removeTemporary(temporary);
  }
}
