import { complaint } from '../../base/errors.js';
import type { CheckedImage } from '../../input/raw-image.js';
import { IntList } from '../int-list.js';
import { Moments } from '../moments.js';
import type { RowWindow } from '../rows.js';
import { forEachRun } from '../runs.js';

/** A run is its region's run before it, its row, its left end and its right end. */
const RUN_FIELDS = 4;
/** A region is its label, its top row, its last run and how many runs it has. */
const REGION_FIELDS = 4;
const UNSEEN = -1;
const ENDED = -2;
const NO_RUN = -1;

/** One region's runs in raster order. */
export class RegionRuns {
  readonly rows = new IntList();
  /** The left and right end of each. */
  readonly sides = new IntList();
}

export function inPiecesError(label: number): RangeError {
  return new RangeError(complaint('Each label', 'one 4-connected piece', label));
}

/** The runs and sample sums of the regions that have begun and not yet been taken. Their room is then used again. */
export class OpenRegions {
  moments: Moments | undefined;
  private readonly slotOf: Int32Array;
  private readonly regions = new IntList();
  private readonly runs = new IntList();
  /** Slots, in the order that their regions began. */
  private readonly open = new IntList();
  private readonly freeSlots = new IntList();
  /** The head of the list of free runs. */
  private freeRun = NO_RUN;

  constructor(count: number) {
    this.slotOf = new Int32Array(count).fill(UNSEEN);
  }

  /** The first row of any open region. */
  get top(): number {
    return this.open.length ? this.regions.values[REGION_FIELDS * this.open.values[0] + 1] : Infinity;
  }

  add(window: RowWindow, image: CheckedImage | undefined): void {
    const { width, top } = window;
    if (image) this.moments = this.moments?.moveTo(image) ?? new Moments(image, 0);
    const { slotOf, moments } = this;
    forEachRun(window, (label, start, end, y) => {
      if (label < 0) return;
      if (slotOf[label] === ENDED) throw inPiecesError(label);
      const isFirst = slotOf[label] === UNSEEN;
      if (isFirst) this.begin(label, top + y);
      this.addRun(slotOf[label], top + y, start - y * width, end - y * width);
      moments?.addRun(slotOf[label], start, end, isFirst);
    });
  }

  /** Closes the regions that do not reach row `y`, and gives their labels in rising order, each to be taken. */
  closeAbove(y: number): Int32Array {
    const { open } = this;
    const [regions, runs] = [this.regions.values, this.runs.values];
    const labels = new IntList();
    let kept = 0;
    for (const slot of open.view()) {
      if (runs[regions[REGION_FIELDS * slot + 2] + 1] >= y) open.values[kept++] = slot;
      else labels.push(regions[REGION_FIELDS * slot]);
    }
    open.length = kept;
    return labels.view().sort();
  }

  /** Moves a closed region's runs to `out`. The slot that is returned holds its moments until the next `add`. */
  take(label: number, out: RegionRuns): number {
    const slot = this.slotOf[label];
    const [regions, runs] = [this.regions.values, this.runs.values];
    const length = regions[REGION_FIELDS * slot + 3];
    const rows = out.rows.resize(length);
    const sides = out.sides.resize(2 * length);
    for (let index = length - 1, run = regions[REGION_FIELDS * slot + 2]; index >= 0; index--) {
      rows[index] = runs[run + 1];
      sides[2 * index] = runs[run + 2];
      sides[2 * index + 1] = runs[run + 3];
      const before = runs[run];
      runs[run] = this.freeRun;
      this.freeRun = run;
      run = before;
    }
    this.slotOf[label] = ENDED;
    this.freeSlots.push(slot);
    return slot;
  }

  private begin(label: number, y: number): void {
    const { freeSlots, regions } = this;
    const isNew = freeSlots.length === 0;
    const slot = isNew ? regions.length / REGION_FIELDS : freeSlots.values[--freeSlots.length];
    if (isNew) regions.resize(regions.length + REGION_FIELDS);
    const at = REGION_FIELDS * slot;
    regions.values[at] = label;
    regions.values[at + 1] = y;
    regions.values[at + 2] = NO_RUN;
    regions.values[at + 3] = 0;
    this.slotOf[label] = slot;
    this.open.push(slot);
  }

  private addRun(slot: number, y: number, left: number, right: number): void {
    let run = this.freeRun;
    if (run === NO_RUN) {
      run = this.runs.length;
      this.runs.resize(run + RUN_FIELDS);
    } else this.freeRun = this.runs.values[run];
    const regions = this.regions.values;
    const runs = this.runs.values;
    runs[run] = regions[REGION_FIELDS * slot + 2];
    runs[run + 1] = y;
    runs[run + 2] = left;
    runs[run + 3] = right;
    regions[REGION_FIELDS * slot + 2] = run;
    regions[REGION_FIELDS * slot + 3]++;
  }
}
