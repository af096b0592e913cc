import { regionAt, regionStats, type Segmentation } from 'webgpu-slic';
import type { Segmented } from './selection.js';
import { shapesOf } from './shapes.js';

/** How far round a region other origins are tried, in widths of a mean region. */
const REACH = 0.5;
/** How much nearer in colour another must be, in levels summed over red, green and blue. */
const MARGIN = 8;

const knownColors = new WeakMap<Segmentation, Float64Array>();

/** RGBA means. */
function colorsOf({ result, frame }: Segmented): Float64Array {
  const colors = knownColors.get(result) ?? regionStats(result, frame.image).means;
  knownColors.set(result, colors);
  return colors;
}

/**
 * For each region of `next`, the region of `last` whose selection it takes. `isWarm` says that `next` was started from
 * `last`. One wrong origin on an object's edge would last for good, so a nearby region of a better colour overrules it.
 */
export function originsOf(last: Segmented, next: Segmented, isWarm: boolean): number[] {
  const tracked = (isWarm && next.result.origins) || [];
  const [lastColors, colors] = [colorsOf(last), colorsOf(next)];
  const { width, height, count } = next.result;
  const reach = REACH * Math.sqrt((width * height) / count);
  // A camera that is turned changes its frames' size.
  const lastAt = (x: number, y: number): number =>
    regionAt(last.result, (x * last.result.width) / width, (y * last.result.height) / height);

  return shapesOf(next.result).points.map(([x, y], region) => {
    const gapTo = (origin: number): number =>
      [0, 1, 2].reduce(
        (sum, channel) => sum + Math.abs(colors[4 * region + channel] - lastColors[4 * origin + channel]),
        0,
      );
    let best = tracked[region] >= 0 ? tracked[region] : lastAt(x, y);
    let least = gapTo(best) - MARGIN;
    for (const down of [-reach, 0, reach]) {
      for (const across of [-reach, 0, reach]) {
        const origin = lastAt(x + across, y + down);
        if (origin >= 0 && gapTo(origin) < least) [best, least] = [origin, gapTo(origin)];
      }
    }
    return best;
  });
}
