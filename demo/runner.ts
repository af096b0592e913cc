import {
  type ClusterMap,
  createSegmenter,
  type MethodName,
  type Segmentation,
  type Segmenter,
  type SegmentOptions,
  SlicError,
} from 'webgpu-slic';
import { byId, say, setText } from './dom.js';
import type { Frame } from './frame.js';
import type { Settings } from './settings.js';
import { type Step, type StepView, viewStep } from './steps.js';

/** What a pane is asked to show. */
export interface Request {
  options: SegmentOptions & { method: MethodName };
  backend: Settings['backend'];
  step: Step | undefined;
}

/** One frame, segmented. */
export interface Run {
  frame: Frame;
  request: Request;
  result: Segmentation;
  /** Counts the pane's runs. `startedFrom` is that of the run which a warm start went on from. */
  serial: number;
  startedFrom: number | undefined;
  milliseconds: number;
  device: GPUDevice | undefined;
  adapter: string | undefined;
  stepView: StepView | undefined;
}

/** One pane's segmenter. */
export class Runner {
  private opened: { backend: Settings['backend']; segmenter: Promise<Segmenter> } | undefined;
  private runs = 0;
  /** The last run, if that was a warm one of this segmenter. */
  private warm: { serial: number; options: string } | undefined;
  private deviceWasLost = false;

  /** `onDeviceLost` should ask for a new run. */
  constructor(private readonly onDeviceLost: () => void) {}

  /** Resolves with nothing if the device is lost on the way. */
  async run(
    frame: Frame,
    request: Request,
    control: Pick<SegmentOptions, 'signal' | 'onProgress'>,
  ): Promise<Run | undefined> {
    const { options, backend, step } = request;
    if (this.opened?.backend !== backend) {
      this.close();
      this.opened = { backend, segmenter: this.open(backend) };
    }
    const segmenter = await this.opened.segmenter;
    if (!segmenter.device) await frame.readPixels();
    const start = performance.now();
    const segment = (more: SegmentOptions): Promise<Segmentation | ClusterMap> =>
      segmenter.segment(frame.image, { ...options, ...control, ...more });
    try {
      const result = (await segment({ profile: true })) as Segmentation;
      const milliseconds = performance.now() - start;
      const serial = ++this.runs;
      const startedFrom = this.warm?.options === JSON.stringify(options) ? this.warm.serial : undefined;
      this.warm = options.warmStart ? { serial, options: JSON.stringify(options) } : undefined;
      const stepView = step && (await viewStep(step, segment));
      return {
        frame,
        request,
        result,
        serial,
        startedFrom,
        milliseconds,
        device: segmenter.device,
        adapter: segmenter.adapter,
        stepView,
      };
    } catch (error) {
      if (error instanceof SlicError && error.code === 'device-lost') return undefined;
      throw error;
    }
  }

  /** The next frame is not of the last one's video. */
  forgetVideo(): void {
    this.warm = undefined;
    void this.opened?.segmenter.then((segmenter) => segmenter.reset());
  }

  close(): void {
    void this.opened?.segmenter.then((segmenter) => segmenter.destroy());
    this.opened = undefined;
    this.warm = undefined;
  }

  private async open(backend: Settings['backend']): Promise<Segmenter> {
    let reason: string | undefined;
    const segmenter = await createSegmenter({ backend }).catch((error: Error) => {
      reason = error.message;
      return createSegmenter({ backend: 'cpu' });
    });
    // The rest of the library's message is advice for programmers.
    reason = (reason ?? segmenter.fallbackReason)?.split('. ')[0];
    const note = reason && `${reason}. Running on the CPU, which gives the same result.`;
    // Under 'auto' nothing has gone wrong, so the note waits beside the figures.
    setText(byId('backend-note'), (backend === 'auto' && note) || '');
    if (this.deviceWasLost)
      say('backend', `The GPU device was lost. Carrying on with ${segmenter.device ? 'a new one' : 'the CPU'}.`);
    else say('backend', backend === 'auto' ? undefined : note);
    this.deviceWasLost = false;
    void segmenter.device?.lost.then(async () => {
      if ((await this.opened?.segmenter) !== segmenter) return;
      this.deviceWasLost = true;
      this.close();
      this.onDeviceLost();
    });
    return segmenter;
  }
}
