import { evaluate, type MethodName, type Segmenter } from 'webgpu-slic';
import { roughness } from './roughness.js';
import type { Scene } from './scenes.js';
import { type Cell, markdownTable } from './table.js';

export const SCENE_COUNTS = [400, 2000];

/** Error and shape on the 1080p scenes, as means over each kind. */
export async function sceneTable(segmenter: Segmenter, scenes: Scene[], methods: MethodName[]): Promise<string> {
  const rows: Cell[][] = [];
  for (const kind of new Set(scenes.map((scene) => scene.kind))) {
    const own = scenes.filter((scene) => scene.kind === kind);
    for (const superpixels of SCENE_COUNTS) {
      for (const method of methods) {
        let sums = [0, 0, 0, 0];
        for (const { image, truths } of own) {
          const result = await segmenter.segment(image, { method, superpixels });
          const { undersegmentationError, contourDensity, compactness } = evaluate(result, truths);
          sums = [undersegmentationError, contourDensity, compactness, roughness(result)].map(
            (score, at) => sums[at] + score,
          );
        }
        rows.push([kind, String(superpixels), `\`${method}\``, ...sums.map((sum) => (sum / own.length).toFixed(4))]);
      }
    }
  }
  return markdownTable(['Scene', 'Asked', 'Method', 'Underseg.', 'Density', 'Compactness', 'Roughness'], rows);
}
