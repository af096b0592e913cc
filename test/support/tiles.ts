/** An image as a source. `reads` lists the windows that were asked for. Like some decoders, it uses one array for all. */
export function sourceOf(image) {
  const { width, height } = image;
  const scratch = { data: image.data.slice(), mask: image.mask?.slice() };
  const reads = [];
  function crop(name, window) {
    const planes = name === 'data' && image.layout === 'planar' ? image.channels : 1;
    const channels = image[name].length / (width * height * planes);
    let end = 0;
    for (let plane = 0; plane < planes; plane++) {
      for (let y = window.top; y < window.top + window.height; y++, end += window.width * channels) {
        const start = ((plane * height + y) * width + window.left) * channels;
        scratch[name].set(image[name].subarray(start, start + window.width * channels), end);
      }
    }
    return scratch[name].subarray(0, end);
  }
  async function read(window) {
    reads.push(window);
    const mask = image.mask && crop('mask', window);
    return { ...image, width: window.width, height: window.height, data: crop('data', window), mask };
  }
  return { width, height, read, reads };
}

/** One pass of a tiled result's windows, put together. */
export async function gather({ windows, ...result }) {
  const labels = new Int32Array(result.width * result.height).fill(-7);
  for await (const window of windows()) labels.set(window.labels, window.top * window.width);
  return { ...result, labels };
}

export async function inTiles(segmenter, image, options) {
  return gather(await segmenter.segmentTiles(sourceOf(image), options));
}

/** Has a device claim to bind at most this many bytes. WebGPU itself gives no less than its default. */
export function lowerLimit(device, bytes) {
  const limits = {};
  for (const name in device.limits) limits[name] = device.limits[name];
  Object.defineProperty(device, 'limits', { value: { ...limits, maxStorageBufferBindingSize: bytes } });
}
