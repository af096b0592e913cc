import type { SegmentOptions } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { LabelMap } from '../base/types.js';
import { graphOfLabels } from '../cpu/label-graph.js';
import type { PieceGraph } from '../graph/piece-graph.js';
import { prepare } from '../input/prepare.js';
import type { Plan } from '../plan/plan.js';
import { checkImageOf, type ReadyImage } from './check.js';
import { unmaskedPixels } from './runs.js';

/** The regions' colours and borders as `precise` measures them, in the units of the plan's scale. */
export function measureRegions(
  result: LabelMap,
  image: ReadyImage,
  given: SegmentOptions,
): { graph: PieceGraph; plan: Plan } {
  // `minRegionSize` puts the lattice on every pixel.
  const options = {
    method: 'precise',
    superpixels: Math.max(result.count, 1),
    minRegionSize: 1,
    ...given,
    mask: unmaskedPixels(result),
  } as const;
  const { plan, pixels } = runNow(prepare(checkImageOf(result, image), options, { keepFrame: true }));
  return { graph: graphOfLabels(result, pixels, plan), plan };
}
