import type { SampleOptions } from '../base/options.js';
import { runNow } from '../base/pacer.js';
import type { LabelMap, Range } from '../base/types.js';
import { type CheckedImage, isBytes, newSamples } from '../input/raw-image.js';
import { survey } from '../input/survey.js';
import { unmaskedPixels } from '../regions/runs.js';
import type { Rows, Scene } from './scene.js';

/** All that a drawing needs. */
export interface Drawable {
  result: LabelMap;
  image: CheckedImage;
  samples: SampleOptions;
}

/** The most pixels in a picture of an image that comes in windows. Drawing takes about 25 bytes for each. */
const MOST_PIXELS = 2 ** 24;
/** A block's mean takes no more of its rows, or of its columns, than these. */
const MOST_TAPS = 4;
/** A drawing shows no more bands than these. */
const SHOWN_BANDS = 3;

/**
 * Shrinks windows into one image, by a whole factor. A block takes the label of its first pixel, and the mean of its
 * pixels that have that label, so that neither a neighbour nor a missing value tints a region.
 */
class Reducer {
  readonly drawable: Drawable;
  private readonly factor: number;
  private readonly step: number;
  /** For one row of blocks. */
  private readonly sums: Float64Array;
  private readonly areas: Int32Array;

  constructor(
    private readonly scene: Scene,
    like: CheckedImage,
  ) {
    const sizeAt = (factor: number): number[] => [scene.width, scene.height].map((side) => Math.ceil(side / factor));
    this.factor = 1;
    while (sizeAt(this.factor).reduce((width, height) => width * height) > MOST_PIXELS) this.factor++;
    this.step = Math.ceil(this.factor / MOST_TAPS);
    const [width, height] = sizeAt(this.factor);
    const dropsBands = like.channels > SHOWN_BANDS + 1;
    const channels = dropsBands ? SHOWN_BANDS : like.channels;
    const { alpha, colorSpace } = dropsBands ? ({ alpha: false, colorSpace: 'raw' } as const) : like;
    const { range } = scene.samples;
    this.drawable = {
      result: { labels: new Int32Array(width * height), count: scene.count, width, height },
      image: { data: newSamples(like.data, width * height * channels), width, height, channels, alpha, colorSpace },
      samples: {
        colorSpace: scene.samples.colorSpace,
        range: dropsBands && Array.isArray(range?.[0]) ? (range as Range[]).slice(0, SHOWN_BANDS) : range,
      },
    };
    this.sums = new Float64Array(width * channels);
    this.areas = new Int32Array(width);
  }

  add(rows: Rows): void {
    const { factor } = this;
    for (let row = 0, y = rows.top; row < rows.image.height; row++, y++) {
      const blockRow = Math.floor(y / factor);
      if ((y % factor) % this.step === 0) this.sumRow(rows, row, blockRow, y % factor === 0);
      if ((y + 1) % factor === 0 || y + 1 === this.scene.height) this.storeMeans(blockRow);
    }
  }

  private sumRow({ labels, image }: Rows, row: number, blockRow: number, isFirst: boolean): void {
    const { factor, step, sums, areas } = this;
    const { data, width, channels: stride } = image;
    const { channels } = this.drawable.image;
    const chosen = this.drawable.result.labels.subarray(blockRow * areas.length);
    for (let block = 0; block < areas.length; block++) {
      let pixel = row * width + block * factor;
      if (isFirst) chosen[block] = labels[pixel];
      const label = chosen[block];
      for (const end = Math.min(pixel + factor, (row + 1) * width); pixel < end; pixel += step) {
        if (labels[pixel] !== label) continue;
        areas[block]++;
        for (let channel = 0; channel < channels; channel++)
          sums[block * channels + channel] += data[pixel * stride + channel];
      }
    }
  }

  private storeMeans(blockRow: number): void {
    const { sums, areas } = this;
    const { data, channels } = this.drawable.image;
    const isFloat = data instanceof Float32Array || data instanceof Float64Array;
    for (let block = 0, at = 0; block < areas.length; block++) {
      for (const end = at + channels; at < end; at++) {
        const mean = sums[at] / areas[block];
        data[blockRow * sums.length + at] = isFloat ? mean : Math.floor(mean + 0.5);
      }
    }
    sums.fill(0);
    areas.fill(0);
  }
}

/** Gathers a 2-D scene's windows for drawing: as it is if it comes whole, and otherwise reduced. */
export class Overview {
  private reducer: Reducer | undefined;
  private whole: Drawable | undefined;
  private nextRow = 0;

  constructor(private readonly scene: Scene) {}

  /** Rows that it has seen are passed over, so several formats can feed and share one overview. */
  add(rows: Rows): void {
    const { width, height, count, samples } = this.scene;
    const { top, labels, image } = rows;
    if (top !== this.nextRow) return;
    this.nextRow += image.height;
    if (image.height === height) this.whole = { result: { labels, count, width, height }, image, samples };
    else {
      this.reducer ??= new Reducer(this.scene, image);
      this.reducer.add(rows);
    }
  }

  get drawable(): Drawable {
    return this.whole ?? (this.reducer as Reducer).drawable;
  }
}

/** The range that a drawing of this would be scaled by. */
export function drawnRange({ result, image, samples }: Drawable): Range | readonly Range[] {
  const { ranges } = runNow(survey(image, { ...samples, mask: unmaskedPixels(result) }));
  return ranges.length === 1 ? ranges[0] : ranges;
}

/** One range for all of a scene's windows. Deep samples need a pass of their own for that, which fills `overview`. */
export async function rangeOfWindows(scene: Scene, overview: Overview): Promise<SampleOptions['range']> {
  if (scene.samples.range) return scene.samples.range;
  for await (const rows of scene.windows()) {
    if (rows.height === scene.height || isBytes(rows.image.data)) return undefined;
    overview.add(rows);
  }
  return drawnRange(overview.drawable);
}
