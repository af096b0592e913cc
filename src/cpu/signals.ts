// What the calling thread and its workers tell each other: words of shared memory, and one kind of message.

import type { Constants } from '../plan/constants.js';
import { MOST_BANDS } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import type { Buffers } from './arrays.js';

/** The latest assignment's number times `TICKET_UNIT`, plus the bands of the current step that nobody has taken. */
export const TICKET = 0;
export const TICKET_UNIT = 2 * MOST_BANDS;
export const UNFINISHED = 1;
/** Workers take bands from the bottom, and the caller from the top, so rows tend to stay in one cache. */
export const LAST_TAKEN = 2;
export const PASS_INDEX = 3;
export const STEP_INDEX = 4;
/** The caller waits for a message that the step is done; or has given the step up. */
export const CALLER_WAITS = 5;
export const CANCELLED = 6;
/** Rises as long as workers make progress. */
export const HEARTBEAT = 7;
export const SIGNAL_WORDS = 8;

export interface Assignment {
  number: number;
  signals: Int32Array;
  thread: number;
  constants: Constants;
  passes: Pass[];
  /** Left out when they are the last assignment's. */
  buffers: Buffers | undefined;
}

/** Takes one of assignment `number`'s bands, if there is one. Its step stays current until that band is finished. */
export function takeBand(signals: Int32Array, number: number): boolean {
  for (;;) {
    const ticket = Atomics.load(signals, TICKET);
    const left = ticket - number * TICKET_UNIT;
    if (left <= 0 || left >= TICKET_UNIT) return false;
    if (Atomics.compareExchange(signals, TICKET, ticket, ticket - 1) === ticket) return true;
  }
}
