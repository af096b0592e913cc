import { Cutout } from './cutout/cutout.js';
import { Tools } from './cutout/tools.js';
import { byId, enable, onClick, say } from './dom.js';
import { Frame } from './frame.js';
import { watchSaving } from './save.js';
import { keepFile, keepWork, recallWork, type Work } from './session.js';
import { readSettings, setAvailable, urlValue, watchSettings } from './settings.js';
import type { Source } from './sources/source.js';
import { Sources } from './sources/sources.js';
import { Stage } from './stage.js';
import { showSteps, watchStepButtons } from './view/step-note.js';
import { Zoom } from './view/zoom.js';

/** Steps of undo, and of redo, that outlast the page. sessionStorage holds only a few megabytes. */
const KEPT_STEPS = 10;

/** The work from before a reload, until its source has opened. */
let recalled: { work?: Work; file?: File } = {};
let framesShown = 0;

const cutout: Cutout = new Cutout((isEdit) => {
  sources.hold('stroke', cutout.draft?.kind === 'stroke');
  if (isEdit) tools.showSelection(zoom.picture);
  stage.redraw();
});
const tools = new Tools(cutout, () => stage.redraw());
const zoom: Zoom = new Zoom(() => {
  const isZoomed = zoom.state.factor > 1;
  byId('panes').classList.toggle('zoomed', isZoomed);
  for (const id of ['zoom-out', 'zoom-fit']) enable(id, isZoomed);
  stage.redraw();
});
const stage: Stage = new Stage({ cutout, tools, zoom }, (runs) => {
  showSteps(runs[0].frame, runs);
  byId('panes').dataset.frames = String(++framesShown);
});
const sources: Sources = new Sources({
  mayLeave: () =>
    !cutout.hasUnsavedWork || confirm('Your selection has not been saved. Change the picture, and lose it?'),
  show(bitmap, fresh) {
    const shown = stage.show(new Frame(bitmap), !!fresh);
    if (fresh) begin(fresh);
    return shown;
  },
  onPlayback: showAvailability,
});

function begin({ kind, file }: Source): void {
  const work = recalled.work?.kind === kind && recalled.file === file && kind !== 'camera' ? recalled.work : undefined;
  recalled = {};
  cutout.reset(work?.cutout);
  zoom.set(work?.zoom);
  if (work) tools.choose(work.tool);
  void keepFile(file);
}

function showAvailability(): void {
  const { steadiness, step } = readSettings();
  stage.isPlaying = sources.isPlaying;
  setAvailable('iterations', !(sources.isPlaying && steadiness > 0));
  setAvailable('steadiness', !!sources.current?.setRunning);
  setAvailable('view', step === 0);
}

function onSettings(): void {
  sources.hold('step', readSettings().step > 0);
  showAvailability();
  void stage.update();
}

/** Returns whether a return to the page will find everything. */
function keep(): boolean {
  const { current } = sources;
  if (!current || recalled.work) return true;
  const time = current.video?.currentTime ?? 0;
  return keepWork({ kind: current.kind, time, cutout: cutout.toState(KEPT_STEPS), zoom: zoom.state, tool: tools.tool });
}

/** A tab that closes takes its work with it, and looks like a reload. Only our own link is sure to come back. */
function watchLeaving(): void {
  let isFollowingLink = false;
  byId('to-benchmark').addEventListener('click', ({ ctrlKey, metaKey, shiftKey }) => {
    isFollowingLink = !(ctrlKey || metaKey || shiftKey);
  });
  addEventListener('beforeunload', (event) => {
    if (cutout.hasUnsavedWork && !(isFollowingLink && keep())) event.preventDefault();
    isFollowingLink = false;
  });
  // Phones may close a hidden page with no other event.
  addEventListener('pagehide', keep);
  document.addEventListener('visibilitychange', () => document.hidden && keep());
}

async function openFirstSource(): Promise<void> {
  const wanted = urlValue('source');
  const found = await recallWork();
  if (sources.hasBeenChosen) return;
  if (wanted === found.work?.kind) recalled = wanted === 'file' ? found : { work: found.work };
  if (wanted === 'file' && found.file) {
    const isLastChoice = await sources.useFile(found.file, found.work?.time);
    if (sources.current || !isLastChoice) return;
  }
  // The question of permission may never be answered, so there is something to look at meanwhile.
  if (await sources.useSample()) {
    if (wanted === 'file')
      say('source', 'The file that was open is not in this tab. Showing the sample photo instead.');
    else if (wanted !== 'sample') await sources.useCamera();
  }
}

for (const [id, growth] of Object.entries({ 'zoom-in': 2, 'zoom-out': 0.5, 'zoom-fit': 0 }))
  onClick(id, () => stage.panes[0] && zoom.move(stage.panes[0].box, growth));
watchSettings(onSettings);
watchStepButtons();
watchSaving(stage, cutout);
watchLeaving();
onSettings();
void openFirstSource();
