// Puts together what the windows of the lattice find. Each gives the pieces that begin in its own rows. Its pieces
// and borders are in the whole image's order, so those are a stretch of each list, and their numbers differ by a constant.

import { graphOf, type PieceGraph } from '../../graph/piece-graph.js';
import { newSamples } from '../../input/raw-image.js';
import type { Regions } from '../../plan/backend.js';
import type { Readback } from '../../plan/buffers.js';
import type { Constants } from '../../plan/constants.js';
import { BORDER_FIELDS, centerStride, MASKED, SUM_COUNT, SUM_Y, sumStride } from '../../plan/layout.js';
import { checkPieceCount, mostPieces } from './limits.js';
import { PackedRows } from './packed-rows.js';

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

/** Room is made for this many times the pieces that the rows so far predict. Pages that are never written cost nothing. */
const HEADROOM = 1.5;

export class GraphStitcher implements Stitcher {
  readonly reads: Stitcher['reads'] = ['pieceOf', 'pieceSums', 'borders'];
  readonly samples: PackedRows;
  /** Its sums have 32 bits, which is enough where pieces are many, until one needs more. */
  readonly graph: PieceGraph;

  constructor(private readonly constants: Constants) {
    const { latticeWidth, latticeHeight, channels } = constants;
    this.samples = new PackedRows(latticeWidth, latticeHeight);
    this.graph = { count: 0, channels, sums: new Uint32Array(0), borderCount: 0, borders: new Int32Array(0) };
  }

  add(readback: Readback, { windowTop, top, end }: OwnRows): void {
    const { graph } = this;
    const { latticeWidth, latticeHeight, channels, shift } = this.constants;
    const { pieceOf } = readback;
    const found = graphOf(readback, channels);
    const [firstSample, endSample] = [(top - windowTop) * latticeWidth, (end - windowTop) * latticeWidth];
    const firstPiece = piecesBefore(pieceOf, 0, firstSample, 0);
    const endPiece = piecesBefore(pieceOf, firstSample, endSample, firstPiece);
    const firstBorder = firstBorderFrom(found, firstPiece, 0);
    const endBorder = firstBorderFrom(found, endPiece, firstBorder);
    const offset = graph.count - firstPiece;
    checkPieceCount(endPiece + offset, channels);

    const growth = Math.min((HEADROOM * latticeHeight) / end, mostPieces(channels) / (endPiece + offset));
    const withRoom = <Data extends PieceGraph['sums' | 'borders']>(array: Data, used: number, added: number): Data => {
      if (used + added <= array.length) return array;
      const larger = newSamples(array, Math.ceil((used + added) * growth));
      larger.set(array.subarray(0, used));
      return larger;
    };
    const fields = sumStride(channels);
    const sums = found.sums.subarray(firstPiece * fields, endPiece * fields);
    graph.sums = withRoom(graph.sums, graph.count * fields, sums.length);
    this.addSums(sums, windowTop << shift);
    const borders = found.borders.subarray(firstBorder * BORDER_FIELDS, endBorder * BORDER_FIELDS);
    graph.borders = withRoom(graph.borders, graph.borderCount * BORDER_FIELDS, borders.length);
    this.addBorders(borders, offset);
    this.samples.append(pieceOf.subarray(firstSample, endSample), (piece) => (piece < 0 ? MASKED : piece + offset));
  }

  /** Changes `sums`, which are the workspace's. */
  private addSums(sums: PieceGraph['sums'], down: number): void {
    const { graph } = this;
    const fields = sumStride(graph.channels);
    const start = graph.count * fields;
    for (let at = 0; at < sums.length; at += fields) sums[at + SUM_Y] += down * sums[at + SUM_COUNT];
    let largest = 0;
    for (let at = 0; at < sums.length; at++) if (sums[at] > largest) largest = sums[at];
    if (largest >= 2 ** 32 && graph.sums instanceof Uint32Array) {
      const wider = new Float64Array(graph.sums.length);
      wider.set(graph.sums.subarray(0, start));
      graph.sums = wider;
    }
    graph.sums.set(sums, start);
    graph.count += sums.length / fields;
  }

  private addBorders(added: Int32Array, offset: number): void {
    const { borders, borderCount } = this.graph;
    const start = borderCount * BORDER_FIELDS;
    borders.set(added, start);
    for (let at = start; at < start + added.length; at += BORDER_FIELDS) {
      borders[at] += offset;
      borders[at + 1] += offset;
    }
    this.graph.borderCount += added.length / BORDER_FIELDS;
  }
}

/** For a plan without a merge, whose clusters are their own regions. */
export class ClusterStitcher implements Stitcher {
  readonly reads: Stitcher['reads'] = ['clusters', 'centers'];
  readonly samples: PackedRows;
  readonly centers: Regions['centers'];

  constructor(private readonly constants: Constants) {
    this.samples = new PackedRows(constants.latticeWidth, constants.latticeHeight);
    this.centers = new Int32Array(constants.columns * constants.rows * centerStride(constants));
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
}
