import type { SegmentOptions } from '../base/options.js';
import type { Tuning } from './methods.js';
import type { Scale } from './scale.js';

/** How borders are smoothed after the merge. */
export interface Smoothing {
  /** Of `refine`: on the lattice, and after it has been doubled to pixels. */
  sweeps: number;
  pixelSweeps: number;
  /** What the votes are worth to each stage, in steps of colour. */
  smoothness: { refine: number; expand: number; pixels: number };
  /** For `refine` on the lattice, in steps of colour; 0 where it looks at every border sample. */
  settledGap: number;
  /** For `interpolate`, in steps of colour. Without it, the last doubling is by `expand` too. */
  faintGap: number | undefined;
}

/** Colour alone places the borders. */
export const NO_SMOOTHING: Smoothing = {
  sweeps: 0,
  pixelSweeps: 0,
  smoothness: { refine: 0, expand: 0, pixels: 0 },
  settledGap: 0,
  faintGap: undefined,
};

/** The side, in pixels, of the regions for which a method's smoothness is given. It goes by the root of the side. */
const USUAL_SIDE = 32;
/** Past this side it stops growing, or the votes would overrule plain edges. */
const LARGEST_SIDE = 72;
/** Higher compactness moves borders further, which takes more sweeps: up to this many times as many. */
const MOST_SWEEP_GAIN = 4;
/** Keeps a smoothness times its votes within 31 bits. */
const MOST_SMOOTHNESS = 2 ** 20;

export function chooseSmoothing(
  { connectivity, minRegionSize }: SegmentOptions,
  tuning: Tuning | undefined,
  { unit, stiffness }: Scale,
  regionSquare: number,
  shift: number,
): Smoothing {
  if (!tuning) return NO_SMOOTHING;
  const dial = Math.sqrt(stiffness);
  // Not `costUnit`: an edge may show in just one of many channels.
  const gain = unit * Math.sqrt(Math.min(Math.sqrt(regionSquare), LARGEST_SIDE) / USUAL_SIDE);
  const steps = (units: number): number => Math.min(Math.ceil(units * gain), MOST_SMOOTHNESS);
  // On a lattice of every pixel, one more sweep stands in for `expand`.
  const sweeps = Math.round(tuning.sweeps * Math.min(Math.max(dial, 1), MOST_SWEEP_GAIN)) + (shift === 0 ? 1 : 0);
  return {
    // A move could take a region under `minRegionSize`, which only a coarse job checks for.
    sweeps: connectivity === false || (minRegionSize && shift === 0) ? 0 : sweeps,
    pixelSweeps: connectivity === false || shift === 0 ? 0 : (tuning.pixelSweeps ?? 0),
    smoothness: {
      pixels: steps((tuning.pixelSmoothness ?? 0) * Math.sqrt(dial)),
      refine: steps(tuning.refineSmoothness * Math.sqrt(dial)),
      expand: steps(tuning.expandSmoothness * dial),
    },
    // Higher compactness asks for smooth borders in flat areas too.
    settledGap: dial > 1 ? 0 : steps((tuning.settledVotes ?? 0) * tuning.refineSmoothness * Math.sqrt(dial)),
    faintGap: tuning.faintGap && Math.min(Math.round(tuning.faintGap * dial * unit), 2 ** 30),
  };
}
