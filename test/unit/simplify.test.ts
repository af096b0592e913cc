import { describe, expect, test } from 'vitest';
import { toGeoJSON } from '../../src/formats/geojson.js';
import { CornerGrid } from '../../src/regions/polygons/corner-grid.js';
import { Rings } from '../../src/regions/polygons/rings.js';
import { Simplifier } from '../../src/regions/polygons/simplify.js';
import { allRows, RowCursor } from '../../src/regions/rows.js';

const tracePolygons = (map, options) => toGeoJSON(map, options).features.map(({ geometry }) => geometry.coordinates);

const triangle = (x, height) => Math.abs((x % (2 * height)) - height);

/** Bands that lie under one another, each border being `border(x)` moved down by `step`. */
function stripes(length, border, { count = 2, step = 3, turned = false } = {}) {
  const tops = Array.from({ length }, (_, x) => 1 + border(x, length));
  const breadth = Math.max(...tops) + step * count;
  const [width, height] = turned ? [breadth, length] : [length, breadth];
  const labels = new Int32Array(width * height).map((_, pixel) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    const depth = turned ? x - tops[y] : y - tops[x];
    return Math.max(0, Math.min(count - 1, 1 + Math.floor(depth / step)));
  });
  return { labels, width, height, count, connected: true };
}

const MAPS = {
  'a zigzag': (length) => stripes(length, (x) => x % 2),
  'an upright zigzag': (length) => stripes(length, (x) => x % 2, { turned: true }),
  'a comb': (length) => stripes(length, (x) => 6 * ((x >> 1) % 2)),
  'a sawtooth': (length) => stripes(length, (x) => x % 5),
  'a triangle wave': (length) => stripes(length, (x) => triangle(x, 4)),
  'a widening zigzag': (length) => stripes(length, (x) => (x % 2) * (2 + Math.floor((6 * x) / length))),
  'a zigzag that ends in a line': (length) => stripes(length, (x) => (x < length / 8 ? 3 * (x % 2) : 0)),
  'interlocking waves': (length) => stripes(length, (x) => triangle(x, 4), { count: 4, step: 2 }),
  'teeth that point away from a line': (length) => {
    const map = stripes(length, (x) => 4 * +(x % 4 === 2), { step: 1 });
    const labels = new Int32Array(length + map.labels.length);
    labels.set(
      map.labels.map((label) => label + 1),
      length,
    );
    return { ...map, labels, height: map.height + 1, count: 3 };
  },
};

const perimeter = (ring) =>
  edgesOf(ring).reduce((sum, [from, to]) => sum + Math.hypot(to[0] - from[0], to[1] - from[1]), 0);

/** How often simplifying reads the grid or a corner's coordinate, for each corner. */
function readsPerCorner(map, tolerance) {
  let reads = 0;
  const counting = (values) =>
    new Proxy(values, {
      get(target, key) {
        reads++;
        return typeof target[key] === 'function' ? target[key].bind(target) : target[key];
      },
    });
  const simplifier = new Simplifier(new CornerGrid(map.width, map.height), tolerance);
  simplifier.grid.add(new RowCursor(map).next(allRows(map)), 0);
  simplifier.grid.cells = counting(simplifier.grid.cells);
  const { decide } = simplifier;
  simplifier.decide = ({ xs, ys }, ...span) => decide.call(simplifier, { xs: counting(xs), ys: counting(ys) }, ...span);
  const exact = tracePolygons(map, {}).flat();
  const rings = new Rings();
  for (const ring of exact) {
    rings.ranges.pushPair(rings.points.length, rings.points.length + 2 * ring.length);
    for (const point of ring) rings.points.pushPair(...point);
  }
  simplifier.simplify(rings);
  return reads / exact.reduce((sum, ring) => sum + perimeter(ring), 0);
}

const edgesOf = (ring) => ring.slice(1).map((to, at) => [ring[at], to]);
const side = ([from, to], [x, y]) => (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
const straddles = (edge, [from, to]) => side(edge, from) * side(edge, to) < 0;

function distance([from, to], [x, y]) {
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const along = Math.max(0, Math.min(1, ((x - from[0]) * across + (y - from[1]) * down) / (across ** 2 + down ** 2)));
  return Math.hypot(from[0] + along * across - x, from[1] + along * down - y);
}

describe.each(Object.entries(MAPS))('%s', (_name, make) => {
  test.each([0.4, 2, 20])('takes near-linear work at tolerance %d', (tolerance) => {
    // Quadratic work would be 8 times as much for each corner.
    expect(readsPerCorner(make(1600), tolerance) / readsPerCorner(make(200), tolerance)).toBeLessThan(2.5);
  });

  test.each([0.4, 2, 20])('stays valid, gap-free and within tolerance %d', (tolerance) => {
    const map = make(160);
    const exact = tracePolygons(map, {}).flat();
    const rings = tracePolygons(map, { tolerance }).flat();
    const edges = rings.flatMap(edgesOf);
    const names = new Set(edges.map(String));
    const isOnFrame = ([from, to]) =>
      [map.width, map.height].some((size, axis) => from[axis] === to[axis] && from[axis] % size === 0);
    expect(names.size).toBe(edges.length);
    expect(edges.filter(([from, to]) => !isOnFrame([from, to]) && !names.has(String([to, from])))).toEqual([]);
    const touches = (edge, point) => distance(edge, point) < 1e-9 && !edge.map(String).includes(String(point));
    const meets = (a, b) => (straddles(a, b) && straddles(b, a)) || touches(a, b[0]);
    expect(edges.filter((edge) => edges.some((other) => meets(edge, other)))).toEqual([]);
    for (const [index, ring] of rings.entries()) {
      const own = edgesOf(ring);
      expect(own.reduce((area, edge) => area + side(edge, [0, 0]), 0)).toBeGreaterThan(0);
      expect(exact[index].filter((point) => own.every((edge) => distance(edge, point) > tolerance + 1e-9))).toEqual([]);
    }
  });
});

test('a zigzag within the tolerance becomes one edge, and one beyond it gains no point', () => {
  const map = MAPS['a comb'](4000);
  const sizes = (tolerance) => tracePolygons(map, { tolerance }).map(([ring]) => ring.length);
  expect([sizes(6), sizes(0.1)]).toEqual([[5, 5], sizes(0)]);
});
