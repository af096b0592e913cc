// Carries selections from one frame of a video to the next.

import { regionsInMask, type Segmentation } from 'webgpu-slic';
import { originsOf } from './origins.js';
import { type Outline, outlineOf, paintOutline } from './outline.js';
import { markRegions, NOTHING, type Segmented, type Selection, type Side, type Stroke } from './selection.js';
import { shapesOf } from './shapes.js';

/** A selection as values per region. Its outline is traced only if it is shown. */
class Followed implements Selection {
  private traced: Outline | undefined;

  constructor(
    readonly result: Segmentation,
    readonly selected: Int8Array,
    readonly marks: Int8Array,
  ) {}

  get outline(): Outline {
    const regions = [...this.selected.keys()].filter((region) => this.selected[region]);
    this.traced ??= outlineOf(this.result, regions);
    return this.traced;
  }

  get strokes(): Stroke[] {
    return shapesOf(this.result).points.flatMap((point, region) =>
      this.marks[region] ? [{ side: this.marks[region] as Side, points: [point], carried: true }] : [],
    );
  }
}

function onRegions(selection: Selection, result: Segmentation): Followed {
  if (selection instanceof Followed && selection.result === result) return selection;
  const { data } = paintOutline(selection.outline, result).getImageData(0, 0, result.width, result.height);
  const mask = new Uint8Array(result.labels.length).map((_, pixel) => data[4 * pixel + 3] >> 7);
  const selected = new Int8Array(result.count);
  for (const region of regionsInMask(result, mask, 0.5)) selected[region] = 1;
  return new Followed(result, selected, markRegions(result, selection.strokes));
}

export function follow(selections: Selection[], last: Segmented, next: Segmented, isWarm: boolean): Selection[] {
  if (selections.every((selection) => selection === NOTHING)) return selections;
  const origins = originsOf(last, next, isWarm);
  const carry = (values: Int8Array): Int8Array => Int8Array.from(origins, (origin) => values[origin]);
  return selections.map((selection) => {
    if (selection === NOTHING) return selection;
    const { selected, marks } = onRegions(selection, last.result);
    return new Followed(next.result, carry(selected), carry(marks));
  });
}
