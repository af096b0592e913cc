import type { Source } from './source.js';

export async function fetchPhoto(url: string): Promise<ImageBitmap> {
  try {
    return await createImageBitmap(await (await fetch(url)).blob());
  } catch (cause) {
    throw new Error('A sample photo could not be loaded. Check your connection, and try again.', { cause });
  }
}

export function stillSource(bitmap: ImageBitmap, file?: File): Source {
  let isHandedOver = false;
  return {
    kind: file ? 'file' : 'sample',
    file,
    start(sink) {
      isHandedOver = true;
      void sink.show(bitmap);
    },
    close() {
      if (!isHandedOver) bitmap.close();
    },
  };
}
