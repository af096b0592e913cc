// The still driver's steps, for an image that is never in memory whole: cluster in windows, stitch the graph,
// merge once, paint by tile.

import type { Window } from '../../base/types.js';
import { cellCount } from '../../plan/grid.js';
import { withAttempt } from '../../plan/plan.js';
import { addAreas } from '../still.js';
import { clusterInWindows } from './cluster.js';
import { FeatureRows } from './features.js';
import { HeldRows } from './held-rows.js';
import type { TiledJob } from './job.js';
import { checkWindows, keepsFeatures } from './limits.js';
import { type LabelRows, type Merged, Painter } from './paint.js';
import { PixelTiles } from './pixel-tiles.js';
import { checkPlainPlan, plansOf, type TiledPlan } from './plans.js';
import { FormatChange, SourceReader } from './source-reader.js';
import { ClusterStitcher, GraphStitcher } from './stitch.js';
import { needsSurvey, surveySource } from './survey.js';
import { rowsOf, Scratch } from './windows.js';

/** The share of the job that is done after the survey, if there is one, after the clustering, and after the merge. */
const SURVEYED = 0.2;
const CLUSTERED = 0.45;
const MERGED = 0.5;

/** A source whose regions are known. */
export class TiledImage {
  constructor(
    private readonly job: TiledJob,
    private readonly reader: SourceReader,
    private readonly merged: Merged,
  ) {}

  get count(): number {
    return this.merged.regions.count;
  }

  /** One pass. `pixels` holds the source's rows for it, so a window's can be had without another read. */
  async *windows(
    arrayFor: (window: Window) => Int32Array,
    reportsProgress = true,
  ): AsyncGenerator<{ rows: LabelRows; pixels: HeldRows }, void, void> {
    const { job } = this;
    const pixels = new HeldRows(this.reader, job.pacer);
    for await (const rows of new Painter(job, this.merged, pixels).windows(arrayFor)) {
      yield { rows, pixels };
      const share = (rows.top + rows.height) / job.source.height;
      if (reportsProgress) job.pacer.progress(MERGED + (1 - MERGED) * share);
    }
  }

  /** One pass, for labels that fit in memory. */
  async writeTo(labels: Int32Array): Promise<void> {
    for await (const _ of this.windows(({ top, width, height }) =>
      labels.subarray(top * width, (top + height) * width),
    ));
  }

  /** Whether every region has at least this many pixels. */
  async hasRegionsOf(leastArea: number): Promise<boolean> {
    const areas = new Float64Array(this.count + 1);
    const labels = new Scratch(new Int32Array(0));
    for await (const { rows } of this.windows(({ width, height }) => labels.take(width * height), false))
      await this.job.pacer.run('merge', addAreas(rows.labels, areas));
    return areas.subarray(1).every((area) => area >= leastArea);
  }
}

/** The first phase and the merge. Gives nothing if a coarse plan fell short. */
async function findRegions(
  job: TiledJob,
  reader: SourceReader,
  tiled: TiledPlan,
  startShare: number,
): Promise<Merged | undefined> {
  const { pacer } = job;
  const { plan, isForced } = tiled;
  const { merge, constants, shape, grid } = plan;
  checkWindows(plan);
  const { latticeWidth, latticeHeight, groups } = constants;
  const features = keepsFeatures(plan, job.tileSize)
    ? {
        data: new Uint16Array(4 * groups * latticeWidth * latticeHeight),
        window: rowsOf(latticeWidth, 0, latticeHeight),
      }
    : undefined;
  const stitcher = merge ? new GraphStitcher(plan, job.thresholds) : new ClusterStitcher(constants);
  const advance = (share: number): void => pacer.progress(startShare + (CLUSTERED - startShare) * share);
  // In no variable here, which would keep the held rows alive through the merge.
  const featureRows = (): FeatureRows =>
    new FeatureRows(plan, new PixelTiles(job, tiled, new HeldRows(reader, pacer)), features, advance);
  await clusterInWindows(job, plan, featureRows(), stitcher);
  const regions = await pacer.run('merge', stitcher.regions());
  if (!regions) {
    const takesMoreSeeds = !shape.coarse || (isForced && cellCount(grid) < latticeWidth * latticeHeight);
    if (!takesMoreSeeds) return undefined;
    return findRegions(job, reader, { ...tiled, plan: withAttempt(plan, plan.attempt + 1) }, startShare);
  }
  const count = regions.count + (shape.coarse?.islets ?? 0);
  if (shape.coarse && count !== grid.target && !isForced) return undefined;
  return { ...tiled, features, samples: stitcher.samples, regions: { ...regions, count } };
}

async function segmentAsRead(job: TiledJob, reader: SourceReader): Promise<TiledImage> {
  const { options, pacer } = job;
  const { format } = reader;
  checkPlainPlan(job, format);
  const surveyed = needsSurvey(format, options) ? SURVEYED : 0;
  const found = await surveySource(new HeldRows(reader, pacer), job, (share) => pacer.progress(surveyed * share));
  for await (const tiled of plansOf(job, format, found)) {
    const merged = await findRegions(job, reader, tiled, surveyed);
    if (!merged) continue;
    const image = new TiledImage(job, reader, merged);
    const { minRegionSize } = options;
    if (tiled.plan.shape.coarse && minRegionSize && !(await image.hasRegionsOf(minRegionSize))) continue;
    pacer.progress(MERGED);
    return image;
  }
  throw new Error('A plan on every pixel never falls short');
}

export async function segmentSource(job: TiledJob): Promise<TiledImage> {
  const reader = await SourceReader.open(job);
  // The format changes twice at most.
  for (;;) {
    try {
      return await segmentAsRead(job, reader);
    } catch (error) {
      if (!(error instanceof FormatChange)) throw error;
    }
  }
}
