import { checkType, kindOf } from '../errors.js';

export interface FrameInfo {
  /** Seconds into the video. */
  mediaTime: number;
  /** Frames passed over since the last call, because it was still busy or they could not yet be read. */
  dropped: number;
}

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
  { signal }: { signal?: AbortSignal | undefined } = {},
): Promise<void> {
  const isStream = kindOf(source) === 'MediaStream';
  checkType('source', source, isStream || kindOf(source) === 'HTMLVideoElement', 'a video element or a MediaStream');
  checkType('onFrame', onFrame, typeof onFrame === 'function', 'a function');
  if (signal?.aborted) return;
  const video = isStream ? playerFor(source as MediaStream) : (source as HTMLVideoElement);
  const tracks = (video.srcObject as MediaStream | null)?.getVideoTracks?.() ?? [];
  const listening = new AbortController();
  let request = 0;
  let busy: Promise<unknown> | undefined;

  try {
    await new Promise<void>((resolve, reject) => {
      const on = (target: EventTarget | undefined, event: string, listener: () => void): void =>
        target?.addEventListener(event, listener, { signal: listening.signal });
      const checkEnd = (): void => {
        if (video.error) reject(new Error(`The video failed: ${video.error.message}`, { cause: video.error }));
        if (video.ended || (tracks.length > 0 && tracks.every(({ readyState }) => readyState === 'ended'))) resolve();
      };
      on(signal, 'abort', () => resolve());
      on(video, 'error', checkEnd);
      for (const target of [video, ...tracks]) on(target, 'ended', checkEnd);
      checkEnd();

      let dropped = 0;
      let waiting: number | undefined;
      // A frame can be presented before the element lets it be read: at the start, and during a seek.
      const deliver = (): void => {
        if (waiting === undefined || video.readyState < video.HAVE_CURRENT_DATA) return;
        const info = { mediaTime: waiting, dropped };
        waiting = undefined;
        dropped = 0;
        busy = (async () => onFrame(video, info))().then(() => {
          busy = undefined;
        }, reject);
      };
      for (const event of ['loadeddata', 'seeked', 'canplay']) on(video, event, deliver);
      const onPresented = (_now: number, { mediaTime }: VideoFrameCallbackMetadata): void => {
        request = video.requestVideoFrameCallback(onPresented);
        if (busy || waiting !== undefined) dropped++;
        if (busy) return;
        waiting = mediaTime;
        deliver();
      };
      request = video.requestVideoFrameCallback(onPresented);
      if (isStream) video.play().catch(reject);
    });
  } finally {
    listening.abort();
    video.cancelVideoFrameCallback(request);
    await busy;
    if (isStream) video.srcObject = null;
  }
}
