import { type DrawStyle, regionAt } from 'webgpu-slic';
import type { Draft } from '../cutout/cutout.js';
import type { Side } from '../cutout/selection.js';
import { create, setText } from '../dom.js';
import type { Frame } from '../frame.js';
import type { Point } from '../geometry.js';
import type { Run } from '../runner.js';
import type { Settings } from '../settings.js';
import { paintEffect, paintPicture } from './effect.js';
import { watchKeyboard } from './keyboard.js';
import { Layer, type Sight } from './layer.js';
import { paintDraft, paintSelection } from './marks.js';
import { type Editor, watchPointer } from './pointer.js';
import { Readout } from './readout.js';
import { RegionCanvas } from './region-canvas.js';
import { paintStep, stepStyle } from './step-marks.js';

/** Shows one method's run, at the screen's own resolution: the regions, then the effect, then the marks. */
export class Pane {
  readonly figure = create('figure');
  readonly surface = create('div', { className: 'surface', tabIndex: 0, role: 'application' });
  readonly readout = new Readout();
  run: Run | undefined;
  private readonly caption = create('figcaption');
  private readonly regions = new RegionCanvas();
  private readonly effect = new Layer();
  private readonly marks = new Layer();
  /** What the two lower layers were last drawn from. A hovering pointer changes neither. */
  private readonly drawnFrom: Record<'regions' | 'effect', unknown[]> = { regions: [], effect: [] };

  constructor(private readonly editor: Editor) {
    this.surface.ariaLabel = 'Picture. The arrow keys go from region to region, Space selects, and Delete removes.';
    this.surface.append(this.regions.canvas, this.effect.canvas, this.marks.canvas);
    this.figure.append(this.surface, this.caption);
    watchPointer(this, editor);
    watchKeyboard(this, editor);
  }

  get box(): DOMRect {
    return this.surface.getBoundingClientRect();
  }

  get sight(): Sight {
    const { box } = this;
    const [width, height] = [box.width, box.height].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
    return { width, height, viewport: this.editor.zoom.viewport({ width, height }) };
  }

  /** A mark at a point of the picture, if there are regions to put it on. A stroke may begin beside the picture. */
  draft(kind: Draft['kind'], side: Side, point: Point): Draft | undefined {
    const { run } = this;
    if (!run || run.stepView) return undefined;
    if (kind !== 'stroke' && regionAt(run.result, ...point) < 0) return undefined;
    return { kind, stroke: { side, points: [point] }, target: () => this.run ?? run };
  }

  /** Until there is a run, it shows `latest` bare. */
  draw(latest: Frame, settings: Settings, isPlaying: boolean): void {
    const { run, sight } = this;
    const { cutout, tools } = this.editor;
    const { draft, selection } = cutout;
    const stepView = run?.stepView;
    const frame = run?.frame ?? latest;
    const outline = stepView || selection.outline.length === 0 ? undefined : selection.outline;
    const { effect } = settings;
    const style: DrawStyle = stepView
      ? stepStyle(stepView)
      : outline && effect === 'mosaic'
        ? { fill: 'mean' }
        : settings.style;

    const label = stepView?.step.title ?? run?.result.count;
    setText(this.caption, run ? `${run.request.options.method} · ${label}` : '');
    if (run && this.hasChanged('regions', run, JSON.stringify([sight, style])))
      this.regions.draw(run.device, stepView?.labels ?? run.result, frame, sight, style);
    this.regions.canvas.hidden = !run;
    if (this.hasChanged('effect', frame, !run, outline, JSON.stringify([sight, effect]))) {
      this.effect.draw(sight, (context, unit) => {
        if (!run) paintPicture(context, frame);
        if (outline) paintEffect(context, unit, frame, outline, effect);
      });
    }
    this.marks.draw(sight, (context, unit) => {
      if (stepView) return paintStep(context, unit, stepView);
      if (tools.side || draft || effect === 'dim') paintSelection(context, unit, selection);
      // A preview measures the picture first, which is too slow for every frame of a video.
      const hasPreview = draft?.target() === run && (!isPlaying || draft?.kind === 'stroke');
      if (draft)
        paintDraft(context, unit, draft, selection.outline, hasPreview ? cutout.preview(sight.viewport) : undefined);
    });
  }

  /** The canvases, lowest first. A WebGPU canvas can be read only in the task that draws it, so draw after this. */
  layersToRead(): HTMLCanvasElement[] {
    this.drawnFrom.regions = [];
    return [this.regions.canvas, this.effect.canvas, this.marks.canvas].filter(({ hidden }) => !hidden);
  }

  close(): void {
    this.regions.useDevice(undefined);
    this.figure.remove();
    this.readout.element.remove();
  }

  private hasChanged(layer: 'regions' | 'effect', ...inputs: unknown[]): boolean {
    const last = this.drawnFrom[layer];
    this.drawnFrom[layer] = inputs;
    return inputs.some((input, index) => input !== last[index]);
  }
}
