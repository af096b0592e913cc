import { refuseVolume } from '../base/options.js';
import { identity } from '../base/union-find.js';
import { graphOf } from '../graph/piece-graph.js';
import type { Backend, Pixels, Workspace } from '../plan/backend.js';
import { PATCH_FIELDS, PATCH_GUESS_X, PATCH_GUESS_Y, SUBPIXELS } from '../plan/motion-layout.js';
import { joinPhases } from '../plan/phases.js';
import { type Plan, withAttempt } from '../plan/plan.js';
import { Claims } from '../video/claims.js';
import { isCut } from '../video/cut.js';
import { planMotionSearch, sketchGrid } from '../video/motion-passes.js';
import {
  carriesRegions,
  clusterKey,
  framePhases,
  nextStart,
  type Start,
  steadyRanges,
  videoKey,
} from '../video/policy.js';
import { mergeBias, scheduleReviews, withAllDue } from '../video/reviews.js';
import {
  cellPatches,
  claimsOfPieces,
  claimsOfTraces,
  inheritIds,
  noteMotion,
  noteOrigins,
  regionPatches,
} from '../video/tracker.js';
import { type Job, mergePieces, needsMoreSeeds, type Outcome, prepareJob } from './job.js';

/** What the host keeps of a frame. Its arrays go by region, as the labels in the workspace do. */
interface Frame {
  plan: Plan;
  /** Counted from the last cut. */
  number: number;
  patches: Int32Array;
  /** Of merged regions. */
  centers?: Int32Array;
  reviews?: Float64Array;
  /** Each region's label, and its origin's. */
  order: Int32Array;
  origins: Int32Array;
  /** -1 until the video gives a new region its id. */
  ids: Int32Array;
  /** How clusters on the grid go on from it. */
  next: Start;
}

/** A video's latest frame, and the workspace that holds its labels and its sketch. */
interface Stream {
  backend: Backend;
  workspace: Workspace;
  frame: Frame;
}

function startOf(plan: Plan, last: Frame | undefined): Start {
  if (!last) return 'seeded';
  if (carriesRegions(plan)) return 'carried';
  return clusterKey(plan) === clusterKey(last.plan) ? last.next : 'seeded';
}

/** It only reads `last` and that frame's buffers, so it can fail or start again without loss. */
async function segmentFrame(
  workspace: Workspace,
  job: Job,
  plan: Plan,
  pixels: Pixels,
  last: Frame | undefined,
  reviewsAll = false,
): Promise<Frame> {
  const { output, pacer } = job;
  const { merge, constants } = plan;
  const start = startOf(plan, last);
  const number = last ? (last.number + 1) & 0xffff : 0;
  const search = last && planMotionSearch(plan, last.plan, last.ids.length, number);
  if (start === 'moving') workspace.swap('features', 'fresh');
  const phases = framePhases(plan, start, number, search);
  const inputs = { pixels, patches: last && reviewsAll ? withAllDue(last.patches) : last?.patches };
  let found = await (merge
    ? workspace.run(plan, phases.first, inputs, pacer)
    : workspace.run(plan, joinPhases(phases), { ...inputs, output }, pacer));
  if (search && isCut(found.motions, search.levels))
    return segmentFrame(workspace, job, withAttempt(plan, 0), pixels, undefined);
  const graph = graphOf(found, constants.channels);
  if (needsMoreSeeds(plan, graph)) {
    const seedsAgain = start !== 'carried' || reviewsAll;
    return segmentFrame(workspace, job, withAttempt(plan, plan.attempt + +seedsAgain), pixels, last, true);
  }
  const next = nextStart(plan, start, phases.first, found);
  const motions = search && { records: found.motions, firstRecord: search.firstRecord };

  let patches: Int32Array;
  let reviews: Float64Array | undefined;
  let centers: Int32Array | undefined;
  let claims: Claims | undefined;
  if (merge) {
    const bias = start === 'carried' && last?.reviews && motions ? mergeBias(graph, last.reviews, motions) : undefined;
    const regions = await mergePieces(workspace, graph, merge, plan, pacer, bias);
    patches = pacer.time('track', () => regionPatches(graph, regions, constants));
    centers = regions.centers;
    if (bias && motions && last?.centers) {
      const lastCenters = last.centers;
      claims = pacer.time('track', () => claimsOfPieces(graph, regions, lastCenters));
      noteOrigins(regions, claims, motions);
    }
    const lineage = claims && motions && last?.reviews && { records: last.reviews, claims, motions };
    reviews = pacer.time('track', () => scheduleReviews(patches, regions, plan, lineage));
    found = await workspace.run(plan, phases.last, { pixels, regions, output }, pacer);
  } else patches = cellPatches(constants);

  return pacer.time('track', () => {
    const count = patches.length / PATCH_FIELDS;
    claims ??= last ? claimsOfTraces(found.traces, sketchGrid(plan), patches) : new Claims(count);
    if (motions) noteMotion(patches, claims, motions);
    const order = merge ? found.order.slice(0, count) : identity(count);
    const ids = merge ? inheritIds(claims, last?.ids ?? new Int32Array(0)) : order;
    const origins = claims.origins.map((old) => (last && old >= 0 ? last.order[old] : -1));
    return { plan, number, patches, centers, reviews, order, origins, ids, next };
  });
}

/** The frame's arrays, by label. */
function outcomeOf({ patches, order, origins, ids }: Frame): Outcome {
  const count = order.length;
  const outcome = {
    count,
    ids: new Int32Array(count),
    origins: new Int32Array(count),
    motion: new Float32Array(2 * count),
  };
  for (let region = 0; region < count; region++) {
    const label = order[region];
    outcome.ids[label] = ids[region];
    outcome.origins[label] = origins[region];
    outcome.motion[2 * label] = patches[region * PATCH_FIELDS + PATCH_GUESS_X] / SUBPIXELS;
    outcome.motion[2 * label + 1] = patches[region * PATCH_FIELDS + PATCH_GUESS_Y] / SUBPIXELS;
  }
  return outcome;
}

/** Segments frames one at a time, each from where the last one left off. A frame that fails changes nothing. */
export class Video {
  private stream: Stream | undefined;
  private nextId = 0;

  async segment(job: Job): Promise<Outcome> {
    const { backend, pacer } = job;
    refuseVolume(job.picture, 'warmStart');
    const { stream } = this;
    const lastPlan = stream?.frame.plan;
    const { plan, pixels } = await prepareJob(job, {
      attempt: lastPlan?.attempt,
      chooseRanges: (measured) => steadyRanges(measured, lastPlan?.shape.ranges),
    });
    const continued =
      stream?.backend === backend && videoKey(stream.frame.plan) === videoKey(plan) ? stream : undefined;
    const workspace = continued?.workspace ?? backend.open();
    let frame: Frame;
    try {
      frame = await segmentFrame(workspace, job, continued ? plan : withAttempt(plan, 0), pixels, continued?.frame);
      // The caller's last chance to stop the call.
      pacer.progress(1);
    } catch (error) {
      if (continued) {
        workspace.discardAllBut(['previous', 'lastSketch']);
        continued.frame.next = 'seeded';
      } else workspace.close(false);
      throw error;
    }
    workspace.swap('labels', 'previous');
    workspace.swap('sketch', 'lastSketch');
    if (!continued) stream?.workspace.close(stream.backend === backend);
    const { ids } = frame;
    for (let region = 0; region < ids.length; region++) if (ids[region] < 0) ids[region] = this.nextId++ & 0x7fffffff;
    this.stream = { backend, workspace, frame };
    return outcomeOf(frame);
  }

  close(): void {
    this.stream?.workspace.close(true);
  }
}
