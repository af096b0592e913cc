// Puts together what the windows of the lattice find. Each gives the pieces that begin in its own rows. Its pieces
// and borders are in the whole image's order, so those are a stretch of each list, and their numbers differ by a constant.

import type { Work } from '../../base/pacer.js';
import { identity } from '../../base/union-find.js';
import { Merger } from '../../graph/merge.js';
import { graphOf, type PieceGraph } from '../../graph/piece-graph.js';
import { regionsOf } from '../../graph/regions.js';
import type { Regions } from '../../plan/backend.js';
import type { Readback } from '../../plan/buffers.js';
import type { Constants } from '../../plan/constants.js';
import { cellCount } from '../../plan/grid.js';
import { BORDER_FIELDS, centerStride, MASKED, SUM_COUNT, SUM_Y, sumStride } from '../../plan/layout.js';
import type { Plan } from '../../plan/plan.js';
import { needsMoreSeeds } from '../job.js';
import { GrowingGraph } from './growing-graph.js';
import { graphHalo } from './halos.js';
import type { Thresholds } from './job.js';
import { PackedRows } from './packed-rows.js';
import { Thinner } from './thinner.js';

/** Rows of the lattice: the first of a window, and those that are its own. */
export interface OwnRows {
  windowTop: number;
  top: number;
  end: number;
}

/** Takes the windows in order. */
export interface Stitcher {
  readonly reads: (keyof Readback)[];
  /** Each sample's piece, or cluster. */
  readonly samples: PackedRows;
  add(readback: Readback, rows: OwnRows): void;
  /** Follows each `add`, once the workspace is free for others. */
  catchUp?(): Work;
  /** After the last window. Gives nothing if there are too few pieces. */
  regions(): Work<Regions | undefined>;
}

/** How many pieces begin before a sample. */
function piecesBefore(pieceOf: Int32Array, start: number, end: number, known: number): number {
  let last = known - 1;
  for (let sample = start; sample < end; sample++) if (pieceOf[sample] > last) last = pieceOf[sample];
  return last + 1;
}

/** The first border of `piece` or a later one. Every window that reaches it finds the same. */
function firstBorderFrom({ borders, borderCount }: PieceGraph, piece: number, start: number): number {
  let border = start;
  while (border < borderCount && borders[border * BORDER_FIELDS + 1] < piece) border++;
  return border;
}

export class GraphStitcher implements Stitcher {
  readonly reads: Stitcher['reads'] = ['pieceOf', 'pieceSums', 'borders'];
  readonly samples: PackedRows;
  private readonly stitched: GrowingGraph;
  private readonly thinner: Thinner | undefined;
  private pieces = 0;
  /** For each window that the thinner has not caught up with: where its own rows end, and the pieces so far. */
  private readonly ends: { row: number; pieces: number }[] = [];

  constructor(
    private readonly plan: Plan,
    { thinnedCells, batchPieces }: Thresholds,
  ) {
    const { merge, shape, grid, constants } = plan;
    this.samples = new PackedRows(constants.latticeWidth, constants.latticeHeight);
    this.stitched = new GrowingGraph(constants.channels);
    if (merge?.kind !== 'count' || cellCount(grid) <= thinnedCells) return;
    const whole = shape.area / 4 ** constants.shift;
    this.thinner = new Thinner(this.stitched, merge, batchPieces, { whole, region: whole / grid.target });
  }

  /** Changes the readback's sums and borders, in place. */
  add(readback: Readback, { windowTop, top, end }: OwnRows): void {
    const { latticeWidth, latticeHeight, channels, shift } = this.plan.constants;
    const { pieceOf } = readback;
    const found = graphOf(readback, channels);
    const [firstSample, endSample] = [(top - windowTop) * latticeWidth, (end - windowTop) * latticeWidth];
    const firstPiece = piecesBefore(pieceOf, 0, firstSample, 0);
    const endPiece = piecesBefore(pieceOf, firstSample, endSample, firstPiece);
    const firstBorder = firstBorderFrom(found, firstPiece, 0);
    const endBorder = firstBorderFrom(found, endPiece, firstBorder);
    const offset = this.pieces - firstPiece;

    const fields = sumStride(channels);
    const sums = found.sums.subarray(firstPiece * fields, endPiece * fields);
    for (let at = 0; at < sums.length; at += fields) sums[at + SUM_Y] += (windowTop << shift) * sums[at + SUM_COUNT];
    const borders = found.borders.subarray(firstBorder * BORDER_FIELDS, endBorder * BORDER_FIELDS);
    for (let at = 0; at < borders.length; at += BORDER_FIELDS) {
      borders[at] += offset;
      borders[at + 1] += offset;
    }
    this.stitched.add(sums, borders, this.thinner ? 1 : end / latticeHeight);
    this.samples.append(pieceOf.subarray(firstSample, endSample), (piece) => (piece < 0 ? MASKED : piece + offset));
    this.pieces = endPiece + offset;
    this.ends.push({ row: end, pieces: this.pieces });
  }

  *catchUp(): Work {
    const { thinner, ends, plan } = this;
    const { row } = ends[ends.length - 1];
    const isLast = row === plan.constants.latticeHeight;
    // A piece is never as tall as the halo.
    while (thinner && ends.length > 0 && (isLast || ends[0].row + graphHalo(plan) <= row)) {
      yield* thinner.thin(ends[0].pieces, isLast && ends.length === 1);
      ends.shift();
    }
  }

  *regions(): Work<Regions | undefined> {
    const { plan, thinner } = this;
    const graph = thinner?.graph ?? this.stitched;
    if (!plan.merge || needsMoreSeeds(plan, graph)) return undefined;
    const merger = new Merger();
    yield* merger.merge(graph, plan.merge);
    const regions = regionsOf(merger, graph.count, plan.constants);
    return thinner ? { ...regions, regionOf: thinner.regionsOfPieces(regions.regionOf) } : regions;
  }
}

/** For a plan without a merge, whose clusters are their own regions. */
export class ClusterStitcher implements Stitcher {
  readonly reads: Stitcher['reads'] = ['clusters', 'centers'];
  readonly samples: PackedRows;
  private readonly centers: Regions['centers'];

  constructor(private readonly constants: Constants) {
    this.samples = new PackedRows(constants.latticeWidth, constants.latticeHeight);
    this.centers = new Int32Array(cellCount(constants) * centerStride(constants));
  }

  /** The centres' positions stay the window's, since only their colours count from here on. */
  add({ clusters, centers }: Readback, { windowTop, top, end }: OwnRows): void {
    const { latticeWidth, shift, cellHeight, columns, rows } = this.constants;
    const cellsAbove = (row: number): number => Math.min(Math.ceil((row << shift) / cellHeight), rows) * columns;
    const [offset, stride] = [cellsAbove(windowTop), centerStride(this.constants)];
    const own = centers.subarray((cellsAbove(top) - offset) * stride, (cellsAbove(end) - offset) * stride);
    this.centers.set(own, cellsAbove(top) * stride);
    const samples = clusters.subarray((top - windowTop) * latticeWidth, (end - windowTop) * latticeWidth);
    this.samples.append(samples, (cluster) => (cluster < 0 ? MASKED : cluster + offset));
  }

  *regions(): Work<Regions> {
    yield;
    const count = cellCount(this.constants);
    return { count, regionOf: identity(count), centers: this.centers };
  }
}
