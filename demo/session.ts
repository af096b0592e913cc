// Keeps a tab's work through a reload or a visit to another page: the opened file in IndexedDB, the rest in sessionStorage.

import { del, get, keys, set } from 'idb-keyval';
import type { CutoutState } from './cutout/cutout.js';
import type { Tool } from './cutout/tools.js';
import type { Source } from './sources/source.js';
import type { ZoomState } from './view/zoom.js';

export interface Work {
  kind: Source['kind'];
  /** In a video, in seconds. */
  time: number;
  cutout: CutoutState;
  zoom: ZoomState;
  tool: Tool;
}

const WORK_KEY = 'webgpu-slic work 1';
/** Nothing tells when a tab has closed, so its file is deleted by a visit this much later. */
const FILE_LIFE_MS = 24 * 3600_000;
/** A larger file is not worth a second copy on the disk. */
const MOST_FILE_BYTES = 2 ** 28;

/** The file in the store. Its key is the time at which it was put there. */
let stored: { file: File; key: number } | undefined;
let wanted: File | undefined;

/** If storage is refused or full, `keepWork` says so later. */
export async function keepFile(file: File | undefined): Promise<void> {
  wanted = file;
  if (file === stored?.file) return;
  const [old, key] = [stored, Date.now()];
  stored = undefined;
  try {
    if (old) await del(old.key);
    if (!file || file.size > MOST_FILE_BYTES) return;
    await set(key, file);
    if (file === wanted) stored = { file, key };
    else await del(key);
  } catch {}
}

/** Returns whether all of it could be kept. */
export function keepWork(work: Work): boolean {
  try {
    sessionStorage.removeItem(WORK_KEY);
    sessionStorage.setItem(WORK_KEY, JSON.stringify({ ...work, fileKey: stored?.key }));
    return work.kind === 'sample' || !!stored;
  } catch {
    return false;
  }
}

export async function recallWork(): Promise<{ work?: Work; file?: File }> {
  try {
    const work = JSON.parse(sessionStorage.getItem(WORK_KEY) ?? 'null') ?? undefined;
    const file = work?.fileKey && (await get<File>(work.fileKey));
    stored = file && { file, key: work.fileKey };
    const isStale = (key: number): boolean => key !== stored?.key && key < Date.now() - FILE_LIFE_MS;
    await Promise.all((await keys<number>()).filter(isStale).map((key) => del(key)));
    return { work, file };
  } catch {
    return {};
  }
}
