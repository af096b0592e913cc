import { clusterPasses, graphPasses } from '../../plan/passes.js';
import type { Plan } from '../../plan/plan.js';
import type { FeatureRows } from './features.js';
import { graphHalo, graphUnit } from './halos.js';
import { planOfWindow, type TiledJob, tilePhase, tryToRun } from './job.js';
import { windowUnits } from './limits.js';
import type { Stitcher } from './stitch.js';
import { rowsOf } from './windows.js';

const NO_PIXELS = { source: new Uint8Array(0), mask: undefined };

/** The first phase from `seed` on, in windows of whole rows of the lattice. */
export async function clusterInWindows(
  job: TiledJob,
  whole: Plan,
  features: FeatureRows,
  stitcher: Stitcher,
): Promise<void> {
  const { width, height, latticeHeight, shift } = whole.constants;
  const [halo, unit] = [graphHalo(whole), graphUnit(whole)];
  let units = Math.min(windowUnits(whole, job.tileSize, job.threads), Math.ceil((latticeHeight - 2 * halo) / unit));
  for (let [windowTop, top] = [0, 0]; top < latticeHeight; ) {
    const nextTop = windowTop + Math.max(units, 1) * unit;
    const windowEnd = Math.min(nextTop + 2 * halo, latticeHeight);
    const end = windowEnd < latticeHeight ? nextTop + halo : latticeHeight;
    const writes = await features.rows(windowTop, windowEnd);

    const window = rowsOf(width, windowTop << shift, Math.min(windowEnd << shift, height));
    const plan: Plan = { ...planOfWindow(whole, window), hasNoPixels: true };
    // Nothing is converted, so that takes no room either.
    plan.constants.sampleBytes = 0;
    const clustering = clusterPasses(plan, false).filter(({ stage }) => stage !== 'lab');
    const phase = tilePhase(plan.merge ? [...clustering, ...graphPasses(plan)] : clustering, {
      reserves: plan.merge ? ['frame', 'graph'] : ['frame'],
      clears: ['counters', 'tiles', 'sums'],
      reads: stitcher.reads,
    });
    const hasRun = await tryToRun(job, units > 1, async (workspace) => {
      const readback = await workspace.run(plan, phase, { pixels: NO_PIXELS, writes }, job.pacer);
      job.pacer.time('stitch', () => stitcher.add(readback, { windowTop, top, end }));
    });
    if (!hasRun) {
      units >>= 1;
      continue;
    }
    if (stitcher.catchUp) await job.pacer.run('merge', stitcher.catchUp());
    [windowTop, top] = [nextTop, end];
  }
}
