import { createSegmenter, type RawImage, type Segmenter } from 'webgpu-slic';
import { byId, create, say } from './dom.js';
import { Frame } from './frame.js';
import { COUNTS, mosaic, SIZES, sameLabels, shaderMs, time, timeSegmentMany, typicalProfile } from './measure.js';
import astronaut from './photos/astronaut.jpg';
import cat from './photos/cat.jpg';
import coffee from './photos/coffee.jpg';

async function load(url: string): Promise<ImageData> {
  return new Frame(await createImageBitmap(await (await fetch(url)).blob())).pixels;
}

async function gpuCells(
  gpu: Segmenter,
  cpu: Segmenter,
  image: RawImage,
  superpixels: number,
): Promise<(number | string)[]> {
  const same = await sameLabels(gpu, cpu, image, { superpixels });
  const latency = await time(() => gpu.segment(image, { superpixels }));
  const overlapped = await timeSegmentMany(gpu, image, { superpixels });
  const profile = await typicalProfile(gpu, image, { superpixels });
  return [latency, overlapped, shaderMs(profile) || '–', profile.hostMs, same ? 'yes' : 'NO'];
}

async function run(): Promise<void> {
  const photos = await Promise.all([coffee, cat, astronaut].map(load));
  const cpu = await createSegmenter({ backend: 'cpu' });
  const backend = byId<HTMLSelectElement>('adapters').value as 'auto' | 'webgpu';
  const chosen = await createSegmenter({ backend }).catch(() => createSegmenter());
  const gpu = chosen.device && chosen;
  say('backend', gpu ? `Adapter: ${gpu.adapter}.` : `CPU only. ${chosen.fallbackReason?.split('. ')[0]}.`);
  byId('rows').replaceChildren();
  try {
    for (const [width, height] of SIZES.slice(0, Number(byId<HTMLSelectElement>('sizes').value))) {
      const image = mosaic(photos, width, height);
      for (const superpixels of COUNTS) {
        byId('progress').textContent = `Measuring ${width} × ${height} with ${superpixels}…`;
        await new Promise((resolve) => setTimeout(resolve, 50));
        const onCpu = await time(() => cpu.segment(image, { superpixels }));
        const onGpu = gpu ? await gpuCells(gpu, cpu, image, superpixels) : Array(5).fill('–');
        const row = create('tr');
        for (const cell of [`${width} × ${height}`, String(superpixels), onCpu, ...onGpu]) {
          row.append(create('td', { textContent: typeof cell === 'number' ? cell.toFixed(2) : cell }));
        }
        byId('rows').append(row);
      }
    }
  } finally {
    cpu.destroy();
    gpu?.destroy();
  }
}

const button = byId<HTMLButtonElement>('run');
button.addEventListener('click', async () => {
  button.disabled = true;
  say('work');
  await run().catch((error: Error) => say('work', error.message));
  byId('progress').textContent = 'Done.';
  button.disabled = false;
});
