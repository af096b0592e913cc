// Scores warm starts on real footage, against OpenCV's DIS flow.
import { execFileSync, spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import type { Segmentation, Segmenter } from 'webgpu-slic';
import script from './clip.py?raw';
import { mean } from './mean.js';
import { PYTHONS } from './peers.js';
import { type Cell, markdownTable } from './table.js';
import { carried, changedAlong, labelsIn, overlap, percent, sourcesOf } from './video-scores.js';

/** A mask is carried for this many frames, and then compared with the true one. */
const CARRY_FRAMES = 10;

/** `clip` is a video or a folder of frames, and after a comma maybe a folder of masks. */
async function scoreClip(segmenter: Segmenter, clip: string): Promise<Cell[]> {
  const paths = clip.split(',');
  const python = PYTHONS.find((each) => spawnSync(each, ['-c', 'import cv2']).status === 0);
  if (!python) throw new Error('--clips needs a Python with OpenCV.');
  const { buffer } = new Uint8Array(execFileSync(python, ['-c', script, ...paths], { maxBuffer: 2 ** 31 }));
  const [width, height, count] = new Int32Array(buffer, 0, 3);
  const pixels = width * height;
  const speeds: number[] = [];
  const changes: number[] = [];
  const carries: number[][] = [];
  let last: Segmentation | undefined;
  let selected: Uint8Array = new Uint8Array(0);
  let warped: Uint8Array = selected;
  segmenter.reset();
  for (let frame = 0, at = 12; frame < count; frame++, at += 12 * pixels) {
    const image = { data: new Uint8Array(buffer, at, 3 * pixels), width, height };
    const mask = new Uint8Array(buffer, at + 3 * pixels, pixels);
    const flow = new Float32Array(buffer, at + 4 * pixels, 2 * pixels);
    const result = await segmenter.segment(image, { regionSize: 10, warmStart: true });
    if (last) {
      const sources = sourcesOf(flow, width, height);
      speeds.push(mean(Float32Array.from(sources, (_, pixel) => Math.hypot(flow[2 * pixel], flow[2 * pixel + 1]))));
      changes.push(changedAlong(sources, result, last));
      selected = carried(result, selected);
      warped = warped.map((own, pixel) => warped[sources[pixel]] ?? own);
    }
    last = result;
    if (frame % CARRY_FRAMES > 0) continue;
    const guesses = [Uint8Array.from(result.labels, (label) => selected[label]), warped];
    const right = guesses.map((guess) => mean(guess.map((value, pixel) => +(value === mask[pixel]))));
    if (frame > 0) carries.push([...right, ...guesses.map((guess) => overlap((pixel) => guess[pixel], mask))]);
    [selected, warped] = [labelsIn(result, mask), mask];
  }
  const carry = [0, 1, 2, 3].map((score) => paths[1] && percent(mean(carries.map((scores) => scores[score]))));
  return [basename(paths[0]), mean(speeds).toFixed(1), percent(mean(changes)), ...carry];
}

export async function clipTable(segmenter: Segmenter, clips: string[]): Promise<string> {
  const rows: Cell[][] = [];
  for (const clip of clips) rows.push(await scoreClip(segmenter, clip));
  return markdownTable(
    ['Clip', 'Flow, px', 'Change id', 'Right by origins', 'By flow', 'Overlap by origins', 'By flow'],
    rows,
  );
}
