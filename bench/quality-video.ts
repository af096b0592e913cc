// Scores warm starts on videos that are made from pictures with a known truth.
import { evaluate, type RawImage, type Segmentation, type Segmenter } from 'webgpu-slic';
import type { Annotated } from './dataset.js';
import { mean } from './mean.js';
import { type Cell, markdownTable } from './table.js';
import { type CameraMove, discFrame, filmed, truthAt } from './video-scenes.js';
import { carried, changedAlong, labelsIn, overlap, percent, sourcesOf } from './video-scores.js';

const OPTIONS = { regionSize: 20, warmStart: true };
const DISC_FRAMES = 20;
/** Each is a name, the camera's move, and the frames that it lasts. */
const SCENES: [string, CameraMove, number][] = [
  ['Still', {}, 30],
  ['Pan, 3 px', { pan: [3, 0] }, 300],
  ['Pan, 2.3 and 1.2 px', { pan: [2.3, 1.2] }, 30],
  ['Pan, 14 px', { pan: [14, 0] }, 30],
  ['Zoom, 0.6%', { zoom: 1.006 }, 30],
  ['Turn, 0.6 degrees', { turn: Math.PI / 300 }, 30],
];

/** Ids are compared in every tenth frame, and errors in five frames of the last third. */
async function scoreScene(
  segmenter: Segmenter,
  pictures: Annotated[],
  [name, move, frames]: (typeof SCENES)[number],
): Promise<Cell[]> {
  const changes: number[] = [];
  const errors = { warm: 0, cold: 0 };
  for (const picture of pictures) {
    let last: Segmentation | undefined;
    segmenter.reset();
    for (let frame = 0; frame <= frames; frame++) {
      const { image, flow } = filmed(picture.image, move, frame);
      const result = await segmenter.segment(image, OPTIONS);
      if (last && frame % 10 === 5)
        changes.push(changedAlong(sourcesOf(flow, image.width, image.height), result, last));
      last = result;
      if (3 * frame <= 2 * frames || frame % (frames / 15) > 0) continue;
      const truths = picture.truths.map((truth) => truthAt(truth, move, frame));
      errors.warm += evaluate(result, truths).undersegmentationError;
      errors.cold += evaluate(
        await segmenter.segment(image, { ...OPTIONS, warmStart: false }),
        truths,
      ).undersegmentationError;
    }
  }
  return [name, String(frames), percent(mean(changes)), (errors.warm / errors.cold).toFixed(3)];
}

/** How the disc's first ids, and a selection carried by origins, overlap it at the end. */
async function scoreDisc(segmenter: Segmenter, picture: RawImage, texture: RawImage): Promise<number[]> {
  let { image, disc } = discFrame(picture, texture, 0);
  segmenter.reset();
  let result = await segmenter.segment(image, OPTIONS);
  let selected = labelsIn(result, disc);
  const ids = new Set(result.ids?.filter((_, label) => selected[label]));
  for (let frame = 1; frame <= DISC_FRAMES; frame++) {
    ({ image, disc } = discFrame(picture, texture, frame));
    result = await segmenter.segment(image, OPTIONS);
    selected = carried(result, selected);
  }
  const { labels } = result;
  return [
    overlap((pixel) => ids.has(result.ids?.[labels[pixel]] ?? -1), disc),
    overlap((pixel) => selected[labels[pixel]], disc),
  ];
}

export async function videoTables(segmenter: Segmenter, pictures: Annotated[]): Promise<string> {
  const rows: Cell[][] = [];
  for (const scene of SCENES) rows.push(await scoreScene(segmenter, pictures, scene));
  const discs: number[][] = [];
  for (const [index, { image }] of pictures.entries())
    discs.push(await scoreDisc(segmenter, image, pictures[(index + 1) % pictures.length].image));
  const discRows = ['Ids', 'Origins'].map((name, score) => {
    const overlaps = discs.map((scores) => scores[score]);
    return [name, mean(overlaps).toFixed(3), Math.min(...overlaps).toFixed(3)];
  });
  return [
    markdownTable(['Camera', 'Frames', 'Change id', 'Error over cold'], rows),
    markdownTable(['Disc followed by', 'Mean overlap', 'Least'], discRows),
  ].join('\n');
}
