import type { Tinypool } from 'tinypool';
import type { Segmenter } from '../api/segmenter.js';
import { hasRoom, JobQueue } from '../base/job-queue.js';
import type { Output } from './save.js';
import { type FileResult, type FileTask, type Progress, segmentFile } from './segment-file.js';

export type Summary = FileResult & { milliseconds: number };

/** A batch that has run this long will repay starting a thread for each core. */
const LONG_BATCH_MS = 1000;
/** Pixels in hand for each thread. A larger file is shared among the threads instead, which needs no more memory. */
const PIXELS_PER_THREAD = 2 ** 24;
/** One file decoding, one segmenting, one encoding and one writing. */
const STAGES_OF_A_FILE = 4;

/** Spreads files over the cores: at first by overlapping their stages, and in a long batch a file to a thread. */
export class FileRunner {
  readonly filesAtOnce: number;
  private readonly start = performance.now();
  private readonly queue = new JobQueue((jobs, load, pixels) =>
    this.pool && pixels <= PIXELS_PER_THREAD
      ? jobs === 0 || load + pixels <= this.threads * PIXELS_PER_THREAD
      : hasRoom(jobs, load, pixels),
  );
  private pool: Promise<Tinypool> | undefined;

  constructor(
    private readonly segmenter: Segmenter,
    private readonly threads: number,
    /** For the files that this thread takes. */
    private readonly onProgress: Progress,
  ) {
    this.filesAtOnce = STAGES_OF_A_FILE * threads;
  }

  /** `save` is called in the file's turn, so that waiting files hold no descriptors. */
  async run(
    task: Omit<FileTask, 'outputs'>,
    pixels: number,
    filesLeft: number,
    save: (write: (outputs: Output[]) => Promise<Summary>) => Promise<Summary>,
  ): Promise<Summary> {
    const { segmenter, threads } = this;
    const leave = await this.queue.enter(pixels, undefined);
    try {
      const start = performance.now();
      const suitsPool = threads > 1 && segmenter.backend === 'cpu' && pixels <= PIXELS_PER_THREAD;
      if (suitsPool && start - this.start > LONG_BATCH_MS && filesLeft >= this.filesAtOnce) {
        const filename = new URL(/* @vite-ignore */ './file-worker.js', import.meta.url).href;
        this.pool ??= import('tinypool').then(
          (loaded) =>
            new loaded.Tinypool({ filename, minThreads: threads, maxThreads: threads, concurrentTasksPerWorker: 2 }),
        );
      }
      const pool = suitsPool ? await this.pool : undefined;
      return await save(async (outputs) => {
        const whole = { ...task, outputs };
        const result: FileResult = await (pool?.run(whole) ?? segmentFile(whole, segmenter, this.onProgress));
        return { ...result, milliseconds: Math.round(performance.now() - start) };
      });
    } finally {
      leave();
    }
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}
