import type { Backend, LabelTarget, Workspace } from './backend.js';
import type { GpuBackend } from './gpu/backend.js';
import { fitsTexture, isTexture } from './gpu/upload.js';
import type { GpuWorkspace } from './gpu/workspace.js';
import { type Prepared, prepare, takesBytes } from './input/prepare.js';
import { readPixels } from './input/read-pixels.js';
import type { Picture } from './input/source.js';
import { runJob } from './job.js';
import type { SegmentOptions } from './options.js';
import type { Pacer } from './pacer.js';
import type { History } from './video/history.js';

/** A video's memory. It owns a workspace, which holds the last frame. */
export interface Stream {
  history: History;
  home: { backend: Backend; workspace: Workspace } | undefined;
}

/** One call on one backend: borrows a workspace, runs the job, and builds the caller's result. */
export async function runOn(
  backend: Backend,
  picture: Picture,
  options: SegmentOptions,
  onGpu: boolean,
  pacer: Pacer,
  stream: Stream | undefined,
): Promise<unknown> {
  const { width, height } = picture;
  const home = stream?.home;
  const isHome = home?.backend === backend;
  // A video moves to another backend only once a frame has succeeded there. Until then it can go on where it was.
  const history = isHome ? stream?.history : stream?.history.restarted();
  const workspace = isHome ? home.workspace : backend.take();
  let loan: ReturnType<GpuBackend['lend']> | undefined;
  try {
    pacer.check();
    const prepared = await prepareFor(backend, workspace, picture, options, pacer);
    loan = onGpu ? (backend as GpuBackend).lend(4 * width * height) : undefined;
    const into: LabelTarget = loan?.[0] ?? options.out;
    const { labels, count, ids } = await runJob(workspace, prepared, options, into, pacer, history);
    pacer.progress(1);
    if (!isHome) home?.backend.discard(home.workspace);
    if (stream) Object.assign(stream, { history, home: { backend, workspace } });
    else backend.give(workspace);
    const takeBack = loan?.[1];
    return {
      labels: labels ?? into,
      count,
      width,
      height,
      backend: backend.name,
      connected: options.connectivity !== false,
      ...(ids && { ids }),
      ...(options.profile && { profile: pacer.profile }),
      ...(takeBack && { release: () => takeBack() }),
    };
  } catch (error) {
    loan?.[1](false);
    backend.discard(workspace);
    if (stream && isHome) stream.home = undefined;
    throw error;
  }
}

/** Brings an image to the host when the backend or the options need it there. */
async function prepareFor(
  backend: Backend,
  workspace: Workspace,
  given: Picture,
  options: SegmentOptions,
  pacer: Pacer,
): Promise<Prepared> {
  let picture = given;
  if ('image' in picture && isTexture(picture.image)) {
    if (!takesBytes(options)) {
      const { width, height } = picture;
      const data = await (workspace as GpuWorkspace).readTexture(picture, pacer);
      picture = { data, width, height, channels: 4 };
    }
  } else if ('image' in picture) {
    const fits = backend.name === 'webgpu' && fitsTexture((backend as GpuBackend).device, picture);
    if (!fits || !takesBytes(options)) picture = await pacer.run('input', readPixels(picture));
  }
  return pacer.run('input', prepare(picture, options));
}
