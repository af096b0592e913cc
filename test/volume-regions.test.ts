import { describe, expect, test } from 'vitest';
import * as api from 'webgpu-slic';
import { toLabelPng } from 'webgpu-slic/node';
import { contractBreach } from './support/harness.js';
import { blobs, drawn } from './support/synthetic.js';

const [width, height, depth] = [17, 14, 11];
const { truth, ...image } = blobs(width, height, depth, { channels: 2, Type: Uint16Array, top: 4000 });
const places = Array.from(truth, (_, voxel) => [
  voxel % width,
  Math.floor(voxel / width) % height,
  Math.floor(voxel / (width * height)),
]);
const mask = Uint8Array.from(places, ([x, y, z]) => Math.hypot(x - 3, y - 9, z - 4) > 3);
const result = await api.slic(image, { superpixels: 24, mask, backend: 'cpu' });
const { labels, count } = result;

const voxelAt = (place) =>
  place.every((at, axis) => at >= 0 && at < [width, height, depth][axis])
    ? (place[2] * height + place[1]) * width + place[0]
    : undefined;
const neighborsOf = (voxel, steps = [-1, 1]) =>
  steps.flatMap((step) => [0, 1, 2].map((axis) => voxelAt(places[voxel].map((at, own) => at + step * (own === axis)))));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const members = Array.from({ length: count }, (_, label) => [...labels.keys()].filter((at) => labels[at] === label));
const faces = members.map((own, label) => own.flatMap((at) => neighborsOf(at)).filter((at) => labels[at] !== label));
const closeTo = (values) => values.map((value) => expect.closeTo(value, 7));
/** Slices of one row each. */
const stacked = (...slices) => ({ ...drawn(...slices), height: 1, depth: slices.length });

test('statistics', () => {
  const stats = api.regionStats(result, image);
  const along = (own) => [0, 1, 2].map((axis) => own.map((at) => places[at][axis]));
  const samples = members.flatMap((own) => [0, 1].map((channel) => own.map((at) => image.data[2 * at + channel])));
  expect([...stats.areas]).toEqual(members.map(({ length }) => length));
  expect([...stats.centroids]).toEqual(closeTo(members.flatMap(along).map(mean)));
  expect([...stats.bounds]).toEqual(
    members
      .map(along)
      .flatMap((axes) => [...axes.map((at) => Math.min(...at)), ...axes.map((at) => Math.max(...at) + 1)]),
  );
  expect([...stats.perimeters]).toEqual(faces.map(({ length }) => length));
  expect([...stats.means]).toEqual(closeTo(samples.map(mean)));
  expect([...stats.variances]).toEqual(
    closeTo(samples.map((own) => mean(own.map((value) => (value - mean(own)) ** 2)))),
  );
});

test('adjacency is through faces, and never from the last row of a slice to the first of the next', () => {
  const edges = faces.flatMap((beyond, label) =>
    members
      .map((_, other) => [label, other, beyond.filter((at) => labels[at] === other).length])
      .filter(([, , shared]) => shared),
  );
  const adjacency = api.regionAdjacency(result);
  expect([...api.edgeIndex(adjacency), ...adjacency.borderLengths]).toEqual(
    [0, 1, 2].flatMap((field) => edges.map((edge) => edge[field])),
  );
  const crossed = { ...drawn('0', '1', '2', '3'), height: 2, depth: 2 };
  expect([...api.regionAdjacency(crossed).neighbors]).toEqual([1, 2, 0, 3, 0, 3, 1, 2]);
});

test('masks, voxel lists, points and weights', () => {
  const chosen = api.selectionMask(result, [3, 20]);
  expect([...chosen]).toEqual(Array.from(labels, (label) => +(label === 3 || label === 20)));
  expect([...api.regionsInMask(result, chosen, 1)]).toEqual([3, 20]);
  expect(() => api.selectionMask(result, chosen)).toThrow(/not a flag per pixel/);
  expect([...api.regionPixels(result).pixels]).toEqual(members.flat());
  expect([...api.boundaryMask(result)]).toEqual(
    Array.from(labels, (label, voxel) => +neighborsOf(voxel, [1]).some((at) => at && labels[at] !== label)),
  );
  expect(places.map(([x, y, z]) => api.regionAt(result, x, y + 0.5, z + 0.9))).toEqual([...labels]);
  expect([-1, depth].map((z) => api.regionAt(result, 0, 0, z))).toEqual([-1, -1]);
  expect(() => api.regionAt(result, 0, 0)).toThrow(/z must be a finite number for a volume/);
  const weights = members.map((_, label) => label / 2);
  expect([...api.heatMap(result, weights)]).toEqual(Array.from(labels, (label) => weights[label] ?? Number.NaN));
  const keep = members.map((_, label) => label % 2);
  expect(api.hideRegions(result, image, keep, { fill: [7, 7] })).toEqual(
    image.data.map((value, at) => (keep[labels[at >> 1]] === 0 ? 7 : value)),
  );
});

test('scores', () => {
  const edgeOf = (values) =>
    members.flat().filter((voxel) => neighborsOf(voxel, [1]).some((at) => mask[at] && values[at] !== values[voxel]));
  const coarse = api.cutHierarchy(api.buildHierarchy(result, image), 2);
  const [ours, theirs] = [edgeOf(coarse.labels), edgeOf(truth)];
  const isNear = (voxel) =>
    ours.some((at) => places[at].every((own, axis) => Math.abs(own - places[voxel][axis]) <= 2));
  expect(api.evaluate(coarse, [truth]).boundaryRecall).toBe(theirs.filter(isNear).length / theirs.length);

  const size = members.flat().length;
  const overlaps = members.map((own) =>
    [...new Set(truth)].map((value) => own.filter((at) => truth[at] === value).length),
  );
  const leaks = overlaps.flatMap((own) => own.map((overlap) => Math.min(overlap, sum(own) - overlap)));
  const quotients = members.map(
    ({ length }, label) => (length * 36 * Math.PI * length ** 2) / faces[label].length ** 3,
  );
  expect(api.evaluate(result, [{ data: truth, width, height, depth }])).toMatchObject({
    count,
    undersegmentationError: sum(leaks) / size,
    achievableSegmentationAccuracy: sum(overlaps.map((own) => Math.max(...own))) / size,
    contourDensity: edgeOf(labels).length / size,
    compactness: expect.closeTo(sum(quotients) / size, 12),
  });
  // Slices join a label's pieces, and rows that only follow one another in memory do not.
  expect(api.evaluate(stacked('010', '000'), [new Uint8Array(6)]).count).toBe(2);
  expect(api.evaluate({ ...drawn('0', '1', '1', '0'), height: 2, depth: 2 }, [new Uint8Array(4)]).count).toBe(4);
});

describe('editing', () => {
  test('levels of a hierarchy are volumes of connected regions, which follow the picture', () => {
    const hierarchy = api.buildHierarchy(result, image);
    for (const wanted of [24, 12, 3, 1]) {
      const level = api.cutHierarchy(hierarchy, wanted);
      expect([level.count, level.depth, contractBreach(level, mask)]).toEqual([wanted, depth, undefined]);
    }
    const column = { data: Uint8Array.of(0, 200, 205, 210), width: 1, height: 1, depth: 4 };
    expect([...api.cutHierarchy(api.buildHierarchy(stacked(...'0123'), column), 2).labels]).toEqual([0, 1, 1, 1]);
  });

  test('on a flat volume, the hierarchy first joins what is near in physical units', () => {
    const cube = { ...drawn('01', '23', '45', '67'), height: 2, depth: 2 };
    const flat = { data: new Uint8Array(8), width: 2, height: 2, depth: 2 };
    const halves = (samples, options) =>
      api.cutHierarchy(api.buildHierarchy(cube, samples, options), 2).labels.join('');
    expect(halves(flat, { spacing: [1, 1, 9] })).toBe('00001111');
    expect(halves({ ...flat, spacing: [9, 1, 1] })).toBe('01010101');
  });

  test('joining undoes splitting', async () => {
    const split = await api.splitRegions(result, image, [5], { parts: 3, spacing: [1, 1, 2] });
    expect([split.count, split.depth, contractBreach(split, mask)]).toEqual([count + 2, depth, undefined]);
    const parts = [...split.parentOf.keys()].filter((label) => split.parentOf[label] === 5);
    expect(api.joinRegions(split, parts)).toMatchObject({ labels, count, depth });
  });

  test('a region within one slice splits too', async () => {
    const samples = {
      data: Uint8Array.of(0, 0, 0, 0, 9, 9, 200, 200),
      width: 4,
      height: 1,
      depth: 2,
      spacing: [1, 1, 3],
    };
    expect((await api.splitRegions(stacked('0000', '1111'), samples, [1], { parts: 2 })).labels.join('')).toBe(
      '00001122',
    );
  });
});

test('sizes are compared with their depth', () => {
  const { depth: _, ...sheet } = { ...image, height: height * depth };
  const message = /must be 17 x 14 x 11, as the labels are; got 17 x 154$/;
  expect(() => api.regionStats(result, sheet)).toThrow(message);
  expect(() => api.buildHierarchy(result, sheet)).toThrow(message);
  expect(() => api.evaluate(result, [{ ...sheet, data: truth }])).toThrow(message);
  expect(() => api.regionStats({ ...result, depth: 10 })).toThrow(/one per pixel of a 17 x 14 x 10 image/);
  const slice = { ...result, depth: 1, labels: labels.subarray(0, width * height) };
  expect(api.regionStats(slice).bounds.length).toBe(4 * count);
  for (const read of [
    api.regionStats,
    api.drawRegions,
    api.selectObject,
    (map, each) => api.toSVG(map, { image: each }),
  ])
    expect(() => read(slice, image)).toThrow(/must be 17 x 14, as the labels are; got 17 x 14 x 11/);
});

test('every export takes a volume, or says that it is 2-D only', async () => {
  const only2d = {
    toGeoJSON: [],
    geoJSONChunks: [],
    toSVG: [],
    svgChunks: [],
    toCocoAnnotation: [[1], { id: 1, imageId: 1, categoryId: 1 }],
    selectionToPolygons: [[1]],
    selectionToRle: [[1]],
    regionsAlongStroke: [[1, 1]],
    regionsInPolygon: [[0, 0, 5, 0, 5, 5]],
    selectObject: [image, { inside: [1, 1] }],
    drawRegions: [image],
  };
  const exported = { ...api };
  for (const [name, rest] of Object.entries(only2d))
    expect(() => exported[name](result, ...rest)).toThrow(
      `${name} is for 2-D images only; got a volume of 17 x 14 x 11`,
    );
  await expect(toLabelPng(result)).rejects.toThrow(/2-D images only/);

  const takeVolumes = `boundaryMask buildHierarchy createSegmenter cutHierarchy describePlan edgeIndex evaluate heatMap
    hideRegions joinRegions regionAdjacency regionAt regionPixels regionStats regionsInMask selectionMask slic
    splitRegions toNpy toRawImage`.split(/\s+/);
  const takeNoImage = ['SlicError', 'forEachVideoFrame'];
  expect(Object.keys(exported).sort()).toEqual([...Object.keys(only2d), ...takeVolumes, ...takeNoImage].sort());
  expect(await api.toRawImage(image)).toMatchObject({ width, height, depth });
});
