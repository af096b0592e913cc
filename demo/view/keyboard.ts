import { regionAt } from 'webgpu-slic';
import { moveCursor } from '../cutout/cursor.js';
import { INSIDE, OUTSIDE } from '../cutout/selection.js';
import type { Point } from '../geometry.js';
import type { Pane } from './pane.js';
import type { Editor } from './pointer.js';

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const GROWTHS: Record<string, number> = { '+': 2, '=': 2, '-': 0.5, '0': 0 };
/** The share of the pane by which Shift and an arrow pan. */
const PAN_SHARE = 0.2;

export function watchKeyboard(pane: Pane, { cutout, tools, zoom }: Editor): void {
  let cursor: Point | undefined;

  /** Returns whether the key means anything here. */
  function press({ key, shiftKey }: KeyboardEvent): boolean {
    const { box } = pane;
    const arrow = ARROWS[key];
    const toolSide = tools.side ?? INSIDE;
    const side = { ' ': toolSide, Enter: toolSide, Delete: OUTSIDE, Backspace: OUTSIDE }[key] as
      | typeof toolSide
      | undefined;
    if (key in GROWTHS) zoom.move(box, GROWTHS[key]);
    else if (key === 'Escape') cutout.setDraft(undefined);
    else if (arrow && shiftKey)
      zoom.move(box, 1, [arrow[0] * PAN_SHARE * box.width, arrow[1] * PAN_SHARE * box.height], [0, 0]);
    else if (arrow || side) {
      const middle = zoom.toPicture(box, [box.width / 2, box.height / 2]);
      const draft =
        (cursor && pane.draft('cursor', side ?? toolSide, cursor)) ?? pane.draft('cursor', side ?? toolSide, middle);
      if (!draft) return false;
      const { result } = draft.target();
      const [here] = draft.stroke.points;
      cursor = arrow ? moveCursor(result, here, arrow) : here;
      if (side) cutout.commit(draft);
      cutout.setDraft(pane.draft('cursor', toolSide, cursor));
      zoom.reveal(box, cursor);
      tools.announce(
        `Region ${regionAt(result, ...cursor) + 1} of ${result.count}. Space marks it, and Delete removes it.`,
      );
    } else return false;
    return true;
  }

  pane.surface.addEventListener('keydown', (event) => {
    const isBusy = cutout.draft?.kind === 'stroke' && event.key !== 'Escape';
    if (!(event.ctrlKey || event.metaKey || event.altKey || isBusy) && press(event)) event.preventDefault();
  });
  pane.surface.addEventListener('blur', () => cutout.draft?.kind === 'cursor' && cutout.setDraft(undefined));
}
