import { byId, create, enable, onClick } from '../dom.js';
import type { Frame } from '../frame.js';
import type { Run } from '../runner.js';
import { limitSetting, readSettings, setSetting } from '../settings.js';
import { stepsOf } from '../steps.js';

export function watchStepButtons(): void {
  onClick('step-back', () => setSetting('step', readSettings().step - 1));
  onClick('step-next', () => setSetting('step', readSettings().step + 1));
  onClick('step-close', () => setSetting('step', 0));
}

/** Ends the slider at the last step of the longer run, and explains the step that each pane shows. */
export function showSteps(frame: Frame, runs: Run[]): void {
  const counts = runs.map(({ request }) => stepsOf(frame, request.options).length);
  limitSetting('step', Math.max(...counts));
  const { step } = readSettings();
  // A step has no finished regions to select, so its buttons take the tools' place.
  byId('tools').hidden = !!runs[0].stepView;
  byId('steps').hidden = !runs[0].stepView;
  if (!runs[0].stepView) return;
  enable('step-back', step > 1);
  enable('step-next', step < Math.max(...counts));
  const notes = runs.map(({ request: { options, step: shown } }, index) => {
    const note = create('p');
    const title = `${options.method}, step ${Math.min(step, counts[index])} of ${counts[index]}: ${shown?.title}.`;
    note.append(create('strong', { textContent: title }), ` ${shown?.explanation}`);
    return note;
  });
  byId('step-note').replaceChildren(...notes);
}
