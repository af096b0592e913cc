import { byId, say } from './dom.js';
import type { Frame } from './frame.js';
import { type Request, type Run, Runner } from './runner.js';
import { readSettings, type Settings } from './settings.js';
import { stepsOf } from './steps.js';
import { Pane } from './view/pane.js';
import type { Editor } from './view/pointer.js';

function requestsOf(frame: Frame, settings: Settings, isPlaying: boolean): Request[] {
  const { methods, superpixels, compactness, iterations, step, steadiness, backend } = settings;
  return methods.map((method) => {
    const options = { method, superpixels, compactness, iterations };
    if (isPlaying && steadiness > 0)
      return { options: { ...options, warmStart: true, steadiness }, backend, step: undefined };
    return { options, backend, step: step > 0 ? stepsOf(frame, options).slice(0, step).at(-1) : undefined };
  });
}

/** Keeps the panes up with the latest frame and settings. Work that either has outdated is stopped. */
export class Stage {
  readonly panes: Pane[] = [];
  frame: Frame | undefined;
  /** Whether more frames are on their way. */
  isPlaying = false;
  private readonly runners: Runner[] = [];
  private readonly openFrames = new Set<Frame>();
  private job: { frame: Frame; key: string; controller: AbortController } | undefined;
  private drawRequest = 0;

  /** `onRuns` is called when the panes have new runs. */
  constructor(
    private readonly editor: Editor,
    private readonly onRuns: (runs: Run[]) => void,
  ) {
    new ResizeObserver(() => this.redraw()).observe(byId('panes'));
  }

  /** `isFresh` says that it is the first of its source. */
  show(frame: Frame, isFresh: boolean): Promise<void> {
    this.frame = frame;
    this.openFrames.add(frame);
    this.editor.zoom.picture = frame;
    byId('panes').style.setProperty('--aspect', String(frame.width / frame.height));
    if (isFresh) {
      for (const pane of this.panes) pane.run = undefined;
      for (const runner of this.runners) runner.forgetVideo();
      this.redraw();
    }
    this.closeOldFrames();
    return this.update();
  }

  async update(): Promise<void> {
    const { frame } = this;
    if (!frame) return;
    const settings = readSettings();
    const key = JSON.stringify({ ...settings, style: undefined, effect: undefined });
    if (this.job?.frame === frame && this.job.key === key) return this.redraw();
    this.job?.controller.abort();
    this.job = { frame, key, controller: new AbortController() };
    const { signal } = this.job.controller;
    this.arrangePanes(settings.methods.length);
    showProgress(0);
    try {
      const runs = await this.runAll(frame, requestsOf(frame, settings, this.isPlaying), signal);
      if (runs) this.accept(runs);
    } catch (error) {
      if (!signal.aborted) say('work', (error as Error).message);
    }
    if (!signal.aborted) showProgress(undefined);
  }

  /** At the next display frame. */
  redraw(): void {
    this.drawRequest ||= requestAnimationFrame(() => this.draw());
  }

  draw(): void {
    cancelAnimationFrame(this.drawRequest);
    this.drawRequest = 0;
    try {
      for (const pane of this.panes) if (this.frame) pane.draw(this.frame, readSettings(), this.isPlaying);
    } catch (error) {
      say('work', (error as Error).message);
    }
  }

  private async runAll(frame: Frame, requests: Request[], signal: AbortSignal): Promise<Run[] | undefined> {
    const runs: Run[] = [];
    for (const [index, request] of requests.entries()) {
      const onProgress = (fraction: number): void => showProgress((index + fraction) / requests.length);
      const run = await this.runners[index].run(frame, request, { signal, onProgress });
      if (!run || signal.aborted) return undefined;
      runs.push(run);
    }
    return runs;
  }

  private accept(runs: Run[]): void {
    const { cutout } = this.editor;
    const [last, next] = [this.panes[0].run, runs[0]];
    if (last && last.frame !== next.frame) cutout.follow(last, next, next.startedFrom === last.serial);
    for (const [index, pane] of this.panes.entries()) {
      pane.run = runs[index];
      pane.readout.show(runs[index], this.isPlaying);
    }
    this.closeOldFrames();
    say('work');
    this.draw();
    this.onRuns(runs);
  }

  private closeOldFrames(): void {
    for (const frame of this.openFrames) {
      if (frame === this.frame || frame === this.panes[0]?.run?.frame) continue;
      this.openFrames.delete(frame);
      frame.bitmap.close();
    }
  }

  private arrangePanes(count: number): void {
    const { panes, runners } = this;
    if (panes.length !== count) this.redraw();
    for (const pane of panes.splice(count)) pane.close();
    for (const runner of runners.splice(count)) runner.close();
    while (panes.length < count) {
      const pane = new Pane(this.editor);
      byId('panes').append(pane.figure);
      byId('readouts').append(pane.readout.element);
      panes.push(pane);
      runners.push(new Runner(() => this.restart()));
    }
  }

  private restart(): void {
    if (this.job) this.job.key = '';
    void this.update();
  }
}

function showProgress(fraction: number | undefined): void {
  byId('panes').ariaBusy = String(fraction !== undefined);
  byId<HTMLProgressElement>('progress').value = fraction ?? 0;
}
