// Reads and decodes blocks in runs. One read of the file, or one call of sharp, costs more than a small block does.
import { LRUCache } from 'lru-cache';
import type { Samples } from '../../base/types.js';
import type { OpenFile } from '../image-file.js';
import { codecOf, type StoredBlock } from './codecs.js';
import { decodedBytes, type Layout, rowsIn, splitPlainStrips } from './layout.js';

/** Decoded bytes in a run, at most; a larger block is a run by itself. */
const RUN_BYTES = 2 ** 21;
export const CACHE_BYTES = 200 * 2 ** 20;
/** Blocks this close in the file are read together. A cloud-optimised GeoTIFF has 8 bytes between them. */
const MAX_GAP_BYTES = 64;

/** Consecutive blocks: tiles of one row, or strips of one plane. */
export interface Run {
  first: number;
  count: number;
  isCached: boolean;
  /** Each block's samples; nothing for one that a sparse file leaves out. They may be shared, so are not to be changed. */
  decode(): Promise<(Samples | undefined)[]>;
}

export interface Runs {
  /** The layout that the blocks are numbered in. */
  layout: Layout;
  runOf(block: number): Run;
}

type Cache = LRUCache<string, ReturnType<Run['decode']>>;

async function readStored(file: OpenFile, layout: Layout, blocks: number[]): Promise<StoredBlock[]> {
  const { offsets, byteCounts } = layout;
  const stored: StoredBlock[] = [];
  const endOf = (block: number): number => offsets[block] + byteCounts[block];
  // Blocks that share their bytes are read apart, since decoding may overwrite them.
  const follows = (gap: number): boolean => gap >= 0 && gap <= MAX_GAP_BYTES;
  for (let from = 0, to = 1; from < blocks.length; from = to++) {
    while (to < blocks.length && follows(offsets[blocks[to]] - endOf(blocks[to - 1]))) to++;
    const start = offsets[blocks[from]];
    const span = await file.read(start, endOf(blocks[to - 1]) - start);
    for (const block of blocks.slice(from, to))
      stored.push({ bytes: span.subarray(offsets[block] - start, endOf(block) - start), rows: rowsIn(layout, block) });
  }
  return stored;
}

async function openRuns(
  file: OpenFile,
  stored: Layout,
  nodata: number | undefined,
  cache: Cache | undefined,
  id: number,
): Promise<Runs> {
  const layout = splitPlainStrips(stored, RUN_BYTES);
  const decodeBlocks = await codecOf(layout)(layout, nodata);
  const line = layout.blocksAcross > 1 ? layout.blocksAcross : layout.blocksPerSlice;
  const most = Math.max(Math.floor(RUN_BYTES / decodedBytes(layout)), 1);

  async function decodeRun(first: number, count: number): ReturnType<Run['decode']> {
    const blocks = Array.from({ length: count }, (_, index) => first + index);
    const present = blocks.filter((block) => layout.byteCounts[block]);
    const decoded = await decodeBlocks(await readStored(file, layout, present));
    let next = 0;
    return blocks.map((block) => (layout.byteCounts[block] ? decoded[next++] : undefined));
  }

  function runOf(block: number): Run {
    const first = block - ((block % line) % most);
    const count = Math.min(most, line - (first % line));
    const key = `${id} ${first}`;
    function decode(): ReturnType<Run['decode']> {
      const cached = cache?.get(key);
      if (cached) return cached;
      // The promise is what is kept, so that windows read at once share the work.
      const decoding = decodeRun(first, count);
      cache?.set(key, decoding, { size: count * decodedBytes(layout) });
      decoding.catch(() => cache?.delete(key));
      return decoding;
    }
    return { first, count, isCached: !!cache?.has(key), decode };
  }
  return { layout, runOf };
}

export type RunSource = (layout: Layout, nodata: number | undefined) => Promise<Runs>;

/** With `keeps`, the runs of all a file's layouts share one cache. */
export function createRunSource(file: OpenFile, { keeps }: { keeps: boolean }): RunSource {
  const cache: Cache | undefined = keeps ? new LRUCache({ maxSize: CACHE_BYTES }) : undefined;
  const opened = new WeakMap<Layout, Promise<Runs>>();
  let count = 0;
  return (layout, nodata) => {
    const runs = opened.get(layout) ?? openRuns(file, layout, nodata, cache, count++);
    opened.set(layout, runs);
    return runs;
  };
}
