import { checkOptions, checkType } from '../base/errors.js';
import { type SampleOptions, sampleChecks } from '../base/options.js';
import { isBytes } from '../input/raw-image.js';
import { type ConnectedMap, checkImageOf, checkLabelMap, type ReadyImage } from '../regions/check.js';
import { type PolygonOptions, PolygonTracer, polygonChecks } from '../regions/polygons/tracer.js';
import { toRgba } from '../regions/rgba.js';
import { allRows, type LabelRows, type MapSize } from '../regions/rows.js';
import { chunksOf, PolygonEncoder, type WindowedMap } from './polygon-text.js';

export interface SvgOptions extends Pick<PolygonOptions, 'tolerance'>, SampleOptions {
  /** Fills each region with its mean colour in this image. Without it, regions are outlines. */
  image?: ReadyImage | undefined;
}

function inColor(rows: LabelRows, size: MapSize, options: SampleOptions): LabelRows {
  if (rows.image === undefined) return rows;
  const window = { labels: rows.labels, count: size.count, width: size.width, height: rows.height };
  const image = checkImageOf(window, rows.image);
  // Each window would measure a range of its own.
  const isScaledAlike = rows.height === size.height || isBytes(image.data) || !!options.range;
  checkType('range', options.range, isScaledAlike, 'given to colour windows whose samples are not bytes');
  return { ...rows, image: toRgba(image, options, window) };
}

/** Regions are filled if the windows have images. */
export function svgEncoder(size: MapSize, options: Omit<SvgOptions, 'image'>): PolygonEncoder {
  checkOptions(options, { tolerance: polygonChecks().tolerance, image: null, ...sampleChecks() });
  const { width, height } = size;
  return new PolygonEncoder(new PolygonTracer(size, options), {
    header({ image }) {
      // Antialiasing would let the background show through between filled neighbours.
      const style = image ? 'shape-rendering="crispEdges"' : 'fill="none" stroke="black" stroke-width="0.5"';
      return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" fill-rule="evenodd" ${style}>\n`;
    },
    prepare: (rows) => inColor(rows, size, options),
    before({ label, means }) {
      const fill = means.length ? ` fill="rgb(${means.slice(0, 3).map(Math.round)})"` : '';
      return `<path data-label="${label}"${fill} d="M`;
    },
    betweenPoints: ' ',
    betweenRings: 'ZM',
    after: 'Z"/>\n',
    betweenPolygons: '',
    footer: '</svg>\n',
    repeatsFirstPoint: false,
  });
}

/** One path per label, with `data-label`. Masked pixels stay empty. */
export function toSVG(result: ConnectedMap, options: SvgOptions = {}): string {
  checkLabelMap(result, 'toSVG');
  return [...svgEncoder(result, options).add(allRows(result, options.image))].join('');
}

/** The text of `toSVG` in short pieces. From windows, each path comes once its region has ended. */
export function svgChunks(result: ConnectedMap, options?: SvgOptions): Generator<string>;
export function svgChunks(result: WindowedMap, options?: Omit<SvgOptions, 'image'>): AsyncGenerator<string>;
export function svgChunks(
  result: ConnectedMap | WindowedMap,
  options: SvgOptions = {},
): Generator<string> | AsyncGenerator<string> {
  return chunksOf('svgChunks', result, options?.image, () => svgEncoder(result, options));
}
