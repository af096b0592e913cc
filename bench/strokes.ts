import { selectionMask, selectObject } from 'webgpu-slic';
import { mosaic, time } from '../demo/measure.js';
import { installedPeers, runPeer } from './peers.js';
import { ratio, type Section } from './setting.js';
import type { Cell } from './table.js';

/** BSDS500's size, and 12 MP. */
const CASES = [
  [481, 321, 2000],
  [4000, 3000, 2000],
  [4000, 3000, 10000],
];

/** A wavy line of 100 points across part of the picture, from a brush 2% as wide as the picture. */
function strokeAcross(width: number, height: number, left: number, right: number, level: number) {
  const points = Array.from({ length: 100 }, (_, at) => [
    width * (left + ((right - left) * at) / 100),
    height * (level + 0.03 * Math.sin(at / 8)),
  ]);
  return { points, radius: width / 100 };
}

export const strokes: Section = async ({ photos, cpu, folder, report }) => {
  const rows: Cell[][] = [];
  for (const [width, height, superpixels] of CASES) {
    const image = mosaic(photos, width, height);
    const result = await cpu.segment(image, { superpixels, method: 'precise' });
    const inside = [0.4, 0.55].map((level) => strokeAcross(width, height, 0.45, 0.75, level));
    const outside = [0.05, 0.95].map((level) => strokeAcross(width, height, 0.02, 0.98, level));
    const first = await time(() => selectObject({ ...result }, image, { inside, outside }));
    const further = await time(() => selectObject(result, image, { inside, outside }));
    const row = [`${width}x${height}`, String(superpixels), first, further];

    // GrabCut takes minutes at 12 MP. It starts from our answer, in OpenCV's codes: 0 and 1 are marked, 2 and 3 open.
    const [peer] = installedPeers(width < 1000 ? ['GrabCut'] : []);
    const start = Int32Array.from(
      peer ? selectionMask(result, selectObject(result, image, { inside, outside })) : [],
      (flag) => 2 + flag,
    );
    for (const [code, marks] of [outside, inside].entries())
      for (const [x, y] of marks.flatMap(({ points }) => points)) start[Math.floor(y) * width + Math.floor(x)] = code;
    const theirs = peer && runPeer(peer, folder, image, superpixels, { labels: start }).ms;
    rows.push([...row, theirs, theirs && ratio(theirs / further)]);
  }
  report(
    'Cutting out from four strokes, ms',
    ['Size', 'Regions', 'First call', 'Further calls', 'GrabCut', 'Over a further call'],
    rows,
  );
};
