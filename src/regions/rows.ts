import { checkInteger, checkType, complaint } from '../base/errors.js';
import { isVolume } from '../base/options.js';
import type { LabelMap } from '../base/types.js';
import { checkMapOrVolume, type ReadyImage } from './check.js';

/** A label map without its labels. */
export type MapSize = Omit<LabelMap, 'labels'>;

/** Whole rows of a label map, and perhaps their pixels. */
export interface LabelRows {
  top: number;
  height: number;
  labels: Int32Array;
  image?: ReadyImage | undefined;
}

/** The same rows as a label map of their own. */
export interface RowWindow extends LabelMap {
  top: number;
  /** The labels of the row before. */
  above: Int32Array;
}

/** The label of what lies beyond the image. */
export const OUTSIDE = -2;

/** A result in memory is one window. */
export function allRows({ labels, height }: LabelMap, image?: ReadyImage): LabelRows {
  return { top: 0, height, labels, image };
}

/** Follows windows of rows down a map, and keeps the one row that joins each to the last. A volume comes whole. */
export class RowCursor {
  private end = 0;
  private lastRow: Int32Array;
  private hasImages = false;

  constructor(private readonly size: MapSize) {
    for (const side of ['width', 'height'] as const) checkInteger(side, size[side], 1, 2 ** 31 - 2);
    checkInteger('result.count', size.count, 0, 2 ** 31 - 1);
    this.lastRow = new Int32Array(size.width).fill(OUTSIDE);
  }

  get isDone(): boolean {
    return this.end === this.size.height;
  }

  next({ top, height, labels, image }: LabelRows): RowWindow {
    const { width, depth, count } = this.size;
    if (top !== this.end) throw new RangeError(complaint("A window's top", `${this.end}, the next row`, top));
    const rowsLeft = this.size.height - top;
    checkInteger("A window's height", height, isVolume(this.size) ? rowsLeft : 1, rowsLeft);
    if (top === 0) this.hasImages = image !== undefined;
    checkType("A window's image", image, this.hasImages === (image !== undefined), 'given with all windows or none');
    const window = { labels, count, width, height, depth, top, above: this.lastRow };
    checkMapOrVolume(window);
    this.end += height;
    this.lastRow = labels.slice(-width);
    return window;
  }

  checkDone(): void {
    if (!this.isDone) throw new RangeError(`The windows must cover all ${this.size.height} rows; got ${this.end}`);
  }
}
