import { checkType, complaint, kindOf } from '../../base/errors.js';
import { refuseVolume, type SampleOptions, sizeText } from '../../base/options.js';
import type { Window, WindowSource } from '../../base/types.js';
import { type ChannelRoles, rolesOf } from '../../input/channels.js';
import { type CheckedImage, checkRawImage, newSamples } from '../../input/raw-image.js';
import { rowsOf } from './windows.js';

/** A read has a power of two of rows, so that it ends where a file's tiles do, and at most this many of them, and of bytes. */
const MOST_READ_ROWS = 512;
const MOST_READ_BYTES = 2 ** 26;

/** What all of a source's windows share. `data` is empty. */
export interface SourceFormat extends Omit<CheckedImage, 'mask'> {
  roles: ChannelRoles;
  hasMask: boolean;
}

/** A window has shown that the last channel is not opaque throughout, or that there is a mask. The work so far is void. */
export class FormatChange extends TypeError {
  constructor() {
    super('source.read must give the same pixels each time; a window now has another mask or last channel');
  }
}

export const bytesPerPixel = ({ data, channels }: Pick<CheckedImage, 'data' | 'channels'>): number =>
  data.BYTES_PER_ELEMENT * channels;

const meaningOf = ({ data, channels, colorSpace, nodata }: CheckedImage): string =>
  `${channels} channels in a ${kindOf(data)}, colorSpace ${colorSpace} and nodata ${nodata}`;

async function readWindow(source: WindowSource, window: Window): Promise<CheckedImage> {
  const given = await source.read({ ...window });
  checkType("source.read's result", given, typeof given === 'object' && given !== null, '{ data, width, height }');
  const image = checkRawImage(given);
  refuseVolume(image, 'segmentTiles');
  if (image.width !== window.width || image.height !== window.height)
    throw new RangeError(`source.read must give the ${sizeText(window)} pixels asked for; got ${sizeText(image)}`);
  return image;
}

/** Reads a source in bands of whole rows, and holds them all to one format. */
export class SourceReader {
  readonly format: SourceFormat;

  private constructor(
    private readonly source: WindowSource,
    private readonly options: SampleOptions,
    /** Of each read but the last. */
    readonly rows: number,
    private first: CheckedImage | undefined,
  ) {
    const { mask, ...image } = first as CheckedImage;
    const { width, height } = source;
    const roles = rolesOf(image, options);
    this.format = { ...image, data: newSamples(image.data, 0), width, height, roles, hasMask: !!mask };
  }

  /** One pixel, which tells how large the others are. */
  static probe(source: WindowSource): Promise<CheckedImage> {
    return readWindow(source, { left: 0, top: 0, width: 1, height: 1 });
  }

  static async open(
    source: WindowSource,
    options: SampleOptions,
    pixelBytes: number,
    mostRows: number,
  ): Promise<SourceReader> {
    const fitting = Math.min(MOST_READ_ROWS, mostRows, MOST_READ_BYTES / (source.width * pixelBytes));
    const rows = 2 ** (31 - Math.clz32(Math.max(fitting, 1)));
    const first = await readWindow(source, rowsOf(source.width, 0, Math.min(rows, source.height)));
    return new SourceReader(source, options, rows, first);
  }

  /** `top` is a multiple of `rows`. The source may use the result's arrays again for its next one. */
  async read(top: number): Promise<CheckedImage> {
    const { format, first } = this;
    this.first = undefined;
    if (first && top === 0) return first;
    const image = await readWindow(this.source, rowsOf(format.width, top, Math.min(top + this.rows, format.height)));
    if (meaningOf(image) !== meaningOf(format))
      throw new TypeError(
        complaint("source.read's result", `like the first, with ${meaningOf(format)}`, meaningOf(image)),
      );
    this.noteChanges(image);
    return image;
  }

  private noteChanges(image: CheckedImage): void {
    const { format } = this;
    // Only a last channel that has been opaque so far can turn out to be something else.
    const isUndecided = format.roles.isOpaque || (format.alpha === undefined && image.alpha === false);
    const roles = isUndecided ? rolesOf(image, this.options) : format.roles;
    const changesRoles = isUndecided && !roles.isOpaque;
    if (changesRoles) Object.assign(format, { roles, alpha: image.alpha });
    const gainsMask = !!image.mask && !format.hasMask;
    format.hasMask ||= gainsMask;
    if (changesRoles || gainsMask) throw new FormatChange();
  }
}
