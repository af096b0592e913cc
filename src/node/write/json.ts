import { isVolume } from '../../base/options.js';
import { AdjacencyAccumulator } from '../../regions/adjacency.js';
import type { LabelRows } from '../../regions/rows.js';
import { StatsAccumulator } from '../../regions/stats.js';
import { type Encoder, type LabelsHeader, type Sink, writePieces } from './encoder.js';

const NUMBERS_AT_A_TIME = 4096;

/** Numbers, typed arrays and records of them. The whole text may be longer than a string can be. */
function* jsonPieces(value: object | number): Generator<string> {
  if (typeof value === 'number') yield JSON.stringify(value);
  else if (value instanceof Int32Array || value instanceof Float64Array) {
    yield '[';
    for (let at = 0; at < value.length; at += NUMBERS_AT_A_TIME)
      yield (at ? ',' : '') + JSON.stringify(Array.from(value.subarray(at, at + NUMBERS_AT_A_TIME))).slice(1, -1);
    yield ']';
  } else {
    for (const [index, [name, member]] of Object.entries(value).entries()) {
      yield `${index ? ',' : '{'}"${name}":`;
      yield* jsonPieces(member);
    }
    yield '}';
  }
}

/** The size, the regions' statistics and their adjacency. */
export function jsonEncoder(header: LabelsHeader, sink: Sink): Encoder<LabelRows> {
  const { width, height, depth, count } = header;
  const size = { width, height, ...(isVolume(header) && { depth }), count };
  const [stats, adjacency] = [new StatsAccumulator(size), new AdjacencyAccumulator(size)];
  return {
    add(rows) {
      stats.add(rows);
      adjacency.add(rows);
    },
    end: () => writePieces(sink, jsonPieces({ ...size, stats: stats.finish(), adjacency: adjacency.finish() })),
  };
}
