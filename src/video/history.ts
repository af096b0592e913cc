import type { Change } from '../backend.js';
import type { SegmentOptions } from '../options.js';
import { extentOf, type Start } from '../plan/passes.js';
import type { Plan } from '../plan/plan.js';
import { Tracker } from './tracker.js';

/** A frame is a scene cut when this share of its tiles changed colour. */
const CUT_SHARE = 0.45;
/**
 * The camera is taken to move, and the next frame holds nothing, when a frame let go of this share of
 * its tiles; and to go on moving while this share changes.
 */
const STARTS_MOVING = 0.6;
const KEEPS_MOVING = 0.15;

function shareOf({ firstPasses, constants }: Plan, tiles: number): number {
  const hold = firstPasses.find(({ stage }) => stage === 'hold');
  const [across, down] = hold ? extentOf(hold, constants) : [1, 1];
  return tiles / (across * down);
}

export function isCut(plan: Plan, { cutTiles }: Change): boolean {
  return shareOf(plan, cutTiles) > CUT_SHARE;
}

/** Frames with the same key leave arrays that mean the same. A mask's area moves two harmless constants. */
export function keyOf({ constants, merge }: Plan, { method = 'fast' }: SegmentOptions): string {
  return JSON.stringify([method, merge?.kind, { ...constants, speckArea: 0, regionScale: 0 }]);
}

/** How the next frame may continue. */
export interface Continuation {
  key: string;
  /** The attempt that gave enough pieces. */
  attempt: number;
  start: Start;
  frame: number;
}

/** What a video remembers, beside the arrays in its workspace. */
export class History {
  private next: Continuation | undefined;

  constructor(readonly tracker = new Tracker()) {}

  /** A history that starts cold, with ids that this one has not used. */
  restarted(): History {
    return new History(new Tracker(this.tracker.nextId));
  }

  /** Until `remember` is called again, the workspace is not fit to continue from. */
  take(): Continuation | undefined {
    const { next } = this;
    this.next = undefined;
    return next;
  }

  remember(plan: Plan, options: SegmentOptions, attempt: number, frame: number, { changedTiles }: Change): void {
    const start =
      shareOf(plan, changedTiles) > (plan.start === 'moving' ? KEEPS_MOVING : STARTS_MOVING) ? 'moving' : 'held';
    this.next = { key: keyOf(plan, options), attempt, start, frame: plan.start === 'cold' ? 1 : (frame + 1) & 0xffff };
  }
}
