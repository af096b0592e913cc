import { COPY_SRC, MAP_WRITE } from '../base/gpu-usage.js';
import { asBytes } from '../input/raw-image.js';
import { type WorkspaceBuffers, writeBytes } from './buffers.js';

/** Below this the copy costs nothing either way. */
const LEAST_BYTES = 2 ** 18;

/**
 * Uploads frames through a buffer that is kept mapped between them, which on NVIDIA's Vulkan driver is
 * five times as fast as `writeBuffer`. It never waits: a frame that finds it unmapped goes the plain way.
 */
export class FrameUploader {
  private staging: GPUBuffer | undefined;
  private lastBytes = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly buffers: WorkspaceBuffers,
  ) {}

  upload(encoder: GPUCommandEncoder, target: GPUBuffer, view: ArrayBufferView): void {
    const bytes = Math.ceil(view.byteLength / 4) * 4;
    // A size that comes only once is not worth a buffer.
    const repeats = bytes === this.lastBytes && bytes >= LEAST_BYTES;
    this.lastBytes = bytes;
    if (repeats) this.staging = this.buffers.reserve('upload', bytes, 1, MAP_WRITE | COPY_SRC);
    const { staging } = this;
    if (!repeats || staging?.mapState !== 'mapped') {
      writeBytes(this.device, target, view);
      return;
    }
    new Uint8Array(staging.getMappedRange(0, bytes)).set(asBytes(view));
    staging.unmap();
    encoder.copyBufferToBuffer(staging, 0, target, 0, bytes);
  }

  /** Call once the upload has been submitted. A failure only leaves the buffer unmapped. */
  prepareNext(): void {
    if (this.staging?.mapState === 'unmapped') this.staging.mapAsync(MAP_WRITE).catch(() => {});
  }
}
