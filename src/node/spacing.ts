import { checkSpacing } from '../base/options.js';
import type { Spacing } from '../base/types.js';

/** A length of `size` units. */
export type Length = [size: number, unit: string | undefined];

export interface StatedSpacing {
  spacing?: Spacing;
  spacingUnit?: string;
}

export const METRES: Record<string, number> = { m: 1, cm: 1e-2, mm: 1e-3, µm: 1e-6, nm: 1e-9, Å: 1e-10, pm: 1e-12 };

/** ImageJ escapes the micro sign, or spells it out. */
function usualName(unit: string | undefined): string | undefined {
  return unit?.replace(/^(microns?|(u|\u03bc|\\u00b5)m)$/i, 'µm');
}

/** A voxel's sides in the unit of the first. Headers often hold zeros or nonsense, which is no spacing. */
export function statedSpacing(sides: Length[]): StatedSpacing {
  const units = sides.map(([, unit]) => usualName(unit) ?? '');
  const [unit] = units;
  const spacing = sides.map(([size], axis) =>
    Math.abs(units[axis] === unit ? size : (size * METRES[units[axis]]) / METRES[unit]),
  ) as unknown as Spacing;
  try {
    checkSpacing('spacing', spacing);
  } catch {
    return {};
  }
  return { spacing, ...(unit && { spacingUnit: unit }) };
}
