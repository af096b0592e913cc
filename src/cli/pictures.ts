import { isVolume, pixelCount } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { toPicturePng } from '../node/encode-png.js';
import type { Encoder, Sink } from '../node/write/encoder.js';
import { drawRegions } from '../render/draw.js';
import { MAX_LINE_WIDTH } from '../render/view.js';
import type { Overview } from './overview.js';
import type { Rows, Scene } from './scene.js';
import { drawSlices, type Fill } from './slices.js';

/** About one pixel once the image is fitted to a window of 1,000, but no more than a sixth of a region's side. */
function legibleLineWidth({ width, height, count }: LabelMap, isReduced: boolean): number {
  const wanted = Math.min(Math.max(width, height) / 1000, Math.sqrt((width * height) / count) / 6, MAX_LINE_WIDTH);
  // Reduced regions may be so small that solid lines would hide the picture.
  return isReduced && wanted < 1 ? 0.5 : Math.max(Math.round(wanted), 1);
}

/** A drawing of the regions as a PNG: their boundaries, or their mean colours. */
export function pictureEncoder(scene: Scene, sink: Sink, overview: Overview, fill: Fill): Encoder<Rows> {
  if (isVolume(scene)) return { add: async (rows) => sink.write(await toPicturePng(drawSlices(scene, rows, fill))) };
  return {
    add: (rows) => overview.add(rows),
    async end() {
      const { result, image, samples } = overview.drawable;
      const lineWidth = legibleLineWidth(result, pixelCount(result) < pixelCount(scene));
      sink.write(await toPicturePng(drawRegions(result, image, { ...samples, fill, lineWidth })));
    },
  };
}
