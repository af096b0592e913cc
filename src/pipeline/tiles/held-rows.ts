import type { Pacer } from '../../base/pacer.js';
import type { Samples, Window } from '../../base/types.js';
import { asBytes, type CheckedImage, newSamples } from '../../input/raw-image.js';
import type { SourceFormat, SourceReader } from './source-reader.js';
import { copyPart, type Patch, rowsOf, Scratch } from './windows.js';

/** One read's worth of rows. The mask is empty unless the source has one. */
interface Band {
  samples: Patch;
  mask: Patch<Uint8Array>;
}

/** The rows of a source that the work in hand needs. Going down the image, each row is read once. */
export class HeldRows {
  private bands: Band[] = [];
  private readonly spare: Band[] = [];
  private readonly samples: Scratch<Samples>;
  private readonly mask = new Scratch(new Uint8Array(0));

  constructor(
    private readonly reader: SourceReader,
    private readonly pacer: Pacer,
  ) {
    this.samples = new Scratch(reader.format.data);
  }

  get format(): SourceFormat {
    return this.reader.format;
  }

  /** Gets the rows of `window`. If that takes a read, it first lets go of those above. */
  async hold({ top, height }: Window): Promise<void> {
    const { rows } = this.reader;
    const firstTop = top - (top % rows);
    const above = (firstTop - (this.bands[0]?.samples.window.top ?? Infinity)) / rows;
    if (above >= 0 && firstTop + (this.bands.length - above) * rows >= top + height) return;
    // After a jump upwards, none of what is held follows on.
    this.spare.push(...this.bands.splice(0, above < 0 ? Infinity : above));
    for (let next = firstTop + this.bands.length * rows; next < top + height; next += rows) {
      this.bands.push(await this.reader.read(next, (image) => this.pacer.time('input', () => this.copy(image, next))));
    }
  }

  /** A held window's samples, which last until the next call. */
  samplesOf(window: Window): Samples {
    const { channels } = this.format;
    return this.gather('samples', window, this.samples.take(window.width * window.height * channels), channels);
  }

  /** A held window as an image. Unless it is to be `kept`, it lasts until the next call. */
  imageOf(window: Window, kept = false): CheckedImage {
    const { roles, hasMask, ...format } = this.format;
    const { width, height } = window;
    const pixels = width * height;
    const data = kept
      ? this.gather('samples', window, newSamples(format.data, pixels * format.channels), format.channels)
      : this.samplesOf(window);
    const mask = hasMask
      ? this.gather('mask', window, kept ? new Uint8Array(pixels) : this.mask.take(pixels), 1)
      : undefined;
    return { ...format, data, width, height, mask };
  }

  private gather<Data extends Samples>(name: keyof Band, window: Window, data: Data, channels: number): Data {
    for (const { [name]: from } of this.bands) {
      const top = Math.max(window.top, from.window.top);
      const height = Math.min(window.top + window.height, from.window.top + from.window.height) - top;
      copyPart({ ...window, top, height }, from, { data, window }, channels);
    }
    return data;
  }

  private copy({ data, mask, width, height, channels }: CheckedImage, top: number): Band {
    const { rows, format } = this.reader;
    const pixels = width * Math.min(rows, format.height);
    const window = rowsOf(width, top, top + height);
    const band = this.spare.pop() ?? {
      samples: { window, data: newSamples(data, pixels * channels) },
      mask: { window, data: new Uint8Array(format.hasMask ? pixels : 0) },
    };
    band.samples.window = band.mask.window = window;
    band.samples.data.set(data);
    if (mask) band.mask.data.set(asBytes(mask));
    else band.mask.data.fill(1);
    return band;
  }
}
