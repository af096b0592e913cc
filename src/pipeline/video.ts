import { graphOf } from '../graph/piece-graph.js';
import { identity } from '../graph/union-find.js';
import type { Backend, Workspace } from '../plan/backend.js';
import type { Start } from '../plan/passes.js';
import { joinPhases } from '../plan/phases.js';
import { withAttempt } from '../plan/plan.js';
import { framePhases, judgeFrame, keyOf, mergeBias } from '../video/policy.js';
import { Tracker } from '../video/tracker.js';
import { type Job, mergePieces, needsMoreSeeds, type Outcome, prepareJob } from './job.js';

/** How a frame follows the last one. */
interface Continuation {
  start: Start;
  frame: number;
  /** Of the last frame's plan. */
  key: string;
  attempt: number;
}

/** A video's state on one backend. Its workspace holds the last frame. */
interface Stream {
  backend: Backend;
  workspace: Workspace;
  tracker: Tracker;
  next: Continuation;
  /** The label of each region of the last frame. */
  order?: Int32Array;
}

const COLD: Continuation = { start: 'cold', frame: 0, key: '', attempt: 0 };

async function segmentFrame(stream: Stream, job: Job): Promise<Outcome> {
  const { workspace, tracker } = stream;
  const { output, pacer } = job;
  const prepared = await prepareJob(job, { keepFrame: true, attempt: stream.next.attempt });
  const { pixels } = prepared;
  const continues = stream.next.key === keyOf(prepared.plan);
  let plan = continues ? prepared.plan : withAttempt(prepared.plan, 0);

  for (let start = continues ? stream.next.start : 'cold'; ; start = 'cold') {
    const { merge, grid } = plan;
    const frame = start === 'cold' ? 0 : stream.next.frame;
    const phases = framePhases(plan, start, frame);
    const found = await (merge
      ? workspace.run(plan, phases.first, { pixels }, pacer)
      : workspace.run(plan, joinPhases(phases), { pixels, output }, pacer));
    const graph = graphOf(found, plan.constants.channels);
    const nextStart = judgeFrame(plan, phases.first, found);
    if (nextStart === 'cold' || needsMoreSeeds(plan, graph)) {
      plan = withAttempt(plan, start === 'cold' ? plan.attempt + 1 : 0);
      continue;
    }
    stream.next = { start: nextStart, frame: (frame + 1) & 0xffff, key: keyOf(plan), attempt: plan.attempt };
    const clusters = grid.columns * grid.rows;
    if (!merge) {
      const origins = start === 'cold' ? new Int32Array(clusters).fill(-1) : identity(clusters);
      return { count: clusters, ids: identity(clusters), origins, motion: new Float32Array(2 * clusters) };
    }

    const lastRegions = start === 'cold' ? undefined : pacer.time('track', () => tracker.recall(graph));
    const regions = await mergePieces(workspace, graph, merge, plan, pacer, mergeBias(merge, lastRegions));
    pacer.time('track', () => tracker.advance(graph, regions, clusters, lastRegions));
    const { order } = await workspace.run(plan, phases.last, { pixels, regions, output }, pacer);
    const ids = new Int32Array(regions.count);
    const origins = new Int32Array(regions.count);
    const motion = new Float32Array(2 * regions.count);
    for (let region = 0; region < regions.count; region++) {
      const label = order[region];
      ids[label] = tracker.ids[region];
      origins[label] = stream.order?.[tracker.sources[region]] ?? -1;
      motion[2 * label] = tracker.motion[2 * region];
      motion[2 * label + 1] = tracker.motion[2 * region + 1];
    }
    stream.order = order.slice(0, regions.count);
    return { count: regions.count, ids, origins, motion };
  }
}

/** Segments frames one at a time, each from where the last one left off. */
export class Video {
  private stream: Stream | undefined;
  private nextId = 0;

  /** A video moves to another backend only once a frame has succeeded there. Until then it can go on where it was. */
  async segment(job: Job): Promise<Outcome> {
    const { backend } = job;
    const last = this.stream;
    const stream =
      last?.backend === backend
        ? last
        : { backend, workspace: backend.open(), tracker: new Tracker(this.nextId), next: COLD };
    try {
      const outcome = await segmentFrame(stream, job);
      if (stream !== last) last?.workspace.close(false);
      this.stream = stream;
      this.nextId = stream.tracker.nextId;
      return outcome;
    } catch (error) {
      stream.workspace.close(false);
      if (stream === last) this.stream = undefined;
      throw error;
    }
  }

  close(): void {
    this.stream?.workspace.close(true);
  }
}
