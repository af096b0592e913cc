// Ratios to a peer, or to our own plain case. Each is taken scene by scene, and their geometric mean is reported.
import { availableParallelism } from 'node:os';
import { createSegmenter, type RawImage, type SegmentOptions } from 'webgpu-slic';
import { time } from '../demo/measure.js';
import { installedPeers, runPeer } from './peers.js';
import { ratio, type Section } from './setting.js';
import { type Cell, figure } from './table.js';

const CASES = [
  [640, 480, 400],
  [640, 480, 8000],
  [1920, 1080, 400],
  [1920, 1080, 2000],
  [1920, 1080, 20000],
  [3840, 2160, 8000],
];

/** The geometric mean of each of `measure`'s figures. */
async function overScenes(scenes: RawImage[], measure: (image: RawImage) => Promise<number[]>): Promise<number[]> {
  const found: number[][] = [];
  for (const image of scenes) found.push(await measure(image));
  return found[0].map((_, at) => found.reduce((product, figures) => product * figures[at], 1) ** (1 / found.length));
}

const beside = (theirs: number | undefined, ours: number): Cell =>
  theirs && `${figure(theirs)} (${ratio(theirs / ours)})`;

export const peers: Section = async ({ scenes, cpu, folder, externalPeers, report }) => {
  const others = [...installedPeers(['fast-slic']), ...externalPeers];
  const threads = availableParallelism();
  const threaded = await createSegmenter({ backend: 'cpu', threads });
  const rows: Cell[][] = [];
  for (const [width, height, superpixels] of CASES) {
    const [one, all, ...theirs] = await overScenes(await scenes(width, height), async (image) => [
      await time(() => cpu.segment(image, { superpixels })),
      await time(() => threaded.segment(image, { superpixels })),
      ...others.flatMap((peer) =>
        [1, threads].map((count) => runPeer(peer, folder, image, superpixels, { threads: count }).ms),
      ),
    ]);
    const compared = theirs.map((ms, at) => beside(ms, at % 2 ? all : one));
    rows.push([`${width}x${height}`, String(superpixels), one, `${figure(all)} (${ratio(one / all)})`, ...compared]);
  }
  const names = ['`fast`', ...others.map(({ name }) => name)].flatMap((name) => [
    `${name}, 1 thread`,
    `${name}, ${threads}`,
  ]);
  report('The CPU backend beside the peers, ms', ['Size', 'Count', ...names], rows);
};

export const paper: Section = async ({ scenes, cpu, folder, report }) => {
  const others = installedPeers(['OpenCV', 'scikit-image']);
  const rows: Cell[][] = [];
  for (const [width, height, superpixels] of [CASES[0], CASES[1], CASES[3]]) {
    const [slic, subsampled, candidates, fewer, ...theirs] = await overScenes(
      await scenes(width, height),
      async (image) => {
        const jobs = (['slic', 'subsampled'] as const).map((method) => ({ method, superpixels }));
        const figures: number[] = [];
        for (const job of jobs) figures.push(await time(() => cpu.segment(image, job), 300));
        for (const job of jobs)
          figures.push(
            ((await cpu.segment(image, { ...job, profile: true })).profile?.distances ?? 0) / (width * height),
          );
        return [...figures, ...others.map((peer) => runPeer(peer, folder, image, superpixels).ms)];
      },
    );
    const compared = theirs.map((ms) => `${figure(ms)} (${ratio(ms / slic)}, ${ratio(ms / subsampled)})`);
    rows.push([
      `${width}x${height}`,
      String(superpixels),
      slic,
      subsampled,
      ratio(slic / subsampled),
      `${figure(candidates)}, ${figure(fewer)}`,
      ...compared,
    ]);
  }
  const header = [
    'Size',
    'Count',
    '`slic`',
    '`subsampled`',
    'Speed-up',
    'Candidates a pixel',
    ...others.map(({ name }) => name),
  ];
  report('The published methods, 10 iterations, one thread, ms', header, rows);
};

export const inputs: Section = async ({ scenes, cpu, report }) => {
  const maskOf = (holds: (x: number, y: number) => boolean): Uint8Array =>
    new Uint8Array(1920 * 1080).map((_, pixel) => +holds(pixel % 1920, Math.floor(pixel / 1920)));
  const rgb = ({ data }: RawImage): ArrayLike<number> => (data as Uint8Array).filter((_, at) => at % 4 < 3);
  const cases: Record<string, (image: RawImage) => [RawImage, SegmentOptions?]> = {
    'A mask with a round hole': (image) => [image, { mask: maskOf((x, y) => Math.hypot(x - 960, y - 540) > 200) }],
    'A mask of many blots': (image) => [
      image,
      { mask: maskOf((x, y) => Math.sin(x / 23) + Math.sin(y / 17 + x / 71) > -0.8) },
    ],
    '`minRegionSize: 100`': (image) => [image, { minRegionSize: 100 }],
    '16-bit RGB': (image) => [{ ...image, channels: 3, data: Uint16Array.from(rgb(image), (value) => 257 * value) }],
    'Float RGB': (image) => [{ ...image, channels: 3, data: Float32Array.from(rgb(image), (value) => value / 255) }],
    '`sigma: 1`': (image) => [image, { sigma: 1 }],
    '8 float bands': (image) => [
      {
        ...image,
        channels: 8,
        data: new Float32Array(2 * image.data.length).map((_, at) => image.data[4 * (at >> 3) + ((at & 7) % 3)]),
      },
    ],
  };
  const rows: Cell[][] = [];
  for (const [name, make] of Object.entries(cases)) {
    const [plain, special] = await overScenes(await scenes(1920, 1080), async (image) => {
      const [source, options] = make(image);
      return [
        await time(() => cpu.segment(image, { superpixels: 2000 }), 400),
        await time(() => cpu.segment(source, { superpixels: 2000, ...options }), 400),
      ];
    });
    rows.push([name, special, ratio(special / plain)]);
  }
  report('Other inputs at 1080p with 2,000, one thread', ['Input', 'ms', 'Over plain bytes'], rows);
};
