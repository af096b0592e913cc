// How many threads a job gets, and the team that all of a realm's segmenters share.

import { pixelCount, type SegmenterOptions } from '../base/options.js';
import type { Platform } from '../base/platform.js';
import { cpuWork } from '../plan/cost.js';
import { isLargeVolume } from '../plan/methods.js';
import type { Plan } from '../plan/plan.js';
import { Team } from './team.js';

/** In the units of `cpuWork`: what is worth one more thread, and how much repays starting and warming workers. */
const WORK_PER_THREAD = 2 ** 17;
const LONG_WORK = 2 ** 25;
/** Past this, the serial share leaves little to gain. */
const MOST_AUTO_THREADS = 16;
/** After this many lost teams, workers are taken not to work here, as under a Content Security Policy. */
const MOST_FAILURES = 3;

let team: Team | undefined;
let failures = 0;
let workSoFar = 0;

export function mostThreads(asked: SegmenterOptions['threads'], platform: Platform): number {
  if (!platform.canShareMemory() || failures >= MOST_FAILURES) return 1;
  return typeof asked === 'number' ? asked : Math.min(platform.cores(), MOST_AUTO_THREADS);
}

/** With `'auto'`, the first short jobs run alone: there may be too few to repay the start-up. */
export function threadsFor({ shape, options }: Plan, asked: SegmenterOptions['threads'], platform: Platform): number {
  const most = mostThreads(asked, platform);
  if (most === 1 || typeof asked === 'number') return most;
  // Workers need shared copies of the samples and the labels, which nearly double a volume's memory.
  if (isLargeVolume(shape)) return 1;
  const work = cpuWork(pixelCount(shape), options);
  const threads = Math.max(Math.min(Math.floor(work / WORK_PER_THREAD), most), 1);
  if (threads > 1) workSoFar += options.warmStart ? LONG_WORK : work;
  return workSoFar >= LONG_WORK ? threads : 1;
}

export async function sharedTeam(platform: Platform): Promise<Team> {
  if (team && !team.failure) return team;
  const { default: code } = await import('./worker.js?bundled');
  if (team?.failure) {
    failures++;
    team = undefined;
  }
  team ??= new Team((onMessage, onLoss) => platform.startWorker(code, onMessage, onLoss));
  return team;
}
