// On the page's own thread Chrome encodes only in idle time, which can hold a small file back for seconds.
addEventListener('message', ({ data: bitmap }: MessageEvent<ImageBitmap>) => {
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext('2d', { willReadFrequently: true })?.drawImage(bitmap, 0, 0);
  canvas.convertToBlob().then(postMessage, reportError);
});
