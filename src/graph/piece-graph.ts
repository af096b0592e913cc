import type { Readback } from '../plan/buffers.js';
import { COUNT_BORDERS, COUNT_PIECES } from '../plan/layout.js';

/** Connected pieces in raster order of their first sample, and their borders in raster order too. */
export interface PieceGraph {
  count: number;
  channels: number;
  /** One record of `SUM_COLOR + channels` sums per piece. */
  sums: Float64Array | Uint32Array;
  borderCount: number;
  borders: Int32Array;
}

export function graphOf({ counters, pieceSums, borders }: Readback, channels: number): PieceGraph {
  return {
    count: counters[COUNT_PIECES] | 0,
    channels,
    sums: pieceSums,
    borderCount: counters[COUNT_BORDERS] | 0,
    borders,
  };
}
