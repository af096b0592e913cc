import { forEachVideoFrame } from 'webgpu-slic';
import { byId } from '../dom.js';
import type { Sink, Source } from './source.js';

const PROBLEMS: Record<string, string> = {
  NotAllowedError: 'Camera access was denied. Allow it in the address bar, then press Camera.',
  NotFoundError: 'No camera was found.',
  OverconstrainedError: 'That camera is no longer there.',
  NotReadableError: 'The camera could not start. Another program may be using it.',
};

const choices = byId<HTMLSelectElement>('cameras');

function stopTracks(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}

async function requestStream(): Promise<MediaStream> {
  if (!navigator.mediaDevices) throw new Error('A camera needs an https or localhost page.');
  const chosen = choices.value ? { deviceId: { exact: choices.value } } : {};
  try {
    return await navigator.mediaDevices.getUserMedia({ video: { width: 1280, height: 720, ...chosen } });
  } catch (cause) {
    choices.value = '';
    throw new Error(PROBLEMS[(cause as Error).name] ?? `The camera could not start (${cause}).`, { cause });
  }
}

async function listCameras(stream: MediaStream): Promise<void> {
  const inUse = stream.getVideoTracks()[0].getSettings().deviceId;
  const found = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === 'videoinput');
  choices.replaceChildren(
    ...found.map(
      ({ deviceId, label }, index) => new Option(label || `Camera ${index + 1}`, deviceId, false, deviceId === inUse),
    ),
  );
}

/** The camera is let go whenever it is not running, so that its light goes out. */
export async function openCamera(): Promise<Source> {
  let unused: MediaStream | undefined = await requestStream();
  let running: AbortController | undefined;
  let sink: Sink;
  // The camera works without the list.
  await listCameras(unused).catch(() => {});

  async function run(signal: AbortSignal): Promise<void> {
    const stream = unused ?? (await requestStream());
    unused = undefined;
    signal.addEventListener('abort', () => stopTracks(stream));
    await forEachVideoFrame(stream, sink.show, { signal }).finally(() => stopTracks(stream));
    choices.value = signal.aborted ? choices.value : '';
    throw new Error('The camera was unplugged or stopped. Its last picture stays.');
  }

  function setRunning(wanted: boolean): void {
    if (wanted === !!running) return;
    running?.abort();
    running = wanted ? new AbortController() : undefined;
    const signal = running?.signal;
    if (signal) run(signal).catch((error: Error) => signal.aborted || sink.stopped(error.message));
  }

  return {
    kind: 'camera',
    start(given) {
      sink = given;
    },
    setRunning,
    close() {
      setRunning(false);
      if (unused) stopTracks(unused);
    },
  };
}
