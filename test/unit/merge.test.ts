import { expect, test } from 'vitest';
import { runNow } from '../../src/base/pacer.js';
import { Merger } from '../../src/graph/merge.js';

/** Pieces in a row, as [area, colour]; returns the region of each. */
function mergeRow(pieces, rule) {
  const sums = Float64Array.from(
    pieces.flatMap(([area, color], at) => [area, area * at, 0, at, Math.max(at - 1, 0), area * color]),
  );
  const borders = Int32Array.from(pieces.slice(1).flatMap((_, at) => [at, at + 1, 1, 0]));
  const merger = new Merger();
  runNow(merger.merge({ count: pieces.length, channels: 1, sums, borders, borderCount: pieces.length - 1 }, rule));
  merger.finish();
  return [...merger.parents.subarray(0, pieces.length)];
}

const row = [
  [50, 0],
  [2, 90],
  [50, 100],
  [50, 104],
  [3, 500],
];
const count = {
  kind: 'count',
  leastArea: 0,
  largestArea: Infinity,
  base: 1,
  contrastWeight: 0,
  pull: 0,
  slack: 0,
  textureWeight: 0,
  lightnessWeight: 1,
  chromaWeight: 1,
  glare: 0,
  bandDiscount: 0,
  saturation: 0,
  shrink: 0,
};

test('a small piece joins the neighbour nearest in colour, and large ones stay apart', () => {
  expect(mergeRow(row, { kind: 'nearest', leastArea: 10 })).toEqual([0, 1, 1, 2, 2]);
});

test("VLFeat's rule takes the piece before, and never merges the first", () => {
  expect(mergeRow(row, { kind: 'raster', leastArea: 10 })).toEqual([0, 0, 1, 2, 2]);
  expect(
    mergeRow(
      [
        [1, 0],
        [50, 0],
      ],
      { kind: 'raster', leastArea: 10 },
    ),
  ).toEqual([0, 1]);
});

test('merging to a count joins the cheapest first, and oversize pairs last', () => {
  expect(mergeRow(row, { ...count, target: 3 })).toEqual([0, 1, 1, 1, 2]);
  expect(mergeRow(row, { ...count, target: 3, largestArea: 60 })).toEqual([0, 1, 1, 2, 2]);
  expect(mergeRow(row, { ...count, target: 1, largestArea: 60, shrink: 0.5 })).toEqual([0, 0, 0, 0, 0]);
});
