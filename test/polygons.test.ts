import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import * as api from 'webgpu-slic';
import { AdjacencyAccumulator } from '../src/regions/adjacency.js';
import { StatsAccumulator } from '../src/regions/stats.js';
import { root } from './support/harness.js';
import { blots, inWindows, joined, TRANSFORMS } from './support/polygons.js';
import { crop, drawn, paint, patches } from './support/synthetic.js';

const map = drawn('00011', '02011', '0003.');
const values = paint(5, 3, 2, (x, y, channel) => (channel ? 1e9 + x : 10 * y), Float64Array);
const image = patches(90, 70, { noise: 0.3 });
const result = await api.slic(image, { superpixels: 40, compactness: 3, backend: 'cpu' });
const utm = TRANSFORMS['north up'];

const edgesOf = (ring) => ring.slice(1).map((to, at) => [ring[at], to]);
/** Positive for an anticlockwise ring, when y points up. */
function signedArea(ring) {
  const [originX, originY] = ring[0];
  return edgesOf(ring).reduce(
    (sum, [from, to]) => sum + ((from[0] + to[0]) / 2 - originX) * (to[1] - originY - (from[1] - originY)),
    0,
  );
}
const featuresOf = async (...given) =>
  JSON.parse(await joined(api.geoJSONChunks(...given))).features.sort(
    (one, other) => one.properties.label - other.properties.label,
  );

describe('on the map', () => {
  test('a feature has its place, area and means', () => {
    const { crs, features } = api.toGeoJSON(map, { transform: utm, crs: { epsg: 32633 }, image: values });
    expect(crs).toEqual({ type: 'name', properties: { name: 'urn:ogc:def:crs:EPSG::32633' } });
    expect(features[1].properties).toEqual({ label: 1, pixels: 4, area: 3600, mean_1: 5, mean_2: 1e9 + 3.5 });
    expect(features[1].geometry.coordinates.flat(2)).toEqual([
      500090, 4649776, 500090, 4649716, 500150, 4649716, 500150, 4649776, 500090, 4649776,
    ]);
  });

  test('fields come only with a transform or an image', () => {
    const fields = (options) => api.toGeoJSON(map, options).features[2].properties;
    expect(Object.keys(api.toGeoJSON(map))).toEqual(['type', 'features']);
    expect(fields({ tolerance: 1 })).toEqual({ label: 2 });
    expect(fields({ transform: utm })).toEqual({ label: 2, pixels: 1, area: 900 });
    expect(fields({ image: values, bandNames: ['red', 8] })).toEqual({
      label: 2,
      pixels: 1,
      area: 1,
      mean_red: 10,
      mean_8: 1e9 + 1,
    });
  });

  test.each(Object.entries(TRANSFORMS))('rings follow the right-hand rule, %s', (_, transform) => {
    const holed = blots(2);
    const { features } = api.toGeoJSON(holed, { transform });
    for (const { geometry, properties } of features) {
      const areas = geometry.coordinates.map(signedArea);
      expect(areas.map(Math.sign)).toEqual(areas.map((_, ring) => (ring ? -1 : 1)));
      expect(areas.reduce((sum, area) => sum + area) / properties.area).toBeCloseTo(1, 6);
    }
    expect(api.selectionToPolygons(holed, [0], { transform }).coordinates.flat().map(signedArea)).toEqual(
      features[0].geometry.coordinates.map((ring) => expect.closeTo(signedArea(ring), 4)),
    );
  });

  test('turned neighbours share every point of their border, so rounding opens no gap', () => {
    const { features } = api.toGeoJSON(drawn('0000', '0120', '0330', '0000'), { transform: TRANSFORMS.turned });
    const inner = features
      .flatMap(({ geometry }) => geometry.coordinates)
      .slice(1)
      .flatMap(edgesOf);
    expect(inner.map(String).sort()).toEqual(inner.map(([from, to]) => String([to, from])).sort());
  });

  test.each([
    [{ transform: [0, 1, 0, 0, 1] }, /transform must be six finite numbers in GDAL's order/],
    [{ transform: [0, 1, 0, 0, 0, 0] }, /give a pixel an area; got \[0, 1, 0, 0, 0, 0\]/],
    [{ transform: [Number.NaN, 1, 0, 0, 0, 1] }, /transform must be/],
    [{ crs: { epsg: 4326 } }, /transform must be given with a crs/],
    [{ transform: utm, crs: 'EPSG:4326' }, /crs must be { epsg } or { wkt }/],
    [{ transform: utm, crs: { epsg: '4326' } }, /crs.epsg must be an integer/],
    [{ image: values, bandNames: ['red'] }, /bandNames must be 2 long/],
    [{ image: values, bandNames: [1, '1'] }, /different names/],
    [{ image }, /image must be 5 x 3/],
  ])('refusal %#', (options, message) => {
    expect(() => api.toGeoJSON(map, options)).toThrow(message);
    expect(() => [...api.geoJSONChunks(map, options)]).toThrow(message);
  });
});

describe('in chunks', () => {
  test('they join into the whole text, and are short even within one region', () => {
    const labels = paint(300, 300, 1, (x, y) => -(x % 3 === 1 && y % 3 === 1), Int32Array).data;
    const sieve = { labels, count: 1, width: 300, height: 300 };
    const options = { transform: TRANSFORMS['south up'], crs: { name: 'A "site"' } };
    for (const each of [sieve, map, drawn('..')]) {
      const [json, svg] = [[...api.geoJSONChunks(each, options)], [...api.svgChunks(each)]];
      expect(json.join('') === JSON.stringify(api.toGeoJSON(each, options))).toBe(true);
      expect(svg.join('') === api.toSVG(each)).toBe(true);
      expect(Math.max(...[...json, ...svg].map(({ length }) => length))).toBeLessThan(70000);
    }
  });

  test('a speckled mask needs little heap', () => {
    const program = `
      import { geoJSONChunks, svgChunks } from 'webgpu-slic';
      const labels = new Int32Array(1e6).map((_, at) => -(at % 2 && Math.floor(at / 1000) % 2));
      const map = { labels, count: 1, width: 1000, height: 1000 };
      let rings = 0;
      for (const chunk of geoJSONChunks(map)) rings += chunk.split(']],[[').length - 1;
      for (const chunk of svgChunks(map, { tolerance: 1 })) rings += chunk.split('ZM').length - 1;
      process.stdout.write(String(rings));`;
    const flags = ['--max-old-space-size=32', '--input-type=module', '-e', program];
    expect(+execFileSync(process.execPath, flags, { cwd: root })).toBe(2 * 499 ** 2);
  });
});

describe.each([1, 7, 30])('by windows of %d rows', (rows) => {
  const cases = [[result, image], ...[0, 1, 5, 11].map((seed) => [blots(seed), patches(40, 30, { seed })])];

  test('features, paths, statistics and adjacency are those of the whole', async () => {
    const lines = (text) => text.split('\n').sort();
    for (const [whole, pixels] of cases) {
      const windowed = inWindows(whole, rows, pixels);
      for (const transform of [undefined, utm])
        expect(await featuresOf(windowed, { transform })).toEqual(
          api.toGeoJSON(whole, { transform, image: pixels }).features,
        );
      expect(lines(await joined(api.svgChunks(windowed)))).toEqual(lines(api.toSVG(whole, { image: pixels })));
      const sums = [new StatsAccumulator(windowed), new AdjacencyAccumulator(windowed)];
      for (const window of windowed.windows()) for (const sum of sums) sum.add(window);
      expect(sums.map((sum) => sum.finish())).toEqual([api.regionStats(whole, pixels), api.regionAdjacency(whole)]);
    }
  });

  test.each([0.8, 2, 30])('simplified neighbours share their edges, at tolerance %d', async (tolerance) => {
    for (const whole of [result, blots(0), blots(9)]) {
      const features = await featuresOf(inWindows(whole, rows), { tolerance });
      const edges = features.flatMap(({ geometry }) => geometry.coordinates).flatMap(edgesOf);
      const names = new Set(edges.map(String));
      const isOnFrame = ([from, to]) =>
        [whole.width, whole.height].some((size, axis) => from[axis] === to[axis] && from[axis] % size === 0);
      expect(names.size).toBe(edges.length);
      expect(edges.filter(([from, to]) => !isOnFrame([from, to]) && !names.has(String([to, from])))).toEqual([]);
    }
  });
});

test("a tiled result's features are those of the result in memory", async () => {
  const segmenter = await api.createSegmenter({ backend: 'cpu' });
  const read = ({ left, top, width, height }) => crop(image, left, top, width, height);
  const tiled = await segmenter.segmentTiles({ width: 90, height: 70, read }, { superpixels: 40, compactness: 3 });
  expect(await featuresOf(tiled, { transform: utm })).toEqual(
    api.toGeoJSON(result, { transform: utm, image }).features,
  );
  segmenter.destroy();
});

test('a feature comes with the first window that shows its region to have ended', async () => {
  const counts = [];
  for await (const chunk of api.geoJSONChunks(inWindows(drawn('0011', '0222', '0333', '0333'), 1)))
    counts.push([...chunk.matchAll(/"label":(\d)/g)].map(([, label]) => +label));
  expect(counts).toEqual([[], [1], [2], [0, 3]]);
});

test('windows that are no map are refused', async () => {
  const changed = (change, pixels) => ({ ...map, windows: () => change([...inWindows(map, 2, pixels).windows()]) });
  const refusals = [
    [changed((all) => all.slice(1)), /top must be 0, the next row; got 2/],
    [changed((all) => all.slice(0, 1)), /must cover all 3 rows; got 2/],
    [changed(([first, last]) => [first, { ...last, height: 2 }]), /height must be an integer from 1 to 1/],
    [changed(([first, last]) => [first, { ...last, image: undefined }], values), /all windows or none/],
    [changed(([first, last]) => [first, { ...last, image: patches(5, 1) }], values), /must have 2 channels/],
    [inWindows(drawn('0', '1', '0'), 1), /one 4-connected piece; got 0/],
    [inWindows(drawn('0', '1', '0'), 3), /one 4-connected piece; got 0/],
    [inWindows(drawn('01', '12'), 1), /one 4-connected piece; got 1/],
    [inWindows(drawn('.0.', '0.0', '.0.'), 1), /one 4-connected piece; got 0/],
  ];
  for (const [windowed, message] of refusals)
    await expect(joined(api.geoJSONChunks(windowed))).rejects.toThrow(message);
  expect(() => api.geoJSONChunks(inWindows(map, 1), { image: values })).toThrow(/windows bring their own pixels/);
});

test('windows of wide samples are coloured by one range', async () => {
  const windowed = inWindows(map, 1, values);
  await expect(joined(api.svgChunks(windowed))).rejects.toThrow(/range must be given/);
  const paths = (text) => text.split('\n').sort();
  const range = [0, 20];
  expect(paths(await joined(api.svgChunks(windowed, { range })))).toEqual(
    paths(api.toSVG(map, { image: values, range })),
  );
});
