import type { Profile, Segmenter } from 'webgpu-slic';
import { byId, create } from './dom.js';

/** Live figures change no faster than can be read. */
const REFRESH_MS = 400;

let frames = 0;
let framesAtRefresh = 0;
let refreshedAt = 0;
let lastProfile: Profile | undefined;

export function showFigures(
  { count, profile }: { count: number; profile?: Profile },
  segmenter: Segmenter,
  milliseconds: number,
  live: boolean,
): void {
  const now = performance.now();
  byId('panes').dataset.frames = String(++frames);
  if (live && now - refreshedAt < REFRESH_MS) return;
  byId('fps').textContent = live ? ((1000 * (frames - framesAtRefresh)) / (now - refreshedAt)).toFixed(1) : 'still';
  framesAtRefresh = frames;
  refreshedAt = now;
  // Drawing a result again says nothing about its speed.
  if (profile === lastProfile) return;
  lastProfile = profile;
  byId('frame-time').textContent = `${milliseconds.toFixed(1)} ms`;
  byId('regions').textContent = String(count);
  byId('adapter').textContent = segmenter.adapter ? `WebGPU: ${segmenter.adapter}` : 'CPU';

  const stages = Object.entries(profile?.stages ?? {});
  const longest = Math.max(...stages.map(([, time]) => time), 1e-6);
  byId('stages').replaceChildren(
    ...stages.map(([stage, time]) => {
      const item = create('li', { textContent: `${stage} ${time.toFixed(time < 10 ? 2 : 0)} ms` });
      item.style.setProperty('--share', `${(100 * time) / longest}%`);
      return item;
    }),
  );
}
