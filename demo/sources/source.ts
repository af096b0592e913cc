/** Where a source sends its pictures. */
export interface Sink {
  /** A moving source drops frames until the promise settles. */
  show(picture: ImageBitmapSource): Promise<void>;
  /** The source has stopped by itself. If something went wrong, `problem` says what, in plain words. */
  stopped(problem?: string): void;
}

/** A source that has proved readable. Functions that open one reject with a message for the user. */
export interface Source {
  kind: 'camera' | 'sample' | 'file';
  file?: File;
  /** Only of a video file. */
  video?: HTMLVideoElement;
  start(sink: Sink): void;
  /** Only of a source that moves. */
  setRunning?(running: boolean): void;
  close(): void;
}
