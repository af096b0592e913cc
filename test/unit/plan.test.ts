import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DISPATCH_SETTINGS, dispatchesOfPhase, slicesOf } from '../../src/gpu/dispatches.js';
import { PARAMS_BYTES } from '../../src/gpu/recorder.js';
import { sizesOf } from '../../src/plan/buffers.js';
import { rgbaShape } from '../../src/plan/constants.js';
import { clusterPasses, PASS_SETTINGS } from '../../src/plan/passes.js';
import { phasesOf } from '../../src/plan/phases.js';
import { makePlan } from '../../src/plan/plan.js';
import { METHODS } from '../support/synthetic.js';

test('every constant is a 32-bit integer, and no distance can overflow', () => {
  const side = fc.integer({ min: 1, max: 16384 });
  const compactness = fc.oneof(
    fc.constant('adaptive'),
    fc.integer({ min: -12, max: 300 }).map((power) => 10 ** (power / 2)),
  );
  const job = fc.record({
    width: side,
    height: side,
    depth: fc.constantFrom(1, 1, 2, 300),
    spacing: fc.constantFrom([1, 1, 1], [1, 1, 4], [1e6, 1, 3], [2, 1e6, 1e6]),
    channels: fc.integer({ min: 1, max: 256 }),
    span: fc.constantFrom(1e-9, 1, 255, 1e12),
    compactness,
    superpixels: fc.integer({ min: 1, max: 5e4 }),
    method: fc.constantFrom(...METHODS),
  });
  const holds = fc.property(job, ({ width, height, depth, spacing, channels, span, ...options }) => {
    fc.pre(width * height * depth <= 2 ** 28 && (depth === 1 || options.method !== 'vlfeat'));
    const { constants, scale } = makePlan(
      { ...rgbaShape(width, height, depth, spacing), raw: true, byteChannels: 0, channels, ranges: [[0, span]] },
      { ...options, colorSpace: 'raw' },
    );
    for (const value of Object.values(constants)) expect(value | 0).toBe(value + 0);
    const steps = Math.round(scale.rawSteps);
    const color = channels * (constants.manhattan ? steps : steps * steps) * Math.max(constants.adaptiveGain, 1);
    const { cellWidth, cellHeight, cellDepth, clusterScaleX, clusterScaleY, clusterScaleZ } = constants;
    const offset = Math.hypot(cellWidth * clusterScaleX, cellHeight * clusterScaleY, cellDepth * clusterScaleZ) / 16384;
    expect(steps).toBeLessThan(2 ** 15);
    expect(color + offset * offset).toBeLessThan(2 ** 31);
  });
  fc.assert(holds, { seed: 1, numRuns: 1500 });
});

test("a dispatch's parameters fit their block", () => {
  const { constants } = makePlan(rgbaShape(64, 64), {});
  const fields = [constants, PASS_SETTINGS, DISPATCH_SETTINGS].flatMap(Object.keys);
  expect(new Set(fields).size).toBe(fields.length);
  expect(4 * fields.length).toBeLessThanOrEqual(PARAMS_BYTES);
});

test('ordinary work is one submit, and long work is sliced for the watchdog', () => {
  const slices = (width, height, method) => {
    const plan = makePlan(rgbaShape(width, height), { method });
    const { first } = phasesOf(plan, clusterPasses(plan, false));
    return slicesOf(dispatchesOfPhase(first, sizesOf(plan, undefined, 1000, 0), { source: new Uint8Array() }), 1)
      .length;
  };
  expect([slices(3840, 2160, 'fast'), slices(1920, 1080, 'slic'), slices(640, 480, 'vlfeat')]).toEqual([1, 1, 1]);
  expect(slices(10000, 10000, 'slic')).toBeGreaterThan(10);
});
