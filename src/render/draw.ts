import type { LabelMap } from '../base/types.js';
import { asBytes } from '../input/raw-image.js';
import { checkImageOf, checkLabelMap, type ReadyImage } from '../regions/check.js';
import type { RgbaImage } from '../regions/rgba.js';
import { regionStats } from '../regions/stats.js';
import { paintMarks, resample } from './compose.js';
import { markBoundaries, markCenters } from './marks.js';
import { opaqueRows } from './picture.js';
import { type DrawStyle, resolveStyle } from './style.js';
import { resolveView } from './view.js';

/** Draws regions over their picture on the CPU: the twin of `webgpu-slic/render`. Masked pixels get no fill. */
export function drawRegions(
  result: LabelMap & { ids?: Int32Array },
  image: ReadyImage,
  style: DrawStyle = {},
): RgbaImage {
  checkLabelMap(result, 'drawRegions');
  const { width, height, count } = result;
  const { regions, useMeans, boundary, center } = resolveStyle(result, style);
  const view = resolveView(result, style);
  const rows = useMeans ? { first: 0, end: height } : view.rows;
  const picture = opaqueRows(checkImageOf(result, image), rows, style, result);
  const stats = useMeans ? regionStats(result, { data: asBytes(picture), width, height }) : undefined;
  for (let region = 0; stats && region < count; region++) {
    for (let channel = 0; channel < 3; channel++)
      regions[2 * region] |= Math.round(stats.means[4 * region + channel]) << (8 * channel);
  }

  const output = resample(result, picture, rows.first, regions, view);
  if (boundary) paintMarks(output, markBoundaries(result, view), boundary);
  if (center) paintMarks(output, markCenters((stats ?? regionStats(result)).centroids, view), center);
  return { data: new Uint8ClampedArray(output.buffer), width: view.columns.size, height: view.rows.size, channels: 4 };
}
