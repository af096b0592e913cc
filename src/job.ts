import type { LabelTarget, Workspace } from './backend.js';
import { Merger } from './connectivity/merge.js';
import { regionsOf } from './connectivity/regions.js';
import type { Prepared } from './input/prepare.js';
import type { SegmentOptions } from './options.js';
import type { Pacer } from './pacer.js';
import { TILE } from './plan/layout.js';
import { makePlan, type Plan } from './plan/plan.js';
import type { Tracker } from './video/tracker.js';

/** What a video remembers, beside the arrays in its workspace. */
export interface History {
  tracker: Tracker;
  /** The last frame, if it finished: its constants, and the attempt that gave enough pieces. */
  last: { key: string; attempt: number } | undefined;
}

export interface Outcome {
  labels: Int32Array | undefined;
  count: number;
  ids: Int32Array | undefined;
}

/** A frame is a scene cut when this share of its tiles changed colour. */
const CUT_SHARE = 0.45;

const mergers = /* @__PURE__ */ new WeakMap<Workspace, Merger>();

function isCut({ constants }: Plan, cutTiles: number): boolean {
  return cutTiles > CUT_SHARE * Math.ceil(constants.latticeWidth / TILE) * Math.ceil(constants.latticeHeight / TILE);
}

/** Frames with the same key leave arrays that mean the same. A mask's area moves two harmless constants. */
function keyOf({ constants, merge }: Plan, { method = 'fast' }: SegmentOptions): string {
  return JSON.stringify([method, merge?.kind, { ...constants, speckArea: 0, regionScale: 0 }]);
}

/** Segments one image on either backend: first passes, merge, last passes. */
export async function runJob(
  workspace: Workspace,
  { shape, pixels }: Prepared,
  options: SegmentOptions,
  into: LabelTarget,
  pacer: Pacer,
  history?: History,
): Promise<Outcome> {
  const planFor = (attempt: number, warm: boolean): Plan =>
    pacer.time('plan', () => makePlan(shape, options, { attempt, warm, keepSums: !!history }));
  const last = history?.last;
  // Until this frame is whole, the workspace is not fit to continue from.
  if (history) history.last = undefined;
  let attempt = last?.attempt ?? 0;
  let plan = planFor(attempt, !!last);
  const startCold = (nextAttempt: number): void => {
    attempt = nextAttempt;
    plan = planFor(attempt, false);
  };
  const finish = (outcome: Outcome): Outcome => {
    if (history) history.last = { key: keyOf(plan, options), attempt };
    return outcome;
  };
  if (last && last.key !== keyOf(plan, options)) startCold(0);

  if (!plan.merge) {
    let painted = await workspace.paint(plan, pixels, into, pacer);
    if (isCut(plan, painted.cutTiles)) {
      startCold(0);
      painted = await workspace.paint(plan, pixels, into, pacer);
    }
    const count = plan.grid.columns * plan.grid.rows;
    return finish({ labels: painted.labels, count, ids: history && Int32Array.from({ length: count }, (_, id) => id) });
  }

  let graph = await workspace.findPieces(plan, pixels, pacer);
  for (;;) {
    const tooFew = plan.merge?.kind === 'count' && graph.count < plan.grid.target;
    if (isCut(plan, graph.cutTiles) || (tooFew && plan.warm)) startCold(0);
    // This ends: cells of one pixel give one piece per pixel.
    else if (tooFew) startCold(attempt + 1);
    else break;
    graph = await workspace.findPieces(plan, pixels, pacer);
  }

  const merger = mergers.get(workspace) ?? new Merger();
  mergers.set(workspace, merger);
  const lastIds = history && plan.warm ? pacer.time('track', () => history.tracker.recall(graph)) : undefined;
  await pacer.run('merge', merger.merge(graph, plan.merge as NonNullable<Plan['merge']>, lastIds?.slice()));
  const regions = pacer.time('merge', () => regionsOf(merger, graph.count, plan.constants));
  const clusters = plan.grid.columns * plan.grid.rows;
  const regionIds = history && pacer.time('track', () => history.tracker.identify(graph, regions, clusters, lastIds));

  const { labels, order } = await workspace.paint(plan, regions, into, pacer);
  const ids = regionIds && new Int32Array(regions.count);
  if (ids) for (let region = 0; region < regions.count; region++) ids[order[region]] = regionIds[region];
  return finish({ labels, count: regions.count, ids });
}
