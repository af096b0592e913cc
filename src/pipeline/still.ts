import { graphOf } from '../graph/piece-graph.js';
import { clusterPasses } from '../plan/passes.js';
import { joinPhases, phasesOf } from '../plan/phases.js';
import { withAttempt } from '../plan/plan.js';
import { type Job, mergePieces, needsMoreSeeds, type Outcome, prepareJob, withWorkspace } from './job.js';

/** Segments one image: the first phase, the merge, the last phase. */
export async function segmentStill(job: Job): Promise<Outcome> {
  const { output, pacer } = job;
  const { plan: firstPlan, pixels } = await prepareJob(job);
  return withWorkspace(job.backend, async (workspace) => {
    for (let plan = firstPlan; ; plan = withAttempt(plan, plan.attempt + 1)) {
      const phases = phasesOf(plan, 'cold', clusterPasses(plan, false));
      if (!plan.merge) {
        await workspace.run(plan, joinPhases(phases), { pixels, output }, pacer);
        return { count: plan.grid.columns * plan.grid.rows };
      }
      const graph = graphOf(await workspace.run(plan, phases.first, { pixels }, pacer), plan.constants.channels);
      if (needsMoreSeeds(plan, graph)) continue;
      const regions = await mergePieces(workspace, graph, plan.merge, plan, pacer);
      await workspace.run(plan, phases.last, { pixels, regions, output }, pacer);
      return { count: regions.count };
    }
  });
}
