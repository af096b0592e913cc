import { describe, expect, test } from 'vitest';
import { tracePolygons } from '../../src/regions/polygons.js';
import { Simplifier } from '../../src/regions/simplify.js';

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

function everyCorner(ring) {
  const corners = [ring[0]];
  for (const [endX, endY] of ring) {
    for (let [x, y] = corners.at(-1); x !== endX || y !== endY; [x, y] = corners.at(-1))
      corners.push([x + Math.sign(endX - x), y + Math.sign(endY - y)]);
  }
  return corners;
}

/** How often simplifying reads a label or a corner's x, for each corner. */
function readsPerCorner(map, tolerance) {
  let reads = 0;
  const read = (value) => {
    reads++;
    return value;
  };
  class Corner {
    constructor([x, y]) {
      this.x = x;
      this[1] = y;
    }
    get 0() {
      return read(this.x);
    }
  }
  const labels = new Proxy(map.labels, { get: (target, key) => read(target[key]) });
  const simplifier = new Simplifier({ ...map, labels }, tolerance);
  const rings = tracePolygons(map, {}).flat().map(everyCorner);
  for (const ring of rings) simplifier.simplify(ring.map((corner) => new Corner(corner)));
  return reads / rings.flat().length;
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
