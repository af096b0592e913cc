// Takes one run apart, for Step through.

import { describePlan, type LabelMap, regionStats, type SegmentOptions, type StepName } from 'webgpu-slic';
import type { Size } from './geometry.js';

export interface Step {
  kind: 'seed' | 'assign' | 'update' | 'merge' | 'smooth';
  title: string;
  explanation: string;
  /** The library's step whose labels are shown, and the one before it. */
  name: StepName;
  before: StepName | undefined;
}

export interface StepView {
  step: Step;
  labels: LabelMap;
  /** x, y for each cluster: where it was as the step began, and after an update where it has gone. */
  centers: Float64Array | undefined;
  moved: Float64Array | undefined;
}

export function stepsOf(picture: Size, options: SegmentOptions): Step[] {
  const { steps, searchSteps, columns, rows, cellSize } = describePlan(picture, options);
  const clusters = columns * rows;
  const isExact = options.method === 'fast' || options.method === 'precise';
  return steps.flatMap((name, index): Step[] => {
    const step = (kind: Step['kind'], title: string, explanation: string): Step => ({
      kind,
      title,
      explanation,
      name,
      before: steps[index - 1],
    });
    if (name === 'seed') {
      const surplus = isExact ? ' That is more than you asked for, which gives the merge a choice.' : '';
      return [
        step(
          'seed',
          'Seeds',
          `A grid of ${cellSize}-pixel cells plants ${clusters} clusters, each with its centre as a dot.${surplus}`,
        ),
      ];
    }
    if (name === 'merge') {
      const how = isExact
        ? `The most alike neighbours are joined until exactly ${options.superpixels} regions are left, each in one piece.`
        : 'Each small piece joins a neighbour, so that every region is in one piece.';
      return [step('merge', 'Merge', `Clusters may have come apart. ${how}`)];
    }
    if (name === 'smooth')
      return [
        step(
          'smooth',
          'Smoothing',
          'Pixels on a border change sides where that makes it shorter at little cost in colour. This is the result.',
        ),
      ];
    const gap = searchSteps[index - 1];
    const searched =
      gap > 1 ? `To save time, only one pixel in ${gap * gap} gets a full search.` : 'Every pixel gets a full search.';
    const assign = step(
      'assign',
      `Assignment ${index}`,
      `Pixels join the nearby centre that is closest in colour and place. ${searched}`,
    );
    const update = step(
      'update',
      `Update ${index}`,
      'Each centre moves, along its white line, to the mean place of its pixels, and takes their mean colour, shown here.',
    );
    return index < searchSteps.length ? [assign, update] : [assign];
  });
}

export async function viewStep(step: Step, segment: (options: SegmentOptions) => Promise<LabelMap>): Promise<StepView> {
  const { kind, name, before } = step;
  const labels = await segment({ stopAfter: name });
  if (kind === 'merge' || kind === 'smooth') return { step, labels, centers: undefined, moved: undefined };
  const centers = regionStats(before ? await segment({ stopAfter: before }) : labels).centroids;
  return { step, labels, centers, moved: kind === 'update' ? regionStats(labels).centroids : undefined };
}
