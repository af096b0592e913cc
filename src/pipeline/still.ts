import { inSlices, type Work } from '../base/pacer.js';
import { graphOf } from '../graph/piece-graph.js';
import type { Prepared } from '../input/plain.js';
import type { LabelTarget, Workspace } from '../plan/backend.js';
import { cellCount } from '../plan/grid.js';
import { clusterPasses } from '../plan/passes.js';
import { joinPhases, phasesOf } from '../plan/phases.js';
import { withAttempt } from '../plan/plan.js';
import { type Job, mergePieces, needsMoreSeeds, type Outcome, prepareJob, withWorkspace } from './job.js';

/** `areas` has the masked pixels first, then each region's. */
export function addAreas(labels: Int32Array, areas: Float64Array): Work {
  return inSlices(1, labels.length, (start, end) => {
    for (let first = start | 0, next = first; first < end; first = next) {
      const label = labels[first];
      do next++;
      while (next < end && labels[next] === label);
      areas[label + 1] += next - first;
    }
  });
}

/** Whether every region has at least `leastArea` pixels. */
function* isLargeEnough(labels: Int32Array, count: number, leastArea: number): Work<boolean> {
  const areas = new Float64Array(count + 1);
  yield* addAreas(labels, areas);
  return areas.subarray(1).every((area) => area >= leastArea);
}

/** The first phase, the merge, the last phase. Gives nothing if a coarse plan fell short. */
async function runPlan(
  workspace: Workspace,
  { plan, pixels }: Prepared,
  { output, pacer }: Pick<Job, 'output' | 'pacer'>,
): Promise<Outcome | undefined> {
  const { merge, grid, shape, options } = plan;
  const phases = phasesOf(plan, clusterPasses(plan, false));
  if (!merge) {
    await workspace.run(plan, joinPhases(phases), { pixels, output }, pacer);
    return { count: cellCount(grid) };
  }
  const graph = graphOf(await workspace.run(plan, phases.first, { pixels }, pacer), plan.constants.channels);
  if (needsMoreSeeds(plan, graph))
    return shape.coarse
      ? undefined
      : runPlan(workspace, { plan: withAttempt(plan, plan.attempt + 1), pixels }, { output, pacer });

  const merged = await mergePieces(workspace, graph, merge, plan, pacer);
  const count = merged.count + (shape.coarse?.islets ?? 0);
  if (shape.coarse && count !== grid.target) return undefined;
  const paint = (target: LabelTarget) =>
    workspace.run(plan, phases.last, { pixels, regions: { ...merged, count }, output: target }, pacer);
  if (shape.coarse && options.minRegionSize) {
    const labels =
      'length' in output ? output : new Int32Array(shape.frameWidth * shape.frameHeight * shape.frameDepth);
    await paint(labels);
    if (!(await pacer.run('merge', isLargeEnough(labels, count, options.minRegionSize)))) return undefined;
    if (labels === output) return { count };
  }
  await paint(output);
  return { count };
}

/** Segments one image. */
export async function segmentStill(job: Job): Promise<Outcome> {
  for (let mayBeCoarse = true; ; mayBeCoarse = false) {
    const prepared = await prepareJob(job, { mayBeCoarse });
    const outcome = await withWorkspace(job.backend, (workspace) => runPlan(workspace, prepared, job));
    if (outcome) return outcome;
  }
}
