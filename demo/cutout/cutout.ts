import type { Segmentation } from 'webgpu-slic';

import type { Rectangle } from '../geometry.js';
import { follow } from './follow.js';
import { type Outline, outlineOf } from './outline.js';
import { findObject, markRegions, NOTHING, type Segmented, type Selection, type Stroke } from './selection.js';

/** A stroke that is being drawn, or the click that a hovering pointer or the keyboard's cursor would make. */
export interface Draft {
  kind: 'stroke' | 'hover' | 'cursor';
  stroke: Stroke;
  /** What the pane under it shows now. A frame that was on its way may arrive after a stroke has begun. */
  target(): Segmented;
}

/** As plain data. */
export interface CutoutState {
  history: Selection[];
  place: number;
  isSaved: boolean;
}

const HISTORY_LENGTH = 100;

/** The selection, with its undo and redo. */
export class Cutout {
  draft: Draft | undefined;
  private history = [NOTHING];
  private place = 0;
  private isSaved = true;
  private edits = 0;
  private previewed: { key: string; result: Segmentation; outline: Outline } | undefined;

  /** `isEdit` is false when only the draft has changed. */
  constructor(private readonly onChange: (isEdit: boolean) => void) {}

  get selection(): Selection {
    return this.history[this.place];
  }

  get canUndo(): boolean {
    return this.place > 0;
  }

  get canRedo(): boolean {
    return this.place < this.history.length - 1;
  }

  get hasUnsavedWork(): boolean {
    return !this.isSaved && this.selection.outline.length > 0;
  }

  /** With at most `reach` steps of undo and of redo. */
  toState(reach: number): CutoutState {
    const first = Math.max(this.place - reach, 0);
    const history = this.history.slice(first, this.place + reach + 1);
    return {
      history: history.map(({ strokes, outline }) => ({ strokes, outline })),
      place: this.place - first,
      isSaved: this.isSaved,
    };
  }

  reset({ history, place, isSaved }: CutoutState = { history: [NOTHING], place: 0, isSaved: true }): void {
    this.history = history.map((selection) =>
      selection.strokes.length || selection.outline.length ? selection : NOTHING,
    );
    this.moveTo(place);
    this.isSaved = isSaved;
  }

  /** Call as a save begins, and call what it returns once that has succeeded. */
  beginSave(): () => void {
    const { edits } = this;
    return () => {
      this.isSaved ||= edits === this.edits;
    };
  }

  setDraft(draft: Draft | undefined): void {
    if (!draft && !this.draft) return;
    this.draft = draft;
    this.onChange(false);
  }

  /** The visible part of what the draft would select. */
  preview(visible: Rectangle): Outline {
    if (!this.draft) return [];
    const { result, frame } = this.draft.target();
    const marks = markRegions(result, [...this.selection.strokes, this.draft.stroke]);
    const key = `${marks} ${Object.values(visible)}`;
    if (this.previewed?.key !== key || this.previewed.result !== result)
      this.previewed = { key, result, outline: outlineOf(result, findObject(result, frame, marks), visible) };
    return this.previewed.outline;
  }

  commit({ target, stroke }: Draft): void {
    const { result, frame } = target();
    const strokes = [...this.selection.strokes, stroke];
    this.add({ strokes, outline: outlineOf(result, findObject(result, frame, markRegions(result, strokes))) });
  }

  clear(): void {
    this.add(NOTHING);
  }

  undo(): void {
    if (this.canUndo) this.moveTo(this.place - 1);
  }

  redo(): void {
    if (this.canRedo) this.moveTo(this.place + 1);
  }

  /** All of the history follows, so that an undo lands on the object where it is now. */
  follow(last: Segmented, next: Segmented, isWarm: boolean): void {
    this.history = follow(this.history, last, next, isWarm);
  }

  private add(selection: Selection): void {
    this.history = [...this.history.slice(0, this.place + 1), selection].slice(-HISTORY_LENGTH);
    this.moveTo(this.history.length - 1);
  }

  private moveTo(place: number): void {
    this.place = place;
    this.isSaved = false;
    this.edits++;
    this.draft = undefined;
    this.onChange(true);
  }
}
