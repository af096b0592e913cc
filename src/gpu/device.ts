import { messageOf, SlicError } from '../base/errors.js';

export interface OpenDevice {
  device: GPUDevice;
  /** The adapter's name. */
  adapter: string;
  /** Ours to destroy, and to replace when it is lost. */
  owned: boolean;
}

/** Not every runtime flags its software adapters as fallbacks. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|softpipe|software|basic render/i;

export function nameOf(info: GPUAdapterInfo | undefined): string {
  return (
    [info?.vendor, info?.architecture, info?.description || info?.device].filter(Boolean).join(' ') || 'unnamed adapter'
  );
}

/** Asks for the adapter's own size limits, so that large images fit. Throws a SlicError that says why not. */
export async function openDevice(gpu: GPU, hardwareOnly: boolean): Promise<OpenDevice> {
  const remedy = "Use the 'cpu' backend, or install a GPU driver with Vulkan, Metal or Direct3D 12.";
  try {
    const powerPreference = 'high-performance';
    const found =
      (await gpu.requestAdapter({ powerPreference })) ??
      (await gpu.requestAdapter({ powerPreference, featureLevel: 'compatibility' }));
    if (!found) throw new SlicError('no-adapter', `WebGPU found no adapter. ${remedy}`);
    const adapter = nameOf(found.info);
    if (hardwareOnly && (found.info?.isFallbackAdapter || SOFTWARE.test(adapter))) {
      throw new SlicError(
        'no-adapter',
        `The only adapter (${adapter}) is software, which is slower than the CPU backend. Ask for 'webgpu' to use it anyway.`,
      );
    }
    const { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D } = found.limits;
    const device = await found.requestDevice({
      label: 'webgpu-slic',
      requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D },
      requiredFeatures: found.features.has('timestamp-query') ? ['timestamp-query'] : [],
    });
    return { device, adapter, owned: true };
  } catch (cause) {
    if (cause instanceof SlicError) throw cause;
    throw new SlicError('no-adapter', `WebGPU gave no device (${messageOf(cause)}). ${remedy}`, { cause });
  }
}
