/** Frames that may overlap on the GPU: one uploading, one computing, one merging or reading back. */
const FRAMES = 3;
const FRAME_PIXELS = 2 ** 25;
/** Small images share their round trips, so many of them go at once. */
const SMALL_JOBS = 64;
const SMALL_PIXELS = 2 ** 20;

/** Whether another job of `pixels` may join `jobs` that together have `load` pixels. */
export function hasRoom(jobs: number, load: number, pixels: number): boolean {
  const total = load + pixels;
  return jobs === 0 || (jobs < FRAMES && total <= FRAME_PIXELS) || (jobs < SMALL_JOBS && total <= SMALL_PIXELS);
}

export const oneAtATime = (jobs: number): boolean => jobs === 0;

/** Lets jobs start in the order of their asking, while there is room. That bounds their memory. */
export class JobQueue {
  private jobs = 0;
  private load = 0;
  private readonly waiting = new Set<{ pixels: number; start(): void }>();

  constructor(private readonly admits: typeof hasRoom) {}

  /** Resolves with the function to call when the job is over. An abort ends the wait at once. */
  enter(pixels: number, signal: AbortSignal | undefined): Promise<() => void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        this.waiting.delete(entry);
        reject(signal?.reason);
        this.advance();
      };
      const leave = (): void => {
        this.jobs--;
        this.load -= pixels;
        this.advance();
      };
      const start = (): void => {
        signal?.removeEventListener('abort', abort);
        resolve(leave);
      };
      const entry = { pixels, start };
      signal?.addEventListener('abort', abort, { once: true });
      this.waiting.add(entry);
      this.advance();
    });
  }

  private advance(): void {
    for (const entry of this.waiting) {
      if (!this.admits(this.jobs, this.load, entry.pixels)) return;
      this.waiting.delete(entry);
      this.jobs++;
      this.load += entry.pixels;
      entry.start();
    }
  }
}
