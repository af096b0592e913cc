// Scores the methods on a BSDS500 folder: DIR/images/ID.jpg, and DIR/truth/ID-N.png for annotator N.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { createSegmenter, evaluate, type MethodName, type Scores } from 'webgpu-slic';
import { METHOD_NAMES } from '../src/base/options.js';
import { makeTask } from './cut-out-tasks.js';
import { readDataset } from './dataset.js';
import { clipTable } from './quality-clips.js';
import { type CutOutScore, cutOutTable, readTask, scoreCutOuts } from './quality-cut-outs.js';
import { type Curve, plot } from './quality-plot.js';
import { sceneTable } from './quality-scenes.js';
import { videoTables } from './quality-video.js';
import { makeScenes } from './scenes.js';
import { type Cell, markdownTable } from './table.js';

type PeerScores = Record<string, Record<string, Record<string, number>>>;

const list = (text: string): string[] => text.split(',');
const command = new Command('bench:quality')
  .argument('<DIR>')
  .option('--methods <LIST>', 'methods to score', list, [...METHOD_NAMES])
  .option('--counts <LIST>', 'superpixels to ask for', list, ['200', '400', '1200'])
  .option('--peers <FILE>', 'JSON of peer -> count -> boundary_recall, undersegmentation, asa, contour_density')
  .option('--plot <FILE>', 'write error against count as SVG')
  .option('--no-scenes', 'skip the 1080p scenes')
  .option('--video <N>', 'also score warm starts on videos made from the first N pictures', Number)
  .option('--clips <CLIP...>', 'and on footage, which needs OpenCV for Python: a video or FRAMES[,MASKS] folders')
  .option(
    '--cut-outs [TASKS]',
    'also score selectObject; TASKS may hold ID.json (inside, outside) and ID.png (the mask)',
  )
  .option('--cut-out-count <N>', 'the precise regions to cut out from', Number, 2000)
  .parse();
const [folder] = command.args;
const options = command.opts<{
  methods: MethodName[];
  counts: string[];
  peers?: string;
  plot?: string;
  scenes: boolean;
  video?: number;
  clips?: string[];
  cutOuts?: true | string;
  cutOutCount: number;
}>();

const runs = options.methods.flatMap((method) =>
  options.counts.map((count) => ({ method, count, scores: [] as Scores[] })),
);
const cpu = await createSegmenter({ backend: 'cpu' });
const cutOuts: CutOutScore[] = [];
const pictures = await readDataset(folder);
for (const { name, image, truths } of pictures) {
  const task =
    options.cutOuts && (options.cutOuts === true ? makeTask(truths) : await readTask(join(options.cutOuts, name)));
  if (task) {
    const result = await cpu.segment(image, { method: 'precise', superpixels: options.cutOutCount });
    cutOuts.push(...scoreCutOuts(result, image, task));
  }
  for (const { method, count, scores } of runs) {
    scores.push(evaluate(await cpu.segment(image, { method, superpixels: Number(count) }), truths, image));
  }
}

const mean = (scores: Scores[], name: keyof Scores): number =>
  scores.reduce((sum, each) => sum + (each[name] ?? 0), 0) / scores.length;
const MEASURES = [
  'undersegmentationError',
  'boundaryRecall',
  'contourDensity',
  'achievableSegmentationAccuracy',
  'compactness',
  'explainedVariation',
] as const;
const PEER_MEASURES = ['undersegmentation', 'boundary_recall', 'contour_density', 'asa'];
const peers: PeerScores = options.peers ? JSON.parse(await readFile(options.peers, 'utf8')) : {};

const rows = options.counts.flatMap((count): Cell[][] => [
  ...runs
    .filter((run) => run.count === count)
    .map(({ method, scores }) => [
      count,
      `\`${method}\``,
      mean(scores, 'count').toFixed(0),
      ...MEASURES.map((name) => mean(scores, name).toFixed(4)),
    ]),
  ...Object.entries(peers)
    .filter(([, byCount]) => byCount[count])
    .map(([peer, byCount]) => [
      count,
      peer,
      count,
      ...PEER_MEASURES.map((name) => byCount[count][name].toFixed(4)),
      '',
      '',
    ]),
]);
console.log(`${pictures.length} images\n`);
console.log(
  markdownTable(
    ['Asked', 'Method', 'Delivered', 'Underseg.', 'Recall', 'Density', 'ASA', 'Compactness', 'Expl. variation'],
    rows,
  ),
);

if (options.scenes) console.log(await sceneTable(cpu, await makeScenes(pictures), options.methods));

if (options.video) console.log(await videoTables(cpu, pictures.slice(0, options.video)));
if (options.clips) console.log(await clipTable(cpu, options.clips));

if (options.cutOuts) console.log(cutOutTable(cutOuts));

if (options.plot) {
  const ours = options.methods.map((name): Curve => {
    const own = runs.filter(({ method }) => method === name);
    return {
      name,
      ours: true,
      points: own.map(({ scores }) => [mean(scores, 'count'), mean(scores, 'undersegmentationError')]),
    };
  });
  const theirs = Object.entries(peers).map(([name, byCount]): Curve => {
    return {
      name,
      ours: false,
      points: Object.entries(byCount).map(([count, scores]) => [Number(count), scores.undersegmentation]),
    };
  });
  await writeFile(options.plot, plot([...ours, ...theirs]));
}
