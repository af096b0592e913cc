import type { LabelTarget, Workspace } from './backend.js';
import { Merger } from './connectivity/merge.js';
import { markForebears, regionsOf } from './connectivity/regions.js';
import type { Prepared } from './input/prepare.js';
import type { SegmentOptions } from './options.js';
import type { Pacer } from './pacer.js';
import type { Start } from './plan/passes.js';
import { makePlan, type Plan } from './plan/plan.js';
import { type History, isCut, keyOf } from './video/history.js';

export interface Outcome {
  labels: Int32Array | undefined;
  count: number;
  ids: Int32Array | undefined;
}

const mergers = /* @__PURE__ */ new WeakMap<Workspace, Merger>();

/** Segments one image on either backend: first passes, merge, last passes. */
export async function runJob(
  workspace: Workspace,
  { shape, pixels }: Prepared,
  options: SegmentOptions,
  into: LabelTarget,
  pacer: Pacer,
  history?: History,
): Promise<Outcome> {
  const next = history?.take();
  const frame = next?.frame ?? 0;
  let attempt = next?.attempt ?? 0;
  const planFor = (start: Start): Plan =>
    pacer.time('plan', () => makePlan(shape, options, { attempt, start, frame, keepSums: !!history }));
  let plan = planFor(next?.start ?? 'cold');
  const startCold = (nextAttempt: number): void => {
    attempt = nextAttempt;
    plan = planFor('cold');
  };
  if (next && next.key !== keyOf(plan, options)) startCold(0);

  if (!plan.merge) {
    let painted = await workspace.paint(plan, pixels, into, pacer);
    if (isCut(plan, painted)) {
      startCold(0);
      painted = await workspace.paint(plan, pixels, into, pacer);
    }
    const count = plan.grid.columns * plan.grid.rows;
    history?.remember(plan, options, attempt, frame, painted);
    return { labels: painted.labels, count, ids: history && Int32Array.from({ length: count }, (_, id) => id) };
  }

  let graph = await workspace.findPieces(plan, pixels, pacer);
  for (;;) {
    const tooFew = plan.merge?.kind === 'count' && graph.count < plan.grid.target;
    if (isCut(plan, graph) || (tooFew && plan.start !== 'cold')) startCold(0);
    // This ends: cells of one pixel give one piece per pixel.
    else if (tooFew) startCold(attempt + 1);
    else break;
    graph = await workspace.findPieces(plan, pixels, pacer);
  }

  const merger = mergers.get(workspace) ?? new Merger();
  mergers.set(workspace, merger);
  const lastRegions =
    history && plan.start !== 'cold' ? pacer.time('track', () => history.tracker.recall(graph)) : undefined;
  await pacer.run('merge', merger.merge(graph, plan.merge as NonNullable<Plan['merge']>, lastRegions?.slice()));
  const regions = pacer.time('merge', () => regionsOf(merger, graph.count, plan.constants));
  const clusters = plan.grid.columns * plan.grid.rows;
  const forebears =
    history && pacer.time('track', () => history.tracker.advance(graph, regions, clusters, lastRegions));
  if (forebears) markForebears(regions, forebears);

  const { labels, order } = await workspace.paint(plan, regions, into, pacer);
  const ids = history && new Int32Array(regions.count);
  for (let region = 0; ids && region < regions.count; region++) ids[order[region]] = history.tracker.ids[region];
  history?.remember(plan, options, attempt, frame, graph);
  return { labels, count: regions.count, ids };
}
