// What the still and the video driver share.

import type { SegmentOptions } from '../base/options.js';
import type { Pacer } from '../base/pacer.js';
import type { ResultInfo } from '../base/types.js';
import { type MergeBias, Merger } from '../graph/merge.js';
import type { PieceGraph } from '../graph/piece-graph.js';
import { regionsOf } from '../graph/regions.js';
import { needsHost, type PrepareContext, type Prepared, preparePlain } from '../input/plain.js';
import { asBytes, type CheckedImage } from '../input/raw-image.js';
import type { Picture } from '../input/source.js';
import { isTexture } from '../input/texture.js';
import type { Backend, GpuImage, LabelTarget, Regions, Workspace } from '../plan/backend.js';
import { rgbaShape } from '../plan/constants.js';
import type { MergeRule } from '../plan/merge-rule.js';
import { type Phase, phasesOf } from '../plan/phases.js';
import { makePlan, type Plan } from '../plan/plan.js';

/** One image on one backend. */
export interface Job {
  backend: Backend;
  picture: Picture;
  options: SegmentOptions;
  output: LabelTarget;
  pacer: Pacer;
}

/** What a result holds beside its labels. */
export type Outcome = Pick<ResultInfo, 'count' | 'ids' | 'origins' | 'motion'>;

/** Runs `use` on a workspace of its own. */
export async function withWorkspace<Result>(
  backend: Backend,
  use: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const workspace = backend.open();
  let succeeded = false;
  try {
    const result = await use(workspace);
    succeeded = true;
    return result;
  } finally {
    workspace.close(succeeded);
  }
}

/** A phase of no passes gives back its pixels, as RGBA bytes. */
export async function readTexture(
  { backend, pacer }: Pick<Job, 'backend' | 'pacer'>,
  source: GpuImage,
): Promise<CheckedImage> {
  const { width, height } = source;
  const plan = makePlan(rgbaShape(width, height), { connectivity: false });
  const phase: Phase = { ...phasesOf(plan, []).first, progress: [0, 0] };
  const output = new Int32Array(width * height);
  await withWorkspace(backend, (workspace) =>
    workspace.run(plan, phase, { pixels: { source, mask: undefined }, output }, pacer),
  );
  return { data: asBytes(output), width, height, channels: 4 };
}

/** Loaded when it is first needed. Even a repeated `import` takes longer than a tiny image. */
let preparing: typeof import('../input/prepare.js') | undefined;

/** Plans the job, and puts its pixels in a form that its backend takes. */
export async function prepareJob(job: Job, context?: PrepareContext): Promise<Prepared> {
  const { backend, options, pacer } = job;
  let { picture } = job;
  pacer.check();
  if ('image' in picture && (needsHost(options) || !backend.canRead(picture)))
    picture = await (isTexture(picture.image)
      ? readTexture(job, picture)
      : pacer.run('input', (await import('../input/read-pixels.js')).readPixels(picture)));
  const plain = preparePlain(picture, options, context);
  if (plain) return plain;
  preparing ??= await import('../input/prepare.js');
  return pacer.run('input', preparing.prepare(picture, options, context));
}

/** Too few pieces cannot be merged to the count. More seeds end that: cells of one pixel give one piece per pixel. */
export function needsMoreSeeds({ merge }: Plan, graph: PieceGraph): boolean {
  return merge?.kind === 'count' && graph.count < merge.target;
}

/** A workspace's merger lasts as long as it does, and its regions are valid until the next merge. */
const mergers = /* @__PURE__ */ new WeakMap<Workspace, Merger>();

export async function mergePieces(
  workspace: Workspace,
  graph: PieceGraph,
  rule: MergeRule,
  { constants }: Plan,
  pacer: Pacer,
  bias?: MergeBias,
): Promise<Regions> {
  const merger = mergers.get(workspace) ?? new Merger();
  mergers.set(workspace, merger);
  await pacer.run('merge', merger.merge(graph, rule, bias));
  return pacer.time('merge', () => regionsOf(merger, graph.count, constants));
}
