import { byId, create, setText } from '../dom.js';
import type { Run } from '../runner.js';

/** Live figures change no faster than can be read. */
const REFRESH_MS = 400;

/** One pane's figures. */
export class Readout {
  readonly element = byId<HTMLTemplateElement>('readout').content.children[0].cloneNode(true) as HTMLElement;
  private frames = 0;
  private refreshedAt = 0;

  show({ request, result, milliseconds, adapter }: Run, isPlaying: boolean): void {
    const now = performance.now();
    const set = (name: string, text: string): void => setText(this.element.querySelector(name) as Element, text);
    this.frames++;
    set('h2', request.options.method);
    set('.regions', String(result.count));
    set('.adapter', result.backend === 'webgpu' ? `WebGPU: ${adapter}` : 'CPU');
    if (isPlaying && now - this.refreshedAt < REFRESH_MS) return;
    set('.rate', isPlaying ? ((1000 * this.frames) / (now - this.refreshedAt)).toFixed(1) : '–');
    set('.time', `${milliseconds.toFixed(1)} ms`);
    this.frames = 0;
    this.refreshedAt = now;

    const stages = Object.entries(result.profile?.stages ?? {});
    const longest = Math.max(...stages.map(([, time]) => time), 1e-6);
    this.element.querySelector('ul')?.replaceChildren(
      ...stages.map(([stage, time]) => {
        const item = create('li', { textContent: `${stage} ${time.toFixed(time < 10 ? 2 : 0)} ms` });
        item.style.setProperty('--share', `${(100 * time) / longest}%`);
        return item;
      }),
    );
  }
}
