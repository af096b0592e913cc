import { ALTERED, CARRIED_SHIFT, UNCOVERED } from '../plan/motion-layout.js';

/** Ground that looks as it did counts this many times as much as altered ground. */
const UNALTERED_WEIGHT = 4;

/** Sums how much of each new region each old one has moved onto. */
export class Claims {
  /** For each new region, the old one with the strongest claim, or -1; and that claim. */
  readonly origins: Int32Array;
  readonly strengths: Float64Array;
  /** For a region with no origin, an old one beside it, or -1. */
  readonly neighbors: Int32Array;
  private readonly areas: Float64Array;
  private readonly looseAreas: Float64Array;
  /** Each new region's list of claims: the first, and for each the next, the old region and the sum. */
  private readonly heads: Int32Array;
  private readonly links: number[] = [];
  private readonly claimants: number[] = [];
  private readonly sums: number[] = [];

  constructor(count: number) {
    this.origins = new Int32Array(count).fill(-1);
    this.neighbors = new Int32Array(count).fill(-1);
    this.heads = new Int32Array(count).fill(-1);
    this.areas = new Float64Array(count);
    this.looseAreas = new Float64Array(count);
    this.strengths = new Float64Array(count);
  }

  /** `carried` is what `carry` or `trace` found for some area of `region`. */
  add(region: number, carried: number, area: number): void {
    const { heads, links, claimants, sums } = this;
    const old = (carried >> CARRIED_SHIFT) - 1;
    this.neighbors[region] = Math.max(this.neighbors[region], old);
    this.areas[region] += area;
    if (carried & (UNCOVERED | ALTERED)) this.looseAreas[region] += area;
    if (carried & UNCOVERED) return;
    let claim = heads[region];
    while (claim >= 0 && claimants[claim] !== old) claim = links[claim];
    if (claim < 0) {
      claim = links.push(heads[region]) - 1;
      heads[region] = claim;
      claimants.push(old);
      sums.push(0);
    }
    sums[claim] += carried & ALTERED ? area : UNALTERED_WEIGHT * area;
    if (sums[claim] <= this.strengths[region]) return;
    this.strengths[region] = sums[claim];
    this.origins[region] = old;
  }

  /** The share of a region that is uncovered or altered. */
  looseShare(region: number): number {
    return this.looseAreas[region] / this.areas[region];
  }
}
