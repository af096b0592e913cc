// A window that is taken for a whole image goes wrong near the edges that the image does not have. These are bounds
// on how near. Further in, it has the whole image's values, since only differences of positions count.

import { AROUND_STEPS, HALO_HEIGHT, HALO_WIDTH } from '../../plan/layout.js';
import { labelPasses } from '../../plan/passes.js';
import type { Plan } from '../../plan/plan.js';
import { roundUp } from './windows.js';

/** Pixels across, and down. */
export type Halo = readonly [across: number, down: number];

/** A tile's corner is a multiple of this many pixels, since moves are made on the even cells first. */
export const tileUnit = ({ constants }: Plan): number => 2 << constants.shift;

const featureReach = ({ constants: { shift, blurRadius } }: Plan): number =>
  blurRadius + (shift && AROUND_STEPS << shift);

/** From pixels to features. */
export function featureHalo(plan: Plan): Halo {
  const halo = roundUp(featureReach(plan), tileUnit(plan));
  return [halo, halo];
}

/** From the lattice's regions to those of pixels, whose rim may take them from `rimReach` pixels away. */
export function labelHalo(plan: Plan, rimReach: number): Halo {
  const along = (moveReach: number): number => {
    let reach = featureReach(plan) + rimReach;
    for (const { stage, step } of labelPasses(plan, {})) {
      if (stage === 'refine') reach += moveReach * step;
      else if (stage === 'expand') reach += (moveReach + 1) * step;
      else if (stage === 'interpolate') reach += 2;
    }
    return roundUp(reach, tileUnit(plan));
  };
  return [along(HALO_WIDTH), along(HALO_HEIGHT)];
}

/** Pixels beyond a seed's cell that its gradient may read. */
const GRADIENT_REACH = 2;

/**
 * From features to the graph, in rows of the lattice: the pieces that begin in some rows, or reach into them from
 * above, are all whole and right if the window has this many more on each side.
 */
export function graphHalo({ constants, grid, method, searches }: Plan): number {
  const { cellHeight: cell, shift, speckArea, latticeHeight } = constants;
  // Its stopping test sums over the whole image.
  if (method.vlfeat) return latticeHeight;
  const step = 1 << shift;
  const searchStep = grid.sampleStep << +method.subsampled;
  const fill = searchStep > step ? searchStep : 0;
  const spreadByUpdate = (method.reach - 1 + (method.tuning ? 0 : Math.ceil((2 * fill) / cell))) * cell;
  const wrongCenters = cell + GRADIENT_REACH + Math.max(searches - 1, 0) * spreadByUpdate;
  const wrongClusters = wrongCenters + ((method.reach - 1) * cell) / 2 + fill + step;
  const cluster = method.reach * cell + 2 * fill + step;
  // The specks that join a piece begin in the cells that touch it, and each of them chose by its host's whole extent.
  const specks = speckArea && 2 * (cell + step) + Math.min(cluster, speckArea * step) + cluster;
  return Math.ceil((wrongClusters + cluster + specks) / step) + 2;
}

const commonDivisor = (one: number, other: number): number => (other ? commonDivisor(other, one % other) : one);

/** A window's first row of the lattice is a multiple of this, so that its cells, their stagger and its sparse searches fall as the image's do. */
export function graphUnit({ constants, grid }: Plan): number {
  const [cells, searches] = [constants.cellHeight << constants.staggered, 2 * grid.sampleStep];
  return (cells * searches) / commonDivisor(cells, searches) / 2 ** constants.shift;
}
