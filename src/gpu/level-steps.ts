import type { Constants } from '../plan/constants.js';
import { levelOf } from '../plan/conversion.js';
import { SCALING_FIELDS } from '../plan/layout.js';

/** Beyond any integer sample. */
const INTEGER_LIMIT = 2 ** 33;

/** The least sample whose level is at least `level`, by bisection around where the formula puts it. */
function leastSample(level: number, [halfLow, gain, top]: Float64Array, round: (value: number) => number): number {
  const guess = 2 * ((level - 0.5) / gain + halfLow);
  const margin = 2 ** -20 * (Math.abs(guess) + Math.abs(halfLow)) + (round === Math.floor ? 1 : 2 ** -148);
  let below = round(guess - margin);
  let above = round(guess + margin);
  for (
    let middle = round(below / 2 + above / 2);
    below < middle && middle < above;
    middle = round(below / 2 + above / 2)
  ) {
    if (levelOf(middle, halfLow, gain, top) >= level) above = middle;
    else below = middle;
  }
  // Minus zero sorts first, and has the same level.
  return above === 0 ? -0 : above;
}

/** The table that shaders/convert.wgsl searches. Channels that are scaled alike share their steps. */
export function levelSteps(
  scaling: Float64Array,
  { sampleChannels, sampleBytes, floatSamples }: Constants,
): Int32Array {
  const rows = Array.from({ length: sampleChannels }, (_, channel) =>
    scaling.subarray(SCALING_FIELDS * channel, SCALING_FIELDS * (channel + 1)),
  );
  const distinct = new Map(rows.map((row) => [row.join(), row]));
  const words = new Int32Array(
    2 * [...distinct.values()].reduce((sum, row) => sum + Math.round(row[2]), sampleChannels),
  );
  const [singles, doubles] = [new Float32Array(words.buffer), new Float64Array(words.buffer)];
  const round = !floatSamples ? Math.floor : sampleBytes === 4 ? Math.fround : Number;
  let at = sampleChannels;
  for (const [key, row] of distinct) {
    const top = Math.round(row[2]);
    for (const [channel, other] of rows.entries()) if (other.join() === key) words.set([at, at + top], 2 * channel);
    for (let level = 1; level <= top; level++, at++) {
      const sample = leastSample(level, row, round);
      if (sampleBytes === 8) doubles[at] = sample;
      else if (floatSamples) singles[2 * at + 1] = sample;
      else {
        const whole = Math.min(Math.max(sample, -INTEGER_LIMIT), INTEGER_LIMIT);
        words[2 * at] = whole;
        words[2 * at + 1] = Math.floor(whole / 2 ** 32);
      }
    }
  }
  return words;
}
