import { expect, test } from 'vitest';
import { levelsToLab, overGrey } from '../../src/cpu/color.js';
import { exactEntry, fillTables } from '../../src/plan/color-tables.js';
import { rgbaShape } from '../../src/plan/constants.js';
import { CHROMA_BIAS } from '../../src/plan/layout.js';
import { makePlan } from '../../src/plan/plan.js';
import { cieLab } from '../support/reference.js';

const { constants, scale } = makePlan(rgbaShape(100, 100), { method: 'slic' });

function ourLab(rgb) {
  fillTables();
  const color = Uint16Array.from([...rgb, 0], (level) => 16 * level);
  levelsToLab(color, 0, 4, constants);
  return [color[0], color[1] - CHROMA_BIAS, color[2] - CHROMA_BIAS].map((steps) => steps / scale.unit);
}

test('Lab is within 0.11 of the CIE formulas', () => {
  // Every dark level, where the curve is steepest, and every fifth above.
  const levels = Array.from({ length: 256 }, (_, level) => level).filter((level) => level < 40 || level % 5 === 0);
  let worst = 0;
  for (const red of levels) {
    for (const green of levels) {
      for (const blue of levels) {
        const [ours, exact] = [ourLab([red, green, blue]), cieLab(red, green, blue)];
        worst = Math.max(worst, Math.hypot(...ours.map((value, at) => value - exact[at])));
      }
    }
  }
  expect(worst).toBeLessThan(0.11);
});

test('grey has no chroma', () => {
  for (let level = 0; level < 256; level++) expect(ourLab([level, level, level]).slice(1)).toEqual([0, 0]);
});

test("no table entry is near enough to a tie for an engine's pow or cbrt to matter", () => {
  const nearest = fillTables().reduce((least, _, index) => Math.min(least, Math.abs((exactEntry(index) % 1) - 0.5)), 1);
  expect(nearest).toBeGreaterThan(1e-7);
});

test('blending is the same after a round trip through premultiplied alpha', () => {
  for (let alpha = 1; alpha < 256; alpha++) {
    const changed = Array.from({ length: 256 }, (_, value) => value).filter((value) => {
      const restored = Math.round((Math.round((value * alpha) / 255) * 255) / alpha);
      return overGrey(restored, alpha) !== overGrey(value, alpha);
    });
    expect(changed).toEqual([]);
  }
  expect([overGrey(200, 0), overGrey(200, 255), overGrey(0, 128)]).toEqual([128, 200, 64]);
});
