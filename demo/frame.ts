import { type RawImage, toRawImage } from 'webgpu-slic';

/** One picture. Its pixels come to the CPU only if something asks. */
export class Frame {
  readonly width: number;
  readonly height: number;
  /** What to give the library: the pixels once they have been read, so that they are read only once. */
  image: ImageBitmap | RawImage;
  private reading: Promise<RawImage> | undefined;

  constructor(readonly bitmap: ImageBitmap) {
    this.width = bitmap.width;
    this.height = bitmap.height;
    this.image = bitmap;
  }

  async readPixels(): Promise<void> {
    this.reading ??= toRawImage(this.bitmap);
    this.image = await this.reading;
  }
}
