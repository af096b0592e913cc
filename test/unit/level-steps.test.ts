import fc from 'fast-check';
import { expect, test } from 'vitest';
import { levelSteps } from '../../src/gpu/level-steps.js';
import { levelOf } from '../../src/plan/conversion.js';

test("each of the GPU's steps is the least sample of its level", () => {
  const end = fc
    .tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -20, max: 30 }))
    .map(([digit, power]) => digit * 7 ** power);
  const holds = fc.property(end, end, fc.constantFrom('int', 'single', 'double'), (low, high, kind) => {
    fc.pre(low < high && (kind !== 'int' || Math.max(-low, high) < 2 ** 32));
    const scaling = Float64Array.of(low / 2, 255 / (high / 2 - low / 2), 255);
    const words = levelSteps(scaling, {
      sampleChannels: 1,
      sampleBytes: kind === 'double' ? 8 : 4,
      floatSamples: kind !== 'int',
    });
    const bits = new BigInt64Array(words.buffer);
    const valueAt = {
      int: (at) => Number(bits[at]),
      single: (at) => new Float32Array(words.buffer)[2 * at + 1],
      double: (at) => new Float64Array(words.buffer)[at],
    }[kind];
    for (let level = 1; level <= 255; level++) {
      const reached = levelOf(valueAt(level), ...scaling);
      bits[level] += (kind !== 'int' && bits[level] < 0 ? 1n : -1n) << (kind === 'single' ? 32n : 0n);
      expect(levelOf(valueAt(level), ...scaling) < level && level <= reached).toBe(true);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 150 });
});
