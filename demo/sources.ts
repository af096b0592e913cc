import { forEachVideoFrame } from 'webgpu-slic';
import { byId, create, say } from './dom.js';
import samplePhoto from './photos/coffee.jpg';
import { keepInUrl, urlValue } from './settings.js';

type Kind = 'use-camera' | 'use-sample' | 'open-file';

/** Takes over a picture. `live` says that more will follow; the next waits for the promise. */
export type Show = (bitmap: ImageBitmap, live: boolean) => Promise<void>;

const CAMERA_PROBLEMS: Record<string, string> = {
  NotAllowedError: 'Camera access was denied. Allow it in the address bar, then press Camera.',
  NotFoundError: 'No camera was found.',
  OverconstrainedError: 'That camera is no longer there.',
  NotReadableError: 'The camera could not start. Another program may be using it.',
};

function stopTracks(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}

/** Where the pictures come from: one source at a time, released as soon as it is not in use. */
export class Sources {
  private kind: Kind = 'use-sample';
  private current = new AbortController();
  private video: HTMLVideoElement | undefined;
  private paused = false;
  private hasPicture = false;
  private readonly cameras = byId<HTMLSelectElement>('cameras');

  constructor(
    private readonly show: Show,
    private readonly onChosen: () => void,
  ) {}

  start(): void {
    const file = byId<HTMLInputElement>('file');
    const open = (files: FileList | null | undefined): void => {
      if (files?.[0]) void this.useFile(files[0]);
    };
    const choose = (use: () => Promise<void>) => (): void => {
      this.onChosen();
      say('source');
      void use();
    };
    byId('use-camera').addEventListener(
      'click',
      choose(() => this.useCamera()),
    );
    this.cameras.addEventListener(
      'change',
      choose(() => this.useCamera()),
    );
    byId('use-sample').addEventListener(
      'click',
      choose(() => this.useSample()),
    );
    byId('use-sample').addEventListener('click', () => keepInUrl({ source: 'sample' }));
    byId('open-file').addEventListener('click', () => file.click());
    file.addEventListener('change', () => {
      open(file.files);
      file.value = '';
    });
    document.addEventListener('paste', (event) => open(event.clipboardData?.files));
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      document.addEventListener(type, (event) => {
        event.preventDefault();
        document.body.classList.toggle('dropping', type === 'dragover');
        if (type === 'drop') open(event.dataTransfer?.files);
      });
    }
    document.addEventListener('visibilitychange', () => this.pause(this.paused));
    void (urlValue('source') === 'sample' ? this.useSample() : this.useCamera());
  }

  /** While paused or out of sight, a video stops and the camera is let go. */
  pause(paused: boolean): void {
    this.paused = paused;
    const idle = paused || document.hidden;
    if (idle) this.video?.pause();
    else this.video?.play().catch(() => {});
    if (this.kind !== 'use-camera') return;
    if (idle) this.current.abort();
    else if (this.current.signal.aborted) void this.useCamera();
  }

  private begin(kind: Kind): AbortSignal {
    this.current.abort();
    this.current = new AbortController();
    this.kind = kind;
    this.video = undefined;
    for (const id of ['use-camera', 'use-sample', 'open-file']) byId(id).ariaPressed = String(id === kind);
    if (kind !== 'use-camera') this.cameras.hidden = true;
    return this.current.signal;
  }

  private async offer(source: ImageBitmapSource, live: boolean, signal: AbortSignal): Promise<void> {
    const bitmap = await createImageBitmap(source);
    if (signal.aborted) return bitmap.close();
    this.hasPicture = true;
    await this.show(bitmap, live);
  }

  private async useSample(): Promise<void> {
    const signal = this.begin('use-sample');
    await this.offer(await (await fetch(samplePhoto)).blob(), false, signal);
  }

  private async useCamera(): Promise<void> {
    const signal = this.begin('use-camera');
    keepInUrl({ source: undefined });
    let problem = 'The camera was unplugged or stopped.';
    try {
      if (!navigator.mediaDevices) throw new Error('A camera needs an https or localhost page.');
      // The question of permission may never be answered, so there is something to look at meanwhile.
      if (!this.hasPicture) await this.offer(await (await fetch(samplePhoto)).blob(), false, signal);
      if (signal.aborted) return;
      const chosen = this.cameras.value ? { deviceId: { exact: this.cameras.value } } : {};
      const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 1280, height: 720, ...chosen } });
      signal.addEventListener('abort', () => stopTracks(stream));
      if (signal.aborted) return stopTracks(stream);
      await this.listCameras(stream);
      await forEachVideoFrame(stream, (video) => this.offer(video, true, signal), { signal });
    } catch (error) {
      problem = CAMERA_PROBLEMS[(error as Error).name] ?? (error as Error).message;
    }
    if (signal.aborted) return;
    this.cameras.replaceChildren();
    say('source', `${problem} Showing the sample photo instead.`);
    await this.useSample();
  }

  private async listCameras(stream: MediaStream): Promise<void> {
    const inUse = stream.getVideoTracks()[0].getSettings().deviceId;
    const found = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === 'videoinput');
    this.cameras.replaceChildren(
      ...found.map(
        ({ deviceId, label }, index) => new Option(label || `Camera ${index + 1}`, deviceId, false, deviceId === inUse),
      ),
    );
    this.cameras.hidden = found.length < 2 || this.kind !== 'use-camera';
  }

  /** The current source stays until the file has proved readable. */
  private async useFile(file: File): Promise<void> {
    const url = URL.createObjectURL(file);
    try {
      const picture = await createImageBitmap(file).catch(() => undefined);
      const video = picture ? undefined : create('video', { src: url, muted: true, loop: true, playsInline: true });
      await video?.play();
      if (video?.videoWidth === 0) throw new Error('no picture');
      this.onChosen();
      say('source');
      const signal = this.begin('open-file');
      this.video = video;
      if (picture) await this.show(picture, false);
      if (!video) return;
      await forEachVideoFrame(video, () => this.offer(video, true, signal), { signal }).finally(() => video.pause());
    } catch {
      say('source', `“${file.name}” could not be read as an image or a video. Try JPEG, PNG, WebP, MP4 or WebM.`);
    } finally {
      URL.revokeObjectURL(url);
    }
  }
}
