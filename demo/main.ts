import { type DrawStyle, describePlan, type MethodName, type SegmentOptions, SlicError } from 'webgpu-slic';
import { byId, say } from './dom.js';
import { Frame } from './frame.js';
import { Pane } from './pane.js';
import { showFigures } from './readout.js';
import { SAVERS } from './save.js';
import { Selection } from './selection.js';
import { readSettings, type Settings, watchSettings } from './settings.js';
import { Sources } from './sources.js';

let frame: Frame | undefined;
let live = false;
let panes: Pane[] = [];
/** The backend that the panes were opened with; unset when they must be opened anew. */
let backend: Settings['backend'] | undefined;
let deviceWasLost = false;
/** Drawing, saving and changing the frame take turns. */
let queue = Promise.resolve();
let redrawQueued = false;

function enqueue(task: () => Promise<void>): Promise<void> {
  queue = queue.then(task).catch((error: Error) => {
    if (error instanceof SlicError && error.code === 'device-lost') onDeviceLost();
    else say('work', error.message);
  });
  return queue;
}

function redraw(): void {
  if (redrawQueued) return;
  redrawQueued = true;
  void enqueue(() => {
    redrawQueued = false;
    return draw();
  });
}

function onDeviceLost(): void {
  deviceWasLost = true;
  backend = undefined;
  redraw();
}

function optionsFor(
  method: MethodName,
  { superpixels, compactness, iterations, step, steadiness }: Settings,
  { bitmap }: Frame,
): SegmentOptions {
  const options = { method, superpixels, compactness, iterations, profile: true };
  if (step === 0) return { ...options, warmStart: live && steadiness > 0, steadiness };
  return {
    ...options,
    connectivity: false,
    iterations: Math.min(step, describePlan(bitmap, options).searchSteps.length),
  };
}

function styleFor({ style, step }: Settings): DrawStyle {
  return step > 0 ? { ...style, centers: true } : style;
}

async function arrangePanes(settings: Settings): Promise<void> {
  for (const pane of panes.splice(backend === settings.backend ? settings.methods.length : 0)) pane.close();
  backend = settings.backend;
  while (panes.length < settings.methods.length) {
    const pane = await Pane.open(settings.backend, onDeviceLost);
    byId('panes').append(pane.figure);
    if (panes.length === 0) selection.attach(pane.figure);
    panes = [...panes, pane];
  }
  if (deviceWasLost)
    say('backend', `The GPU device was lost. Carrying on with ${panes[0].segmenter.device ? 'a new one' : 'the CPU'}.`);
  deviceWasLost = false;
}

async function draw(): Promise<void> {
  if (!frame) return;
  const settings = readSettings();
  await arrangePanes(settings);
  const moving = live && !selection.active;
  for (const [index, pane] of panes.entries()) {
    const start = performance.now();
    const options = optionsFor(settings.methods[index], settings, frame);
    // Live labels never leave the GPU.
    const onGpu = moving && settings.step === 0 && pane.segmenter.device;
    const result = await (onGpu ? pane.segmenter.segmentToBuffer(frame.bitmap, options) : pane.segment(frame, options));
    const isSelecting = index === 0 && selection.active && !('release' in result);
    if (isSelecting) selection.follow(result);
    pane.draw(frame, result, options, {
      ...styleFor(settings),
      highlight: isSelecting ? selection.regions : undefined,
    });
    if ('release' in result) result.release();
    if (index > 0) continue;
    showFigures(result, pane.segmenter, performance.now() - start, moving);
    const note = `Clusters after iteration ${options.iterations}, before the merge, magnified under the pointer. White lines: the grid of seeds. Black dots: the pixels that get a full search. Red: the centres.`;
    byId('step-note').textContent = settings.step > 0 ? note : '';
  }
  say('work');
}

function show(bitmap: ImageBitmap, isLive: boolean): Promise<void> {
  return enqueue(async () => {
    // Selecting holds a video's picture still.
    if (isLive && selection.active) return bitmap.close();
    frame?.bitmap.close();
    frame = new Frame(bitmap);
    live = isLive;
    await draw();
  });
}

const sources = new Sources(show, () => selection.setActive(false));
const selection: Selection = new Selection(() => {
  sources.pause(selection.active);
  redraw();
});

for (const [id, save] of Object.entries(SAVERS)) {
  byId(id).addEventListener('click', () =>
    enqueue(async () => {
      if (!frame) return;
      const settings = readSettings();
      const result = await panes[0].segment(frame, optionsFor(settings.methods[0], settings, frame));
      await save({ result, pixels: frame.pixels, style: styleFor(settings), selected: selection.regions });
    }),
  );
}
watchSettings(redraw);
sources.start();
