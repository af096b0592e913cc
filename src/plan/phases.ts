import type { Range } from '../base/types.js';
import type { BufferName, Lifetime, Readback, VideoLengths } from './buffers.js';
import { graphPasses, labelPasses, type Pass, type PassSettings, sourcePasses } from './passes.js';
import type { Plan } from './plan.js';

/** What a backend does between two visits to the host. First comes the sizing, then the clearing. */
export interface Phase {
  /** Of the buffers that only a video has. */
  lengths?: VideoLengths;
  reserves: Lifetime[];
  /** It reserves the frame again, at the same size, and keeps the last phase's values. */
  continues?: boolean;
  clears: BufferName[];
  passes: Pass[];
  reads: (keyof Readback)[];
  /** The share of the job that is done before and after it; short of 1, which is for the finished result. */
  progress: Range;
}

/** The phases before and after the merge. */
export interface Phases {
  first: Phase;
  last: Phase;
}

/** `clustering` gives every sample its cluster, and `settings` are for the passes after the merge. */
export function phasesOf(plan: Plan, clustering: Pass[], settings: PassSettings = {}): Phases {
  const firstPasses = [...sourcePasses(plan), ...clustering, ...(plan.merge ? graphPasses(plan) : [])];
  const lastPasses = labelPasses(plan, settings);
  const total = firstPasses.length + lastPasses.length + 1;
  const first: Phase = {
    reserves: plan.merge ? ['frame', 'graph'] : ['frame'],
    clears: ['counters', 'tiles', 'sums'],
    passes: firstPasses,
    reads: plan.merge ? ['pieceSums', 'borders'] : [],
    progress: [0, firstPasses.length / total],
  };
  const progress: Range = [first.progress[1], 1 - 1 / total];
  return {
    first,
    last: { reserves: ['labels'], clears: [], passes: lastPasses, reads: ['order'], progress },
  };
}

/** With no merge between them, the two phases are one. */
export function joinPhases({ first, last }: Phases): Phase {
  return {
    ...first,
    reads: [...first.reads, ...last.reads.filter((name) => name !== 'order')],
    reserves: [...first.reserves, ...last.reserves],
    passes: [...first.passes, ...last.passes],
    progress: [0, last.progress[1]],
  };
}

/** The share of the job that is done after the first `done` passes of a phase. */
export function progressAfter({ passes, progress: [before, after] }: Phase, done: number): number {
  return before + ((after - before) * done) / passes.length;
}
