// Where a drawing looks. All fractions are settled here, as tables of integers that the CPU and the GPU both read.

import { checkInteger, checkNumber, checkType, complaint } from '../base/errors.js';
import { checkSize } from '../base/options.js';

/** A rectangle in source pixels. It may be fractional, and may reach past the source. */
export interface Viewport {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ViewOptions {
  /** Of the output. Default: by the other side and the viewport's shape, or the viewport's own. */
  width?: number | undefined;
  height?: number | undefined;
  /** The part of the source that fills the output. Default: all of it. */
  viewport?: Viewport | undefined;
  /** In output pixels. Default 1. */
  lineWidth?: number | undefined;
}

/** One direction of a view. */
export interface Axis {
  /** In output pixels. */
  size: number;
  /** The source pixels that bear on the output run from `first` up to `end`. */
  first: number;
  end: number;
  /** Output pixel i is the mean of `taps[starts[i]]` up to `taps[starts[i + 1]]`. It has none outside the source. */
  starts: Int32Array;
  /** A source pixel times 256, plus its weight less 1. An output pixel's weights add up to 256. */
  taps: Uint32Array;
  /** Where every half of a source pixel falls in the output, in subpixels, from half a pixel before `first`. */
  places: Int32Array;
}

export interface View {
  columns: Axis;
  rows: Axis;
  /** How far from its middle a line, or a dot, fades to nothing, in subpixels. */
  lineReach: number;
  dotReach: number;
  /** Moves a line of odd width up and left, in subpixels, so that along a pixel's edge it covers whole pixels. */
  lineShift: number;
  /** Whether lines go round each pixel's corner, and do not cut it. */
  squareCorners: boolean;
}

/** Per output pixel. */
export const SUBPIXELS = 64;
export const MAX_LINE_WIDTH = 64;
/** From this zoom on, pixels show as squares. It also bounds the length of a slanted stroke. */
const SQUARE_ZOOM = 4;
/** Bounds the work of one GPU thread. */
const MAX_TAPS = 64;
const VIEWPORT_LIMIT = 2 ** 32;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** Each source pixel weighs as much as the output pixel covers of it. */
function areaTaps(sourceSize: number, start: number, step: number, size: number): Pick<Axis, 'starts' | 'taps'> {
  const starts = new Int32Array(size + 1);
  const taps: number[] = [];
  const shares = step > MAX_TAPS ? MAX_TAPS : 256;
  for (let index = 0; index < size; index++) {
    const middle = start + (index + 0.5) * step;
    const [from, to] = [Math.max(middle - step / 2, 0), Math.min(middle + step / 2, sourceSize)];
    const isInside = middle >= 0 && middle < sourceSize;
    for (let pixel = Math.floor(from), given = 0; isInside && given < 256; pixel++) {
      const due = pixel + 1 >= to ? 256 : Math.round((shares * (pixel + 1 - from)) / (to - from)) * (256 / shares);
      if (due > given) taps.push(256 * pixel + due - given - 1);
      given = due;
    }
    starts[index + 1] = taps.length;
  }
  return { starts, taps: Uint32Array.from(taps) };
}

/** `margin` is how far outside the output, in its pixels, a line or a dot can still show. */
function makeAxis(sourceSize: number, start: number, length: number, size: number, margin: number): Axis {
  const step = length / size;
  const first = clamp(Math.floor(start - margin * step) - 1, 0, sourceSize - 1);
  const end = clamp(Math.ceil(start + length + margin * step) + 1, first + 1, sourceSize);
  const places = new Int32Array(2 * (end - first) + 3).map((_, half) =>
    Math.round(SUBPIXELS * clamp((first + (half - 1) / 2 - start) / step, -margin, size + margin)),
  );
  return { size, first, end, places, ...areaTaps(sourceSize, start, step, size) };
}

function checkViewport(viewport: Viewport): Viewport {
  checkType('viewport', viewport, typeof viewport === 'object' && viewport !== null, '{ x, y, width, height }');
  for (const name of ['x', 'y', 'width', 'height'] as const)
    checkNumber(`viewport.${name}`, viewport[name], -VIEWPORT_LIMIT, VIEWPORT_LIMIT);
  for (const name of ['width', 'height'] as const) {
    if (viewport[name] < 1 / VIEWPORT_LIMIT)
      throw new RangeError(complaint(`viewport.${name}`, 'above 0', viewport[name]));
  }
  return viewport;
}

export function resolveView(source: { width: number; height: number }, options: ViewOptions): View {
  const viewport = checkViewport(options.viewport ?? { x: 0, y: 0, width: source.width, height: source.height });
  const [zoomAcross, zoomDown] = (['width', 'height'] as const).map((side) =>
    options[side] === undefined ? undefined : checkInteger(side, options[side], 1) / viewport[side],
  );
  const zooms = [zoomAcross ?? zoomDown ?? 1, zoomDown ?? zoomAcross ?? 1];
  const width = Math.max(Math.round(viewport.width * zooms[0]), 1);
  const height = Math.max(Math.round(viewport.height * zooms[1]), 1);
  checkSize(width, height);

  const lineWidth = checkNumber('lineWidth', options.lineWidth ?? 1, 0.5, MAX_LINE_WIDTH);
  const dotWidth = 2 * lineWidth + 1.5;
  const margin = dotWidth / 2 + SQUARE_ZOOM + 1;
  const reachOf = (thickness: number): number => Math.round((SUBPIXELS * (thickness + 1)) / 2);
  return {
    columns: makeAxis(source.width, viewport.x, viewport.width, width, margin),
    rows: makeAxis(source.height, viewport.y, viewport.height, height, margin),
    lineReach: reachOf(lineWidth),
    dotReach: reachOf(dotWidth),
    lineShift: (Math.round(lineWidth) % 2) * (SUBPIXELS / 2),
    squareCorners: Math.max(width / viewport.width, height / viewport.height) >= SQUARE_ZOOM,
  };
}
