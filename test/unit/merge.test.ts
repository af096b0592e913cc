import { expect, test } from 'vitest';
import { runNow } from '../../src/base/pacer.js';
import { Merger } from '../../src/graph/merge.js';

/** Pieces in a row, as [area, colour]; returns the region of each. */
function mergeRow(pieces, rule, bias = undefined, merger = new Merger()) {
  const sums = Float64Array.from(
    pieces.flatMap(([area, color], at) => [area, area * at, 0, at, Math.max(at - 1, 0), area * color]),
  );
  const borders = Int32Array.from(pieces.slice(1).flatMap((_, at) => [at, at + 1, 1, 0]));
  runNow(
    merger.merge({ count: pieces.length, channels: 1, sums, borders, borderCount: pieces.length - 1 }, rule, bias),
  );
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

test('a region that a video carries over too large causes no second merge', () => {
  const merger = new Merger();
  let joins = 0;
  merger.onJoin = () => joins++;
  const bias = { groups: new Int32Array(5).fill(-1), discounts: new Float64Array(0) };
  mergeRow([[500, 0], ...row.slice(1)], { ...count, target: 3, largestArea: 100 }, bias, merger);
  expect(joins).toBe(2);
});
