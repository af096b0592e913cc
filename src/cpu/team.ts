import { messageOf, SlicError } from '../base/errors.js';
import type { WorkerThread } from '../base/platform.js';
import type { Constants } from '../plan/constants.js';
import type { Pass } from '../plan/passes.js';
import type { Band } from './arrays.js';
import type { Memory } from './memory.js';
import {
  type Assignment,
  CALLER_WAITS,
  CANCELLED,
  HEARTBEAT,
  LAST_TAKEN,
  PASS_INDEX,
  SIGNAL_WORDS,
  STEP_INDEX,
  TICKET,
  TICKET_UNIT,
  takeBand,
  UNFINISHED,
} from './signals.js';

/** The caller looks for the last bands for this long, and then leaves its thread to others. */
const SPIN_MS = 1;
/** A browser does not say when a worker is killed. One that shows no progress for this long is taken for dead. */
const SILENCE_MS = 10_000;
/** Unused for this long, a team ends its workers and lets go of its memory. */
const IDLE_MS = 10_000;

interface Member {
  worker: WorkerThread;
  /** The buffers that it was last sent, unless they have changed since. */
  memory: Memory | undefined;
}

/** Worker threads that help the calling thread, for one phase at a time. Whatever band they do not take, it does itself. */
export class Team {
  /** Shared memory that no job is using. */
  spare: Memory | undefined;
  isBusy = false;
  /** Why it has lost a worker, which ends it. */
  failure: SlicError | undefined;
  private readonly members: Member[] = [];
  private readonly signals = new Int32Array(new SharedArrayBuffer(4 * SIGNAL_WORDS));
  private number = 0;
  private wake = (): void => {};
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly start: (onMessage: () => void, onLoss: (cause: unknown) => void) => WorkerThread) {}

  /** Tells the workers what the next steps belong to, and starts any that are lacking. They join in when they can. */
  assign(memory: Memory, constants: Constants, passes: Pass[]): void {
    const { members, signals } = this;
    this.isBusy = true;
    clearTimeout(this.idleTimer);
    this.number = (this.number + 1) % 2 ** 20;
    try {
      while (!this.failure && members.length < memory.buffers.length - 1) {
        const member: Member = {
          memory: undefined,
          worker: this.start(
            () => this.wake(),
            (cause) => members.includes(member) && this.fail(cause),
          ),
        };
        members.push(member);
      }
    } catch (cause) {
      this.fail(cause);
    }
    members.forEach((member, index) => {
      if (memory.changed && member.memory === memory) member.memory = undefined;
      if (index + 1 >= memory.buffers.length) return;
      const buffers = member.memory === memory ? undefined : memory.buffers;
      member.worker.post({
        number: this.number,
        signals,
        thread: index + 1,
        constants,
        passes,
        buffers,
      } satisfies Assignment);
      member.memory = memory;
    });
    this.offer(0);
  }

  /** Runs a step's bands: `runBand` for those that the calling thread takes. */
  async run(
    passIndex: number,
    stepIndex: number,
    bands: Band[],
    runBand: (band: Band) => Promise<void>,
  ): Promise<void> {
    const { signals } = this;
    signals[PASS_INDEX] = passIndex;
    signals[STEP_INDEX] = stepIndex;
    signals[UNFINISHED] = signals[LAST_TAKEN] = bands.length;
    signals[CANCELLED] = signals[CALLER_WAITS] = 0;
    this.offer(bands.length);
    try {
      for (let index = 0; takeBand(signals, this.number); index++)
        await runBand(bands[index]).finally(() => Atomics.sub(signals, UNFINISHED, 1));
    } catch (error) {
      Atomics.store(signals, CANCELLED, 1);
      while (takeBand(signals, this.number)) Atomics.sub(signals, UNFINISHED, 1);
      throw error;
    } finally {
      // Even a stopped call waits, so that no worker writes into the next one's buffers.
      await this.finished();
    }
  }

  release(): void {
    this.isBusy = false;
    this.idleTimer = setTimeout(() => this.end(), IDLE_MS);
    this.idleTimer.unref?.();
  }

  private offer(bandCount: number): void {
    Atomics.store(this.signals, TICKET, this.number * TICKET_UNIT + bandCount);
    Atomics.notify(this.signals, TICKET);
  }

  private async finished(): Promise<void> {
    const { signals } = this;
    const isDone = (): boolean => Atomics.load(signals, UNFINISHED) === 0;
    for (const end = performance.now() + SPIN_MS; performance.now() < end; ) if (isDone()) return;
    Atomics.store(signals, CALLER_WAITS, 1);
    while (!isDone()) {
      if (this.failure) throw this.failure;
      const heartbeat = Atomics.load(signals, HEARTBEAT);
      // The timer also keeps Node alive.
      await new Promise<void>((resolve) => {
        const timer = setTimeout(() => {
          if (!isDone() && Atomics.load(signals, HEARTBEAT) === heartbeat) this.fail('it stopped answering');
          resolve();
        }, SILENCE_MS);
        this.wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }

  private fail(cause: unknown): void {
    this.failure ??= new SlicError('worker-lost', `A worker thread was lost (${messageOf(cause)}). Call again.`, {
      cause,
    });
    this.end();
    this.wake();
  }

  private end(): void {
    for (const { worker } of this.members.splice(0)) worker.stop();
    this.spare = undefined;
  }
}
