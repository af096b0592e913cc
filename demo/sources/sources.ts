import { byId, onClick, say, setText } from '../dom.js';
import samplePhoto from '../photos/coffee.jpg';
import { keepInUrl } from '../settings.js';
import { openCamera } from './camera.js';
import { watchFiles } from './files.js';
import type { Source } from './source.js';
import { fetchPhoto, stillSource } from './still.js';
import { showTransport, watchSeeking } from './transport.js';
import { openVideo } from './video.js';

export interface SourceListener {
  /** Whether the picture on screen may be replaced. */
  mayLeave(): boolean;
  /** Takes over a picture. `fresh` is its source, if it is the first from there. */
  show(bitmap: ImageBitmap, fresh: Source | undefined): Promise<void>;
  /** The source has started or stopped moving. */
  onPlayback(): void;
}

/** What keeps the frame on screen for a while. */
type Hold = 'stroke' | 'step';

/** One source at a time. It stays until the next has proved readable, and of several choices the last one wins. */
export class Sources {
  current: Source | undefined;
  private choices = 0;
  private playing = false;
  private hasShown = false;
  private readonly holds = new Set<Hold>();

  constructor(private readonly listener: SourceListener) {
    onClick('use-camera', () => this.useCamera());
    onClick('use-sample', () => this.useSample());
    watchFiles((file) => this.useFile(file));
    byId('cameras').addEventListener('change', () => {
      // A phone runs one camera at a time.
      this.play(false);
      this.play(true);
    });
    onClick('play', () => {
      say('source');
      this.play(!this.playing);
    });
    watchSeeking((seconds) => {
      if (this.current?.video) this.current.video.currentTime = seconds;
    });
    document.addEventListener('visibilitychange', () => this.play(this.playing));
  }

  /** Whether more frames are on their way. */
  get isPlaying(): boolean {
    return this.playing && !this.holds.has('step');
  }

  get hasBeenChosen(): boolean {
    return this.choices > 0;
  }

  hold(reason: Hold, held: boolean): void {
    if (held === this.holds.has(reason)) return;
    this.holds[held ? 'add' : 'delete'](reason);
    this.play(this.playing);
  }

  useSample(): Promise<boolean> {
    return this.choose('the sample photo', async () => stillSource(await fetchPhoto(samplePhoto)), 'sample');
  }

  useCamera(): Promise<boolean> {
    return this.choose('the camera', openCamera, 'camera');
  }

  useFile(file: File, time = 0): Promise<boolean> {
    return this.choose(`“${file.name}”`, async () => {
      const bitmap = await createImageBitmap(file).catch(() => undefined);
      return bitmap ? stillSource(bitmap, file) : openVideo(file, time);
    });
  }

  /** Resolves with whether this is still the last choice. A source of kind `same` is not opened again. */
  private async choose(name: string, open: () => Promise<Source>, same?: Source['kind']): Promise<boolean> {
    const choice = ++this.choices;
    const isOpen = !!same && same === this.current?.kind;
    say('source');
    setText(byId('opening'), isOpen ? '' : `Opening ${name}…`);
    if (isOpen) {
      this.play(same === 'camera');
      return true;
    }
    const opened = await open().catch((error: Error) => error);
    const isLast = choice === this.choices;
    if (isLast) setText(byId('opening'), '');
    if (opened instanceof Error) {
      if (isLast) say('source', opened.message);
    } else if (isLast && this.listener.mayLeave()) this.adopt(opened);
    else opened.close();
    return isLast;
  }

  private adopt(source: Source): void {
    this.current?.close();
    this.current = source;
    this.hasShown = false;
    this.playing = source.kind === 'camera';
    this.listener.onPlayback();
    for (const kind of ['camera', 'sample', 'file']) byId(`use-${kind}`).ariaPressed = String(kind === source.kind);
    const cameras = byId<HTMLSelectElement>('cameras');
    cameras.hidden = source.kind !== 'camera' || cameras.length < 2;
    keepInUrl({ source: source.kind === 'camera' ? undefined : source.kind });
    source.start({
      show: (picture) => this.offer(source, picture),
      stopped: (problem) => {
        if (source !== this.current) return;
        if (problem) say('source', problem);
        this.play(false);
      },
    });
    this.play(this.playing);
  }

  private async offer(source: Source, picture: ImageBitmapSource): Promise<void> {
    // A video has no frame to give in the middle of a seek, and gives one after it.
    const bitmap = picture instanceof ImageBitmap ? picture : await createImageBitmap(picture).catch(() => undefined);
    if (!bitmap) return;
    const isFresh = !this.hasShown;
    if (source !== this.current || (this.holds.has('stroke') && !isFresh)) return bitmap.close();
    this.hasShown = true;
    const shown = this.listener.show(bitmap, isFresh ? source : undefined);
    if (isFresh) this.play(this.playing);
    else showTransport(source, this.isPlaying, !this.holds.has('step'));
    await shown;
  }

  private play(playing: boolean): void {
    const { current, holds } = this;
    this.playing = playing;
    // A camera is slow to start again, so for a stroke its frames are only passed over.
    const isHeld = this.hasShown && (holds.has('step') || (holds.has('stroke') && !!current?.video));
    current?.setRunning?.(playing && !isHeld && !document.hidden);
    showTransport(current, this.isPlaying, !holds.has('step'));
    this.listener.onPlayback();
  }
}
