import { byId, enable, onClick, setText } from '../dom.js';
import type { Size } from '../geometry.js';
import type { Cutout } from './cutout.js';
import { areaOf } from './outline.js';
import { INSIDE, OUTSIDE, type Side } from './selection.js';

export type Tool = 'move' | 'select' | 'remove';

const TOOLS: Record<Tool, { side?: Side; hint: string }> = {
  move: { hint: 'To cut something out, press Select and draw across it.' },
  select: { side: INSIDE, hint: 'Click or draw across what you want.' },
  remove: { side: OUTSIDE, hint: 'Click or draw across what you do not want.' },
};

/** The buttons under the picture, their shortcuts, and the line that says what to do next. */
export class Tools {
  tool: Tool = 'move';
  private summary = '';

  constructor(
    private readonly cutout: Cutout,
    private readonly onChange: () => void,
  ) {
    for (const tool of Object.keys(TOOLS) as Tool[])
      onClick(tool, () => this.choose(tool === this.tool ? 'move' : tool));
    onClick('undo', () => cutout.undo());
    onClick('redo', () => cutout.redo());
    onClick('clear', () => cutout.clear());
    document.addEventListener('keydown', (event) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return;
      event.preventDefault();
      if (key === 'y' || event.shiftKey) cutout.redo();
      else cutout.undo();
    });
  }

  /** What a stroke marks; nothing while the picture is being moved. */
  get side(): Side | undefined {
    return TOOLS[this.tool].side;
  }

  choose(tool: Tool): void {
    this.tool = tool;
    for (const name of Object.keys(TOOLS)) byId(name).ariaPressed = String(name === tool);
    byId('panes').dataset.tool = tool;
    this.cutout.setDraft(undefined);
    this.announce();
    this.onChange();
  }

  showSelection(picture: Size): void {
    const { selection, canUndo, canRedo } = this.cutout;
    const share = areaOf(selection.outline) / (picture.width * picture.height);
    enable('undo', canUndo);
    enable('redo', canRedo);
    enable('clear', share > 0 || selection.strokes.length > 0);
    for (const id of ['save-mask', 'save-cutout']) enable(id, share > 0);
    this.summary = share > 0 ? `${Number((100 * share).toPrecision(2))}% of the picture is selected.` : '';
    this.announce();
  }

  announce(hint = this.summary && !this.side ? '' : TOOLS[this.tool].hint): void {
    setText(byId('select-note'), `${this.summary} ${hint}`.trim());
  }
}
