import { checkOptions, checkType, kindOf } from '../base/errors.js';
import { segmentChecks } from '../base/options.js';

export interface FrameInfo {
  /** Seconds into the video. */
  mediaTime: number;
  /** Frames passed over since the last call, because it or the page was busy, or they could not yet be read. */
  dropped: number;
}

/** `track.stop()` fires no event, so the tracks are looked at this often. */
const END_CHECK_MS = 100;

/** A video element for a stream, with the attributes that iOS needs to play it unasked. */
function playerFor(stream: MediaStream): HTMLVideoElement {
  return Object.assign(document.createElement('video'), {
    muted: true,
    playsInline: true,
    autoplay: true,
    srcObject: stream,
  });
}

/**
 * Calls `onFrame` for each new frame of a video or a stream, and drops frames while its promise is
 * pending. Resolves on abort or at the end, once the last call has settled; rejects if a call or the
 * video fails. The caller's video keeps playing, and the stream's tracks are left running.
 */
export async function forEachVideoFrame(
  source: HTMLVideoElement | MediaStream,
  onFrame: (video: HTMLVideoElement, info: FrameInfo) => unknown,
  options: { signal?: AbortSignal | undefined } = {},
): Promise<void> {
  const isStream = kindOf(source) === 'MediaStream';
  checkType('source', source, isStream || kindOf(source) === 'HTMLVideoElement', 'a video element or a MediaStream');
  checkType('onFrame', onFrame, typeof onFrame === 'function', 'a function');
  checkOptions(options, { signal: segmentChecks().signal });
  const { signal } = options;
  if (signal?.aborted) return;
  const video = isStream ? playerFor(source as MediaStream) : (source as HTMLVideoElement);
  const listening = new AbortController();
  let request = 0;
  let endCheck: ReturnType<typeof setInterval> | undefined;
  let busy: Promise<unknown> | undefined;

  try {
    await new Promise<void>((resolve, reject) => {
      const on = (target: EventTarget | undefined, event: string, listener: () => void): void =>
        target?.addEventListener(event, listener, { signal: listening.signal });
      let tracks: MediaStreamTrack[] = [];
      const checkEnd = (): void => {
        // Tracks may be swapped; those that are stopped and then taken away still count.
        const current = (video.srcObject as MediaStream | null)?.getVideoTracks?.() ?? [];
        if (current.length > 0) tracks = current;
        if (video.error) reject(new Error(`The video failed: ${video.error.message}`, { cause: video.error }));
        if (video.ended || (tracks.length > 0 && tracks.every(({ readyState }) => readyState === 'ended'))) resolve();
      };
      on(signal, 'abort', () => resolve());
      for (const event of ['error', 'ended']) on(video, event, checkEnd);
      endCheck = setInterval(checkEnd, END_CHECK_MS);
      checkEnd();

      let nextFrame: number | undefined;
      let waiting: VideoFrameCallbackMetadata | undefined;
      // A frame can be presented before the element lets it be read: at the start, and during a seek.
      const deliver = (): void => {
        if (waiting === undefined || video.readyState < video.HAVE_CURRENT_DATA) return;
        const { mediaTime, presentedFrames } = waiting;
        // The browser's count includes frames shown while the page was blocked. It restarts with a new source.
        const info = { mediaTime, dropped: Math.max(presentedFrames - (nextFrame as number), 0) };
        nextFrame = presentedFrames + 1;
        waiting = undefined;
        busy = (async () => onFrame(video, info))().then(() => {
          busy = undefined;
        }, reject);
      };
      for (const event of ['loadeddata', 'seeked', 'canplay']) on(video, event, deliver);
      const onPresented = (_now: number, frame: VideoFrameCallbackMetadata): void => {
        request = video.requestVideoFrameCallback(onPresented);
        nextFrame ??= frame.presentedFrames;
        if (busy) return;
        waiting = frame;
        deliver();
      };
      request = video.requestVideoFrameCallback(onPresented);
      if (isStream) video.play().catch(reject);
    });
  } finally {
    listening.abort();
    clearInterval(endCheck);
    video.cancelVideoFrameCallback(request);
    await busy;
    if (isStream) video.srcObject = null;
  }
}
