import type { Profile } from './types.js';

/** Long work that can pause at each `yield`, which gives the fraction done where that is known. */
export type Work<Result = void> = Generator<number | undefined, Result, void>;

/** A few milliseconds of the slowest stage. */
const SLICE_ITEMS = 1 << 16;
/** Work pauses for the event loop after this long, so an ordinary frame never does. */
const SLICE_MS = 40;

/** Calls `visit` on slices of rows that hold about `SLICE_ITEMS` items each. */
export function* inSlices(columns: number, rows: number, visit: (firstRow: number, endRow: number) => void): Work {
  const slice = Math.ceil(SLICE_ITEMS / columns);
  for (let row = 0; row < rows; row += slice) {
    visit(row, Math.min(row + slice, rows));
    yield;
  }
}

export function runNow<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** A message, unlike a timer, is neither clamped nor throttled in a background tab. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/** One call's link to the outside: it shares the thread, stops when told, and keeps the profile. */
export class Pacer {
  readonly profile: Profile = {
    stages: {},
    hostMs: 0,
    dispatches: 0,
    roundTrips: 0,
    bytesUploaded: 0,
    bytesDownloaded: 0,
    workspaceBytes: 0,
    distances: 0,
    threads: 1,
  };
  private sliceStart = performance.now();
  private reported = 0;

  constructor(
    /** Throws when the call should stop. */
    readonly check: () => void,
    readonly profiling: boolean,
    private readonly onProgress?: (fraction: number) => void,
  ) {}

  progress(fraction: number): void {
    if (fraction <= this.reported) return;
    this.reported = fraction;
    this.onProgress?.(fraction);
  }

  addTime(stage: string, milliseconds: number): void {
    this.profile.stages[stage] = (this.profile.stages[stage] ?? 0) + milliseconds;
  }

  addHostTime(stage: string, milliseconds: number): void {
    this.profile.hostMs += milliseconds;
    this.addTime(stage, milliseconds);
  }

  /** Runs `action`, and adds its time to the host and to `stage`. */
  time<Result>(stage: string, action: () => Result): Result {
    const start = performance.now();
    const result = action();
    this.addHostTime(stage, performance.now() - start);
    return result;
  }

  async run<Result>(stage: string, work: Work<Result>): Promise<Result> {
    for (;;) {
      this.check();
      const step = this.time(stage, () => work.next());
      if (step.done) return step.value;
      if (step.value) this.progress(step.value);
      if (performance.now() - this.sliceStart > SLICE_MS) {
        await nextTask();
        this.sliceStart = performance.now();
      }
    }
  }
}
