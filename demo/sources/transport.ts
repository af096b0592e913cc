import { byId, enable, setText } from '../dom.js';
import type { Source } from './source.js';

const seek = byId<HTMLInputElement>('seek');

function clockOf(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${(Math.floor(10 * (seconds % 60)) / 10).toFixed(1).padStart(4, '0')}`;
}

/** Shows Play or Pause for a source that moves, and the place in a video. */
export function showTransport(source: Source | undefined, playing: boolean, canPlay: boolean): void {
  const video = source?.video;
  byId('transport').hidden = !source?.setRunning;
  setText(byId('play'), playing ? 'Pause' : 'Play');
  enable('play', canPlay);
  seek.hidden = !video;
  byId('time').hidden = !video;
  if (!video) return;
  // A recording may not say how long it is.
  const known = Number.isFinite(video.duration) ? video.duration : Math.max(video.currentTime, Number(seek.max));
  seek.max = String(known);
  seek.value = String(video.currentTime);
  seek.ariaValueText = `${clockOf(video.currentTime)} / ${clockOf(known)}`;
  setText(byId('time'), seek.ariaValueText);
}

export function watchSeeking(onSeek: (seconds: number) => void): void {
  seek.addEventListener('input', () => onSeek(seek.valueAsNumber));
}
