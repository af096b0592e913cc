import { type LabelMap, regionAt, regionStats, regionsAlongStroke, selectionMask } from 'webgpu-slic';
import { byId } from './dom.js';

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Select mode: a set of superpixels, built by pointer or keyboard, with undo. */
export class Selection {
  active = false;
  regions = new Set<number>();
  private earlier: Set<number>[] = [];
  private result: LabelMap | undefined;
  private figure: HTMLElement | undefined;
  /** The keyboard's place, as shares of the picture's width and height. */
  private cursor = [0.5, 0.5];
  private stroke: { last: number[]; adding: boolean } | undefined;

  constructor(private readonly onChange: () => void) {
    byId('select').addEventListener('click', () => this.setActive(!this.active));
    byId('undo').addEventListener('click', () => this.undo());
    byId('clear').addEventListener('click', () => {
      this.remember();
      this.paint([...this.regions], false);
    });
    document.addEventListener('keydown', (event) => {
      if (event.key === 'z' && (event.ctrlKey || event.metaKey)) this.undo();
    });
  }

  /** Leaving the mode drops the selection. */
  setActive(active: boolean): void {
    if (active === this.active) return;
    this.active = active;
    this.regions = new Set();
    this.earlier = [];
    this.result = undefined;
    this.changed();
    if (active) this.figure?.focus();
  }

  /** On a new segmentation, the regions that lie mostly in the old selection stay selected. */
  follow(result: LabelMap): void {
    const old = this.result;
    this.result = result;
    if (!old || old === result) return;
    this.earlier = [];
    const fits = old.width === result.width && old.height === result.height;
    const means = fits ? regionStats(result, { ...old, data: selectionMask(old, this.regions) }).means : [];
    this.regions = new Set([...means.keys()].filter((region) => means[region] > 0.5));
    this.changed();
  }

  attach(figure: HTMLElement): void {
    this.figure = figure;
    figure.ariaLabel = 'Superpixels';
    const pointOf = ({ clientX, clientY }: PointerEvent, { width, height }: LabelMap): number[] => {
      const box = figure.getBoundingClientRect();
      return [((clientX - box.left) / box.width) * width, ((clientY - box.top) / box.height) * height];
    };
    figure.addEventListener('pointerdown', (event) => {
      if (!this.result || event.button !== 0) return;
      figure.setPointerCapture(event.pointerId);
      const last = pointOf(event, this.result);
      this.stroke = { last, adding: this.toggleAt(this.result, last) };
    });
    figure.addEventListener('pointermove', (event) => {
      if (!this.result || !this.stroke) return;
      const point = pointOf(event, this.result);
      this.paint(regionsAlongStroke(this.result, [this.stroke.last, point]), this.stroke.adding);
      this.stroke.last = point;
    });
    figure.addEventListener('lostpointercapture', () => {
      this.stroke = undefined;
    });
    figure.addEventListener('keydown', (event) => this.onKey(event));
    this.changed();
  }

  private onKey(event: KeyboardEvent): void {
    const { result } = this;
    const arrow = ARROWS[event.key];
    if (!result || !(arrow || event.key === ' ' || event.key === 'Enter')) return;
    event.preventDefault();
    const stride = 0.5 / Math.sqrt(result.count);
    if (arrow)
      this.cursor = this.cursor.map((share, axis) => Math.min(Math.max(share + arrow[axis] * stride, 0), 0.9999));
    else this.toggleAt(result, [this.cursor[0] * result.width, this.cursor[1] * result.height]);
    this.changed();
  }

  /** Returns whether it added. */
  private toggleAt(result: LabelMap, [x, y]: number[]): boolean {
    const region = regionAt(result, x, y);
    const adding = !this.regions.has(region);
    this.remember();
    this.paint(region < 0 ? [] : [region], adding);
    return adding;
  }

  private remember(): void {
    this.earlier.push(new Set(this.regions));
  }

  private paint(regions: Iterable<number>, adding: boolean): void {
    for (const region of regions) this.regions[adding ? 'add' : 'delete'](region);
    this.changed();
  }

  private undo(): void {
    this.regions = this.earlier.pop() ?? this.regions;
    this.changed();
  }

  private changed(): void {
    const { active, figure, regions } = this;
    byId('select').ariaPressed = String(active);
    byId<HTMLButtonElement>('undo').disabled = this.earlier.length === 0;
    for (const id of ['clear', 'save-mask', 'save-cutout']) byId<HTMLButtonElement>(id).disabled = regions.size === 0;
    byId('select-note').textContent = active
      ? `${regions.size} selected. Click or drag on the picture, or use the arrow keys and Space.`
      : '';
    figure?.classList.toggle('selecting', active);
    if (figure) figure.tabIndex = active ? 0 : -1;
    figure
      ?.querySelector<HTMLElement>('.cursor')
      ?.style.setProperty('inset', `${100 * this.cursor[1]}% auto auto ${100 * this.cursor[0]}%`);
    this.onChange();
  }
}
