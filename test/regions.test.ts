import { describe, expect, test } from 'vitest';
import * as api from 'webgpu-slic';
import { contractBreach, photo } from './support/harness.js';
import { crop, drawn, paint, rasterise } from './support/synthetic.js';

const map = drawn('00011', '02011', '0003.');
const values = paint(5, 3, 2, (x, y, channel) => (channel ? 1e9 + x : 10 * y), Float64Array);
const image = crop(await photo(), 250, 150, 180, 130);
const mask = paint(180, 130, 1, (x, y) => +(x !== 150 && Math.hypot(x - 60, y - 60) > 9)).data;
const result = await api.slic(image, { superpixels: 70, compactness: 2, mask, backend: 'cpu' });
const plain = (record) =>
  Object.fromEntries(
    Object.entries(record).map(([name, value]) => [name, ArrayBuffer.isView(value) ? [...value] : value]),
  );

test('statistics', () => {
  const stats = plain(api.regionStats(map, values));
  expect(stats).toMatchObject({
    areas: [8, 4, 1, 1],
    centroids: [1, 1, 3.5, 0.5, 1, 1, 3, 2],
    perimeters: [16, 8, 4, 4],
    channels: 2,
  });
  expect(stats.bounds).toEqual([0, 0, 3, 3, 3, 0, 5, 2, 1, 1, 2, 2, 3, 2, 4, 3]);
  expect(stats.means).toEqual([10, 1e9 + 1, 5, 1e9 + 3.5, 10, 1e9 + 1, 20, 1e9 + 3]);
  expect(stats.variances).toEqual([75, 0.75, 25, 0.25, 0, 0, 0, 0]);
});

test('adjacency and its edge list', () => {
  const adjacency = api.regionAdjacency(map);
  expect(plain(adjacency)).toEqual({
    offsets: [0, 3, 5, 6, 8],
    neighbors: [1, 2, 3, 0, 3, 0, 0, 1],
    borderLengths: [2, 4, 1, 2, 1, 4, 1, 1],
  });
  expect([...api.edgeIndex(adjacency)]).toEqual([0, 0, 0, 1, 1, 2, 3, 3, ...adjacency.neighbors]);
});

test('pixel lists and the boundary', () => {
  expect(plain(api.regionPixels(map))).toEqual({
    offsets: [0, 8, 12, 13, 14],
    pixels: [0, 1, 2, 5, 7, 10, 11, 12, 3, 4, 8, 9, 6, 13],
  });
  expect([...api.boundaryMask(map)]).toEqual([...drawn('01100', '11111', '00110').labels]);
});

test('regions under a point, a stroke and a polygon', () => {
  expect(
    [
      [1.9, 1],
      [4, 2],
      [-0.5, 0],
      [5, 0],
    ].map(([x, y]) => api.regionAt(map, x, y)),
  ).toEqual([2, -1, -1, -1]);
  expect([
    ...api.regionsAlongStroke(map, [
      [-1e9, 1.5],
      [1e9, 1.5],
    ]),
  ]).toEqual([0, 1, 2]);
  expect([...api.regionsAlongStroke(map, [2.5, 0.5, 3.5, 2.9])]).toEqual([0, 1, 3]);
  expect([0, 0.6, 0.8].map((radius) => [...api.regionsAlongStroke(map, [2.5, 1.5], radius)])).toEqual([
    [0],
    [0, 1, 2],
    [0, 1, 2, 3],
  ]);
  const square = [
    [1, 0],
    [4, 0],
    [4, 2],
    [1, 2],
  ];
  expect([0, 0.5, 1].map((coverage) => [...api.regionsInPolygon(map, square, coverage)])).toEqual([
    [0, 1, 2],
    [1, 2],
    [2],
  ]);
});

test('a selection as a mask, run lengths and polygons', () => {
  expect([...api.selectionMask(map, new Set([2, 3]))]).toEqual([...drawn('00000', '01000', '00010').labels]);
  expect(api.selectionToRle(map, [0], { compressed: false })).toEqual({ size: [3, 5], counts: [0, 4, 1, 4, 6] });
  expect(api.selectionToRle(map, [0]).counts).toBe('04105');
  const chosen = [3, 4, 5, 20, 21, 60];
  const outline = api.selectionToPolygons(result, chosen).coordinates;
  expect(rasterise(outline, 180, 130).map((label) => +(label >= 0))).toEqual(
    Int32Array.from(api.selectionMask(result, chosen)),
  );
  expect(api.selectionToPolygons(map, [0, 2]).coordinates).toEqual([
    [
      [
        [0, 0],
        [3, 0],
        [3, 3],
        [0, 3],
        [0, 0],
      ],
    ],
  ]);
});

describe('polygons', () => {
  const polygonsOf = (labels, options) =>
    api.toGeoJSON(labels, options).features.map(({ geometry }) => geometry.coordinates);

  test('rasterise back to the labels', () => {
    expect(rasterise(polygonsOf(result), 180, 130)).toEqual(result.labels);
    expect(api.toGeoJSON(map).features.map(({ properties }) => properties.label)).toEqual([0, 1, 2, 3]);
  });

  test('a region that touches itself at a corner gets a hole, not a ring that meets itself', () => {
    const [outer, hole] = polygonsOf(drawn('000', '010', '002'))[0];
    expect([outer.length, hole.length]).toEqual([7, 5]);
  });

  test('simplified ones are smaller, and leave no gap or overlap', () => {
    const whole = { ...result, labels: api.cutHierarchy(api.buildHierarchy(result, image), 30).labels, count: 30 };
    for (const tolerance of [1, 3, 50]) {
      const polygons = polygonsOf(whole, { tolerance });
      expect(polygons.flat(2).length).toBeLessThan(polygonsOf(whole).flat(2).length / 2);
      const cover = polygons
        .map((rings) => rasterise([rings], 180, 130))
        .reduce((sum, each) => sum.map((depth, pixel) => depth + each[pixel] + 1), new Int32Array(180 * 130));
      expect(Math.max(...cover)).toBe(1);
      expect(
        cover.filter(
          (depth, pixel) => depth === 0 && Math.hypot((pixel % 180) - 60, pixel / 180 - 60) > 12 && pixel % 180 !== 150,
        ).length,
      ).toBe(0);
    }
  });

  test('SVG', () => {
    expect(api.toSVG(map)).toContain('<path data-label="2" d="M1,1 2,1 2,2 1,2Z"/>');
    expect(api.toSVG(map, { image: paint(5, 3, 1, (x) => 10 * x) })).toContain('data-label="1" fill="rgb(35,35,35)"');
  });
});

test('a hierarchy cuts at any count, into nested levels', () => {
  const hierarchy = api.buildHierarchy(result, image);
  expect(hierarchy.leastCount).toBe(2);
  let finer = result;
  for (const count of [70, 69, 33, 8, 2]) {
    const level = api.cutHierarchy(hierarchy, count);
    expect([level.count, contractBreach(level, mask)]).toEqual([count, undefined]);
    expect(new Set(Array.from(finer.labels, (label, pixel) => `${label} ${level.labels[pixel]}`)).size).toBe(
      finer.count + 1,
    );
    finer = level;
  }
  expect(() => api.cutHierarchy(hierarchy, 1)).toThrow(/count must be an integer from 2 to 70; got 1/);
  const stripes = drawn('0123');
  expect([
    ...api.cutHierarchy(
      api.buildHierarchy(
        stripes,
        paint(4, 1, 1, (x) => [0, 200, 205, 210][x]),
      ),
      2,
    ).labels,
  ]).toEqual([0, 1, 1, 1]);
});

test('hidden regions and heat maps', () => {
  const grey = paint(5, 3, 1, (x, y) => 5 * y + x);
  const batch = api.hideRegions(map, grey, [1, 0, 1, 1, 0, 1, 1, 0]);
  expect([...batch]).toEqual([
    0, 1, 2, 6, 6, 5, 6, 7, 6, 6, 10, 11, 12, 13, 14, 6, 6, 6, 3, 4, 6, 6, 6, 8, 9, 6, 6, 6, 13, 14,
  ]);
  expect([...api.hideRegions(map, values, [1, 1, 0, 1], { fill: [0.5, -1] }).subarray(12, 14)]).toEqual([0.5, -1]);
  expect([...api.heatMap(map, [0.5, -1, 2, 3]).subarray(10)]).toEqual([0.5, 0.5, 0.5, 3, Number.NaN]);
});

test('scores', () => {
  const rows = (text) => drawn(text, text);
  const scores = api.evaluate(
    rows('0000011100'),
    [rows('0000111111'), rows('0111111111').labels],
    paint(10, 2, 1, (x) => +(x > 4)),
  );
  expect(scores).toMatchObject({
    count: 3,
    boundaryRecall: 0.5,
    undersegmentationError: 0.2,
    achievableSegmentationAccuracy: 0.9,
    contourDensity: 0.2,
    explainedVariation: 1,
  });
  expect(scores.compactness).toBeCloseTo((4 * Math.PI * ((10 / 14) ** 2 + (6 / 10) ** 2 + (4 / 8) ** 2)) / 20);
});

test('drawing', () => {
  const reds = (style) => [
    ...api
      .drawRegions(
        map,
        paint(5, 3, 1, (x) => 10 * x),
        style,
      )
      .data.filter((_, at) => at % 4 === 0),
  ];
  expect(reds({ fill: 'mean' })).toEqual([10, 10, 10, 35, 35, 10, 10, 10, 35, 35, 10, 10, 10, 30, 40]);
  expect(reds({}).slice(2, 5)).toEqual([255, 30, 40]);
  expect(reds({ values: [-2, 2, 0, Number.NaN] }).filter((_, pixel) => [0, 3, 6, 13].includes(pixel))).toEqual([
    33, 178, 247, 30,
  ]);
});

test('a wrong size or a label out of range is a clear error', () => {
  const wrong = { ...map, count: 3 };
  const grey = paint(5, 3, 1, () => 0);
  const readers = [
    api.regionStats,
    api.regionAdjacency,
    api.regionPixels,
    api.boundaryMask,
    api.toGeoJSON,
    (each) => api.selectionMask(each, []),
    (each) => api.drawRegions(each, grey),
    (each) => api.buildHierarchy(each, grey),
  ];
  for (const read of readers) expect(() => read(wrong)).toThrow(/label must be from 0 to 2, or -1 for masked; got 3/);
  expect(() => api.regionStats(map, image)).toThrow(/image must be 5 x 3, as the labels are; got 180 x 130/);
  expect(() => api.selectionMask(map, [4])).toThrow(/from 0 to 3; got 4/);
  expect(() => api.heatMap(map, [1])).toThrow(/weights must be 4 long/);
  expect(() => api.hideRegions(map, grey, [1, 1, 1])).toThrow(/rows of 4 flags/);
  expect(() => api.evaluate(map, [new Uint8Array(2)])).toThrow(/15 long/);
  expect(() => api.toGeoJSON(drawn('010'))).toThrow(/one 4-connected piece; got 0/);
  expect(() => api.toGeoJSON({ ...map, connected: false })).toThrow(TypeError);
});

test('every function names an option that it does not take', () => {
  const wrong = { tolerence: 2 };
  const calls = [
    () => api.drawRegions(result, image, wrong),
    () => api.toSVG(result, wrong),
    () => api.toGeoJSON(result, wrong),
    () => api.selectionToRle(result, [1], wrong),
    () => api.selectionToPolygons(result, [1], wrong),
    () => api.buildHierarchy(result, image, wrong),
    () => api.hideRegions(result, image, new Uint8Array(70), wrong),
    () => api.describePlan(image, wrong),
  ];
  for (const call of calls) expect(call).toThrow(/tolerence is not an option; the options are \w+/);
  expect(() => api.toGeoJSON(result, 2)).toThrow(/options must be an object; got 2/);
  expect(() => api.selectionToRle(result, [1], { compressed: 'no' })).toThrow(/compressed must be true or false/);
});

test('a mask is not taken for a list of labels', () => {
  const pixels = api.selectionMask(result, [30]);
  for (const flags of [pixels, [...pixels], pixels.map((flag) => 60 * flag)]) {
    expect(() => api.selectionToRle(result, flags)).toThrow(/regions must be a list of labels, not a flag per pixel/);
    expect(() => api.drawRegions(result, image, { highlight: flags })).toThrow(/highlight .* per pixel/);
  }
  expect(() => api.selectionMask(result, new Uint8Array(70).fill(1, 30))).toThrow(/not a flag per region/);
  expect(api.selectionMask(result, Uint8Array.of(30, 30))).toEqual(pixels);
});

test('masked pixels count in no score', () => {
  const grey = (width) => paint(width, 2, 1, (x, y) => (x < 6 ? x + y : Number.NaN), Float32Array);
  const masked = api.evaluate(drawn('000111..', '000111..'), [drawn('00111123', '00111145')], grey(8));
  expect(masked).toEqual({
    ...api.evaluate(drawn('000111', '000111'), [drawn('001111', '001111')], grey(6)),
    explainedVariation: expect.closeTo(27 / 38, 12),
  });
});
