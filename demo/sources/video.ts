import { forEachVideoFrame } from 'webgpu-slic';
import { create } from '../dom.js';
import type { Source } from './source.js';

/** In seconds. */
const LEAST_SKIP = 1;

/** A browser may play a cut-off file with no error, and skip from the cut to the end. */
function watchEnd(video: HTMLVideoElement, signal: AbortSignal, onEnd: (isEarly: boolean) => void): void {
  /** The video's time less the clock's, which stays level while it plays. */
  const leadNow = (): number => video.currentTime - performance.now() / 1000;
  let lead = leadNow();
  for (const type of ['play', 'seeking', 'timeupdate']) {
    const note = (): void => {
      if (type === 'seeking' || !video.ended) lead = leadNow();
    };
    video.addEventListener(type, note, { signal });
  }
  video.addEventListener('ended', () => onEnd(leadNow() - lead > LEAST_SKIP), { signal });
}

/** It opens paused, at `time`. */
export async function openVideo(file: File, time: number): Promise<Source> {
  const url = URL.createObjectURL(file);
  const video = create('video', { src: url, muted: true, playsInline: true, preload: 'auto' });
  const closed = new AbortController();
  const { signal } = closed;
  const close = (): void => {
    closed.abort();
    video.removeAttribute('src');
    video.load();
    URL.revokeObjectURL(url);
  };
  await new Promise((resolve) => {
    for (const type of ['loadedmetadata', 'error']) video.addEventListener(type, resolve, { once: true });
  });
  if (video.error || video.videoWidth === 0) {
    close();
    throw new Error(`“${file.name}” could not be read as an image or a video. Try JPEG, PNG, WebP, MP4 or WebM.`);
  }

  return {
    kind: 'file',
    file,
    video,
    start({ show, stopped }) {
      const on = (type: string, listener: () => void): void => video.addEventListener(type, listener, { signal });
      const breakOff = (): void => stopped(`“${file.name}” breaks off: the rest of it is damaged or missing.`);
      let frames: Promise<unknown> | undefined;
      on('play', () => {
        frames ??= forEachVideoFrame(video, () => video.paused || show(video), { signal })
          .catch(breakOff)
          .finally(() => (frames = undefined));
      });
      // While it is paused, no later frame would make up for one that was dropped.
      on('seeked', () => video.paused && show(video));
      on('error', breakOff);
      watchEnd(video, signal, (isEarly) => (isEarly ? breakOff() : stopped()));
      video.currentTime = time;
    },
    setRunning(running) {
      // A pause rejects a play that has not begun; a real failure is the element's error.
      if (running) video.play().catch(() => {});
      else video.pause();
    },
    close,
  };
}
