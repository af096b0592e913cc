import { checkType, complaint, kindOf } from '../../base/errors.js';
import { JobQueue, oneAtATime } from '../../base/job-queue.js';
import { refuseVolume, sizeText } from '../../base/options.js';
import type { RawImage, Window, WindowSource } from '../../base/types.js';
import { type ChannelRoles, rolesOf } from '../../input/channels.js';
import { asBytes, type CheckedImage, checkRawImage, newSamples } from '../../input/raw-image.js';
import type { TiledJob } from './job.js';
import { stripRows } from './limits.js';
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

/** What must be the same in every window. `alpha` is as it was given, since the check of a planar image may set it. */
const meaningOf = ({ data, channels, colorSpace, nodata, spacing }: CheckedImage, { alpha }: RawImage): string =>
  `${channels} channels in a ${kindOf(data)}, ${Object.entries({ colorSpace, nodata, alpha, spacing })
    .map(([name, value]) => `${name} ${value}`)
    .join(', ')}`;

/** A source may use its arrays again for its next read, so calls and passes that overlap take turns. */
const turns = new WeakMap<WindowSource, JobQueue>();

/** The image lasts only until `use` returns. */
function readWindow<Result>(
  { source, unlessStopped, pacer }: TiledJob,
  window: Window,
  use: (image: CheckedImage, meaning: string) => Result,
): Promise<Result> {
  pacer.check();
  const queue = turns.get(source) ?? new JobQueue(oneAtATime);
  turns.set(source, queue);
  const read = async (): Promise<Result> => {
    pacer.check();
    const given = await source.read({ ...window });
    checkType("source.read's result", given, typeof given === 'object' && given !== null, '{ data, width, height }');
    const image = checkRawImage(given);
    refuseVolume(image, 'segmentTiles');
    if (image.width !== window.width || image.height !== window.height)
      throw new RangeError(`source.read must give the ${sizeText(window)} pixels asked for; got ${sizeText(image)}`);
    return use(image, meaningOf(image, given));
  };
  // A read that a stopped call no longer waits for keeps its turn, since it may still write to those arrays.
  const reading = queue.enter(0, undefined).then((leave) => read().finally(leave));
  return unlessStopped?.(reading) ?? reading;
}

/** Reads a source in bands of whole rows, and holds them all to one format. */
export class SourceReader {
  readonly format: SourceFormat;
  /** A copy of the band that gave the format, until the next read. */
  private first: CheckedImage | undefined;

  private constructor(
    private readonly job: TiledJob,
    /** Of each read but the last. */
    readonly rows: number,
    { mask, ...image }: CheckedImage,
    private readonly meaning: string,
  ) {
    const { width, height } = job.source;
    const roles = rolesOf(image, job.options);
    this.format = { ...image, data: newSamples(image.data, 0), width, height, roles, hasMask: !!mask };
    this.first = { ...image, data: image.data.slice(), mask: mask && asBytes(mask).slice() };
  }

  static async open(job: TiledJob): Promise<SourceReader> {
    const { width, height } = job.source;
    // One pixel tells how large the others are.
    const pixelBytes = await readWindow(job, rowsOf(1, 0, 1), bytesPerPixel);
    const mostRows = Math.min(MOST_READ_ROWS, stripRows(width, pixelBytes, job.tileSize));
    const rows = 2 ** (31 - Math.clz32(Math.max(Math.min(mostRows, MOST_READ_BYTES / (width * pixelBytes)), 1)));
    const window = rowsOf(width, 0, Math.min(rows, height));
    return readWindow(job, window, (image, meaning) => new SourceReader(job, rows, image, meaning));
  }

  /** `top` is a multiple of `rows`. The band lasts only until `use` returns. */
  async read<Result>(top: number, use: (band: CheckedImage) => Result): Promise<Result> {
    const { format, first } = this;
    this.first = undefined;
    if (first && top === 0) return use(first);
    const window = rowsOf(format.width, top, Math.min(top + this.rows, format.height));
    return readWindow(this.job, window, (image, meaning) => {
      if (meaning !== this.meaning)
        throw new TypeError(complaint("source.read's result", `like the first, with ${this.meaning}`, meaning));
      this.noteChanges(image);
      return use(image);
    });
  }

  private noteChanges(image: CheckedImage): void {
    const { format } = this;
    // Only a last channel that has been opaque so far can turn out to be something else.
    const isUndecided = format.roles.isOpaque || (format.alpha === undefined && image.alpha === false);
    const roles = isUndecided ? rolesOf(image, this.job.options) : format.roles;
    const changesRoles = isUndecided && !roles.isOpaque;
    if (changesRoles) Object.assign(format, { roles, alpha: image.alpha });
    const gainsMask = !!image.mask && !format.hasMask;
    format.hasMask ||= gainsMask;
    if (changesRoles || gainsMask) throw new FormatChange();
  }
}
