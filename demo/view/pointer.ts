import type { Cutout, Draft } from '../cutout/cutout.js';
import type { Side } from '../cutout/selection.js';
import type { Tools } from '../cutout/tools.js';
import type { Point } from '../geometry.js';
import type { Pane } from './pane.js';
import type { Zoom } from './zoom.js';

/** What the pointer and the keyboard act on. */
export interface Editor {
  cutout: Cutout;
  tools: Tools;
  zoom: Zoom;
}

/** Wheel pixels that double the zoom. A trackpad's pinch comes as a wheel with Ctrl, in far smaller amounts. */
const WHEEL_DOUBLING = 300;
const PINCH_DOUBLING = 70;
const LINE_PIXELS = 30;

function middleOf(points: Point[]): Point {
  return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length) as Point;
}

function spreadOf([one, other]: Point[]): number {
  return other ? Math.max(Math.hypot(one[0] - other[0], one[1] - other[1]), 1) : 1;
}

/** One pointer draws or pans, by the tool. Two fingers and the wheel zoom, and the middle button pans. */
export function watchPointer(pane: Pane, { cutout, tools, zoom }: Editor): void {
  const { surface } = pane;
  const pressed = new Map<number, Point>();
  const placeOf = ({ clientX, clientY }: MouseEvent): Point => [clientX - pane.box.left, clientY - pane.box.top];
  const strokeUnderWay = (): Draft | undefined => (cutout.draft?.kind === 'stroke' ? cutout.draft : undefined);

  /** Shift or the right button swaps the tool's side. */
  function draftAt(event: PointerEvent, kind: Draft['kind']): Draft | undefined {
    if (!tools.side) return undefined;
    const side = (event.shiftKey || event.button === 2 ? -tools.side : tools.side) as Side;
    return pane.draft(kind, side, zoom.toPicture(pane.box, placeOf(event)));
  }

  surface.addEventListener('pointerdown', (event) => {
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, placeOf(event));
    // A second finger means that the first began a pinch, not a stroke.
    cutout.setDraft(pressed.size === 1 && event.button !== 1 ? draftAt(event, 'stroke') : undefined);
  });

  surface.addEventListener('pointermove', (event) => {
    const draft = strokeUnderWay();
    if (!pressed.has(event.pointerId)) {
      if (!draft) cutout.setDraft(draftAt(event, 'hover'));
      return;
    }
    const before = [...pressed.values()];
    const after = [...pressed.set(event.pointerId, placeOf(event)).values()];
    if (draft) {
      draft.stroke.points.push(zoom.toPicture(pane.box, after[0]));
      cutout.setDraft(draft);
    } else zoom.move(pane.box, spreadOf(after) / spreadOf(before), middleOf(before), middleOf(after));
  });

  surface.addEventListener('pointerup', (event) => {
    const draft = strokeUnderWay();
    if (pressed.delete(event.pointerId) && draft) cutout.commit(draft);
  });
  for (const type of ['pointercancel', 'pointerleave'] as const) {
    surface.addEventListener(type, (event) => {
      if (pressed.delete(event.pointerId) || cutout.draft?.kind === 'hover') cutout.setDraft(undefined);
    });
  }
  surface.addEventListener('contextmenu', (event) => tools.side && event.preventDefault());

  const onWheel = (event: WheelEvent): void => {
    // With nothing to zoom out of, the page scrolls.
    if (event.deltaY >= 0 && zoom.state.factor === 1 && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
    zoom.move(pane.box, 2 ** (-pixels / (event.ctrlKey ? PINCH_DOUBLING : WHEEL_DOUBLING)), placeOf(event));
  };
  surface.addEventListener('wheel', onWheel, { passive: false });
}
