// Each region leans to the side whose marks are nearer and more like it. Neighbours then pull each other into agreement.

import { logLikeness, shortestPaths, UNREACHED } from './cues.js';
import { type Box, INSIDE, OUTSIDE } from './marks.js';
import type { ObjectGraph } from './object-graph.js';
import { type PathTuning, TUNING } from './tuning.js';

/** Without an inside mark: the regions near the box's middle that look least like the outside. */
function withGuessedInside(
  { centers }: ObjectGraph,
  sides: Int8Array,
  [left, top, right, bottom]: Box,
  outsideLikeness: Float64Array,
): Int8Array {
  const costs = outsideLikeness.map((likeness, region) => {
    const x = (2 * centers[2 * region] - left - right) / Math.max(right - left, 1);
    const y = (2 * centers[2 * region + 1] - top - bottom) / Math.max(bottom - top, 1);
    return sides[region] ? Infinity : TUNING.offCenterCost * (x * x + y * y) + TUNING.outsideLookCost * likeness;
  });
  const least = costs.reduce((one, other) => Math.min(one, other), Infinity);
  return sides.map((side, region) => (costs[region] < least + TUNING.guessMargin ? INSIDE : side));
}

/**
 * A stroke runs down the middle of its side, so the larger side's lies farther from the outline, and must reach
 * farther. A click tells less of size.
 */
function commonLeaning(insideMarks: number, outsideMarks: number, shareNearerInside: number): number {
  const larger = Math.min(Math.max(TUNING.largerSideSlope * (shareNearerInside - TUNING.evenShare), -1), 1);
  const ofStrokes = outsideMarks ? TUNING.largerSideLeaning * larger : TUNING.loneStrokeLeaning;
  const clickShare = TUNING.strokeRegions / (TUNING.strokeRegions + insideMarks + outsideMarks);
  return clickShare * TUNING.clickLeaning + (1 - clickShare) * ofStrokes;
}

const squash = (leaning: number): number => leaning / (1 + Math.abs(leaning));

/** Mean-field smoothing. Gives each region a belief from -1 to 1; one with a side keeps it. */
function agree(
  { count, offsets, neighbors, bonds }: ObjectGraph,
  sides: Int8Array,
  leanings: Float64Array,
): Float64Array {
  const beliefs = leanings.map((leaning, region) => sides[region] || squash(leaning));
  for (let sweep = 0; sweep < TUNING.sweeps; sweep++) {
    for (let region = 0; region < count; region++) {
      if (sides[region]) continue;
      let leaning = leanings[region];
      for (let at = offsets[region]; at < offsets[region + 1]; at++) leaning += bonds[at] * beliefs[neighbors[at]];
      beliefs[region] = squash(leaning);
    }
  }
  return beliefs;
}

/** The regions believed inside that are joined to a seed, in rising order. */
function joinedToSeeds({ offsets, neighbors }: ObjectGraph, seeds: Int8Array, beliefs: Float64Array): Int32Array {
  const object = new Set<number>();
  seeds.forEach((side, region) => {
    if (side === INSIDE) object.add(region);
  });
  for (const region of object)
    for (let at = offsets[region]; at < offsets[region + 1]; at++)
      if (beliefs[neighbors[at]] > 0) object.add(neighbors[at]);
  return Int32Array.from(object).sort();
}

/** `marked` has the sides that the user gave, and `sides` those that the box adds too. */
export function solve(graph: ObjectGraph, marked: Int8Array, sides: Int8Array, box: Box | undefined): Int32Array {
  const { count, isAtRim } = graph;
  const perRegion = (valueAt: (region: number) => number): Float64Array =>
    new Float64Array(count).map((_, region) => valueAt(region));
  const [insideMarks, outsideMarks] = [INSIDE, OUTSIDE].map((side) => marked.filter((each) => each === side).length);
  // The rim stands in for outside marks, while there are few.
  const rimSay = 1 / (1 + outsideMarks / TUNING.marksToHalveRim);
  const outsideLikeness = logLikeness(
    graph,
    perRegion((region) => (sides[region] ? +(sides[region] === OUTSIDE) : isAtRim[region] * rimSay * TUNING.rimShare)),
  );
  const seeds = box && !insideMarks ? withGuessedInside(graph, sides, box, outsideLikeness) : sides;
  const insideLikeness = logLikeness(
    graph,
    perRegion((region) => +(seeds[region] === INSIDE)),
  );

  const leaningByPath = (costs: Float64Array, { weight, floor, fromRim }: PathTuning): Float64Array => {
    const inside = perRegion((region) => (seeds[region] === INSIDE ? 0 : UNREACHED));
    const outside = perRegion((region) =>
      seeds[region] === OUTSIDE ? 0 : isAtRim[region] ? fromRim / rimSay : UNREACHED,
    );
    for (const lengths of [inside, outside]) shortestPaths(graph, costs, lengths);
    return perRegion((region) => weight * Math.log((outside[region] + floor) / (inside[region] + floor)));
  };
  const byBarrier = leaningByPath(graph.barriers, TUNING.barrierPath);
  const byDistance = leaningByPath(graph.distances, TUNING.distancePath);
  const shareNearerInside = byDistance.filter((leaning) => leaning > 0).length / count;
  const common = box ? TUNING.boxLeaning : commonLeaning(insideMarks, outsideMarks, shareNearerInside);
  const leanings = perRegion(
    (region) =>
      common +
      byBarrier[region] +
      byDistance[region] +
      TUNING.likenessWeight * (insideLikeness[region] - outsideLikeness[region]),
  );
  return joinedToSeeds(graph, seeds, agree(graph, sides, leanings));
}
