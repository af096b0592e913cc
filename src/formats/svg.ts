import { checkOptions } from '../base/errors.js';
import { type SampleOptions, sampleChecks } from '../base/options.js';
import type { Ring } from '../base/types.js';
import { type ConnectedMap, checkImageOf, type ReadyImage } from '../regions/check.js';
import { type PolygonOptions, tracePolygons } from '../regions/polygons.js';
import { toRgba } from '../regions/rgba.js';
import { regionStats } from '../regions/stats.js';

export interface SvgOptions extends PolygonOptions, SampleOptions {
  /** Fills each region with its mean colour in this image. Without it, regions are outlines. */
  image?: ReadyImage | undefined;
}

function pathOf(rings: Ring[]): string {
  return rings.map((ring) => `M${ring.slice(0, -1).join(' ')}Z`).join('');
}

/** One path per label, with `data-label`. Masked pixels stay empty. */
export function toSVG(result: ConnectedMap, options: SvgOptions = {}): string {
  checkOptions(options, { tolerance: null, image: null, ...sampleChecks() });
  const polygons = tracePolygons(result, { tolerance: options.tolerance });
  const { width, height } = result;
  const means =
    options.image && regionStats(result, toRgba(checkImageOf(result, options.image), options, result)).means;
  const fillOf = (label: number): string =>
    means ? ` fill="rgb(${Array.from(means.subarray(4 * label, 4 * label + 3), Math.round)})"` : '';
  const paths = polygons.map((rings, label) =>
    rings.length ? `<path data-label="${label}"${fillOf(label)} d="${pathOf(rings)}"/>\n` : '',
  );
  // Antialiasing would let the background show through between filled neighbours.
  const style = means ? 'shape-rendering="crispEdges"' : 'fill="none" stroke="black" stroke-width="0.5"';
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" fill-rule="evenodd" ${style}>\n${paths.join('')}</svg>\n`;
}
