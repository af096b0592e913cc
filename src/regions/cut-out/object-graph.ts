import type { SampleOptions } from '../../base/options.js';
import type { LabelMap } from '../../base/types.js';
import type { PieceGraph } from '../../graph/piece-graph.js';
import { BORDER_FIELDS, CONTRAST_SHIFT, SUM_COLOR, SUM_COUNT, SUM_X, SUM_Y, sumStride } from '../../plan/layout.js';
import { regionAdjacency } from '../adjacency.js';
import type { ReadyImage } from '../check.js';
import { measureRegions } from '../measure.js';
import { TUNING } from './tuning.js';

/** What a cut-out needs to know of a picture, whatever the marks. */
export interface ObjectGraph {
  count: number;
  /** x, y per region, on pixel corners. NaN for an unused label. */
  centers: Float64Array;
  /** For each region its colour, then its texture, scaled so that a distance of 1 is unlike. */
  looks: Float64Array;
  /** 1 for the regions at the rim of the picture, or of its unmasked part. */
  isAtRim: Uint8Array;
  /** As in `Adjacency`. The three arrays below lie beside `neighbors`. */
  offsets: Int32Array;
  neighbors: Int32Array;
  /** From centre to centre, in sides of a square as large as the picture. */
  distances: Float64Array;
  /** The cost of the step, which is mostly its change of colour. */
  barriers: Float64Array;
  /** How strongly the two pull each other to one side. */
  bonds: Float64Array;
}

/** Flags the region of the first and last unmasked pixel in each row and column. */
function findRim({ labels, count, width, height }: LabelMap): Uint8Array {
  const isAtRim = new Uint8Array(count);
  const flagFirst = (start: number, step: number, length: number): void => {
    let at = 0;
    while (at < length && labels[start + at * step] < 0) at++;
    if (at < length) isAtRim[labels[start + at * step]] = 1;
  };
  for (let start = 0; start < labels.length; start += width) {
    flagFirst(start, 1, width);
    flagFirst(start + width - 1, -1, width);
  }
  for (let x = 0; x < width; x++) {
    flagFirst(x, width, height);
    flagFirst(labels.length - 1 - x, -width, height);
  }
  return isAtRim;
}

/** The mean contrast along each region's outline, which is high in fur or foliage. */
function outlineContrasts({ count, borders, borderCount }: PieceGraph): Float64Array {
  const [lengths, contrasts] = [new Float64Array(count), new Float64Array(count)];
  for (let at = 0; at < borderCount * BORDER_FIELDS; at += BORDER_FIELDS) {
    for (const region of [borders[at], borders[at + 1]]) {
      lengths[region] += borders[at + 2];
      contrasts[region] += borders[at + 3] * 2 ** CONTRAST_SHIFT;
    }
  }
  return contrasts.map((sum, region) => sum / (lengths[region] || 1));
}

export function makeObjectGraph(result: LabelMap, image: ReadyImage, options: SampleOptions): ObjectGraph {
  // Marks and tuning are in pixels, whatever their shape.
  const { graph, plan } = measureRegions(result, image, { ...options, spacing: [1, 1] });
  const { count, channels, sums } = graph;
  const { costUnit } = plan.scale;
  const mean = (region: number, field: number): number =>
    sums[region * sumStride(channels) + field] / sums[region * sumStride(channels) + SUM_COUNT];
  const centers = new Float64Array(2 * count).map((_, at) => mean(at >> 1, at & 1 ? SUM_Y : SUM_X) + 0.5);
  const contrasts = outlineContrasts(graph);
  const stride = channels + 1;
  const looks = new Float64Array(count * stride).map((_, at) => {
    const [region, channel] = [Math.floor(at / stride), at % stride];
    if (channel < channels) return (mean(region, SUM_COLOR + channel) || 0) / costUnit / TUNING.unlikeColor;
    return Math.log(1 + contrasts[region] / costUnit) / TUNING.unlikeTexture;
  });

  const { offsets, neighbors, borderLengths } = regionAdjacency(result);
  const [distances, barriers, bonds] = [0, 0, 0].map(() => new Float64Array(neighbors.length));
  const side = Math.sqrt(plan.shape.area);
  for (let region = 0; region < count; region++) {
    for (let at = offsets[region]; at < offsets[region + 1]; at++) {
      const other = neighbors[at];
      let squaredGap = 0;
      for (let channel = 0; channel < channels; channel++)
        squaredGap += ((looks[region * stride + channel] - looks[other * stride + channel]) * TUNING.unlikeColor) ** 2;
      distances[at] =
        Math.hypot(centers[2 * region] - centers[2 * other], centers[2 * region + 1] - centers[2 * other + 1]) / side;
      barriers[at] = squaredGap / TUNING.barrierGap ** 2 + TUNING.barrierPerDistance * distances[at];
      const regionSides = (borderLengths[at] * Math.sqrt(count)) / side;
      bonds[at] = (TUNING.bond * regionSides) / (1 + squaredGap / TUNING.bondGap ** 2);
    }
  }
  return { count, centers, looks, isAtRim: findRim(result), offsets, neighbors, distances, barriers, bonds };
}
