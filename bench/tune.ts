// Fits a tuned method's constants to a BSDS500 folder, by simultaneous perturbation: each step scales every constant
// up or down at random, scores that and its opposite on a few pictures, and moves towards the better one.
import { Command, Option } from 'commander';
import { createSegmenter, evaluate } from 'webgpu-slic';
import { METHODS, type Tuning } from '../src/plan/methods.js';
import { readDataset } from './dataset.js';
import { SCENE_COUNTS } from './quality-scenes.js';
import { roughness } from './roughness.js';
import { makeScenes } from './scenes.js';

/** The natural logarithm of each constant's perturbation. Those that set the running time are left alone. */
const SPREADS = {
  clusterPull: 0.4,
  regionPull: 0.5,
  mergeBase: 0.5,
  mergePull: 0.6,
  mergeTexture: 0.5,
  mergeLightness: 0.3,
  mergeChroma: 0.3,
  mergeGlare: 0.5,
  mergeSaturation: 0.5,
  mergeContrast: 0.6,
  refineSmoothness: 0.4,
  expandSmoothness: 0.25,
} satisfies Partial<Record<keyof Tuning, number>>;
const NAMES = Object.keys(SPREADS) as (keyof typeof SPREADS)[];

/** What the other scores are worth, against the logarithm of the undersegmentation error on BSDS500's own pictures. */
const WORTH = { recall: 1, sceneError: 0.2, roughness: 1, compactness: 0.5 };
const PICTURE_COUNTS = [200, 400, 1200];
const PICTURES_PER_STEP = 12;
/** Spreads moved for each unit of difference in loss, at the first step; and the most that one step moves. */
const RATE = 3;
const LONGEST_MOVE = 0.15;

const command = new Command('bench:tune')
  .argument('<DIR>', 'the train split')
  .addOption(new Option('--method <NAME>').choices(['fast', 'precise']).default('fast'))
  .option('--steps <N>', 'about two seconds each', Number, 500)
  .parse();
const { method, steps } = command.opts<{ method: 'fast' | 'precise'; steps: number }>();
const pictures = await readDataset(command.args[0]);
const scenes = await makeScenes(pictures);
const segmenter = await createSegmenter({ backend: 'cpu', threads: 1 });
const tuning = METHODS[method].tuning as Tuning;
const start = { ...tuning };

/** Sets the constants to a place, given in spreads from where they started. */
function moveTo(place: number[]): void {
  for (const [at, name] of NAMES.entries()) tuning[name] = start[name] * Math.exp(place[at] * SPREADS[name]);
}

async function lossAt(place: number[], step: number): Promise<number> {
  moveTo(place);
  let error = 0;
  let recall = 0;
  for (let index = 0; index < PICTURES_PER_STEP; index++) {
    const { image, truths } = pictures[(step * PICTURES_PER_STEP + index) % pictures.length];
    const superpixels = PICTURE_COUNTS[index % PICTURE_COUNTS.length];
    const scores = evaluate(await segmenter.segment(image, { method, superpixels }), truths);
    error += scores.undersegmentationError;
    recall += scores.boundaryRecall / PICTURES_PER_STEP;
  }
  const { image, truths } = scenes[Math.floor(step / SCENE_COUNTS.length) % scenes.length];
  const result = await segmenter.segment(image, { method, superpixels: SCENE_COUNTS[step % SCENE_COUNTS.length] });
  const { undersegmentationError, compactness } = evaluate(result, truths);
  const shape = WORTH.roughness * roughness(result) - WORTH.compactness * compactness;
  return Math.log(error) - WORTH.recall * recall + WORTH.sceneError * Math.log(undersegmentationError) + shape;
}

let place = NAMES.map(() => 0);
for (let step = 0; step < steps; step++) {
  const signs = NAMES.map(() => (Math.random() < 0.5 ? -1 : 1));
  const shifted = (amount: number): number[] => place.map((value, at) => value + amount * signs[at]);
  const slope = (await lossAt(shifted(1), step)) - (await lossAt(shifted(-1), step));
  place = shifted(-Math.min(Math.max(RATE * (1 - step / steps) * slope, -LONGEST_MOVE), LONGEST_MOVE));
}
moveTo(place);
for (const name of NAMES) console.log(`${name}: ${Number(tuning[name].toPrecision(2))},`);
