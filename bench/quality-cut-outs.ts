import { existsSync, readFileSync } from 'node:fs';
import { type LabelMap, type RawImage, regionStats, selectionMask, selectObject } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
import { intersectionOverUnion, type Point, pointAt, squaredDepths, type Task } from './cut-out-tasks.js';
import { mean } from './mean.js';
import { markdownTable } from './table.js';

const GOAL = 0.9;
const MOST_CLICKS = 20;
/** In pixels: nobody draws a box exactly. */
const BOX_MARGIN = 5;

interface Marks {
  inside: Point[];
  outside: Point[];
  box?: number[];
}

export interface CutOutScore {
  gesture: string;
  /** Intersection over union, before any correction. */
  first: number;
  /** To reach the goal; Infinity if the most allowed did not. */
  clicks: number;
}

/** From STEM.json, with `inside` and `outside` points, and STEM.png, the true mask. */
export async function readTask(stem: string): Promise<Task | undefined> {
  if (!existsSync(`${stem}.json`)) return undefined;
  const { inside, outside } = JSON.parse(readFileSync(`${stem}.json`, 'utf8'));
  return { inside, outside, truth: Uint8Array.from((await readImage(`${stem}.png`)).data, (value) => +(value > 0)) };
}

/** Adds a click at the pixel that lies deepest in an error, and has none yet. */
function corrected(marks: Marks, found: Uint8Array, truth: Uint8Array, width: number): Marks {
  const [missed, surplus] = [1, 0].map((side) =>
    squaredDepths(
      found.map((flag, pixel) => +(flag !== side && truth[pixel] === side)),
      width,
    ),
  );
  const depths = missed.map((depth, pixel) => depth + surplus[pixel]);
  for (const [x, y] of [...marks.inside, ...marks.outside]) depths[y * width + x] = 0;
  const pixel = depths.indexOf(depths.reduce((one, other) => Math.max(one, other)));
  const side = truth[pixel] ? 'inside' : 'outside';
  return { ...marks, [side]: [...marks[side], pointAt(pixel, width)] };
}

export function scoreCutOuts(result: LabelMap, image: RawImage, { truth, inside, outside }: Task): CutOutScore[] {
  const none: Marks = { inside: [], outside: [] };
  const bounds = regionStats({ ...result, labels: Int32Array.from(truth), count: 2 }).bounds.subarray(4);
  const gestures: Record<string, Marks> = {
    'Strokes inside and outside': { inside, outside },
    'A stroke inside': { ...none, inside },
    'A box': { ...none, box: Array.from(bounds, (side, at) => side + (at < 2 ? -BOX_MARGIN : BOX_MARGIN)) },
    'One click': corrected(none, new Uint8Array(truth.length), truth, result.width),
  };
  return Object.entries(gestures).map(([gesture, start]) => {
    const overlaps: number[] = [];
    for (let marks = start; overlaps.length <= MOST_CLICKS; ) {
      const found = selectionMask(result, selectObject(result, image, marks));
      overlaps.push(intersectionOverUnion(found, truth));
      if (overlaps[overlaps.length - 1] >= GOAL) return { gesture, first: overlaps[0], clicks: overlaps.length - 1 };
      marks = corrected(marks, found, truth, result.width);
    }
    return { gesture, first: overlaps[0], clicks: Infinity };
  });
}

export function cutOutTable(scores: CutOutScore[]): string {
  const rows = [...new Set(scores.map(({ gesture }) => gesture))].map((gesture) => {
    const own = scores.filter((score) => score.gesture === gesture);
    const clicks = own.map((score) => Math.min(score.clicks, MOST_CLICKS)).sort((one, other) => one - other);
    return [
      gesture,
      mean(own.map(({ first }) => first)).toFixed(3),
      mean(clicks).toFixed(1),
      String(clicks[clicks.length >> 1]),
      `${own.filter((score) => score.clicks < Infinity).length} of ${own.length}`,
    ];
  });
  return markdownTable(['Gesture', 'Mean IoU', `Mean clicks to ${GOAL}`, 'Median', `Reached in ${MOST_CLICKS}`], rows);
}
